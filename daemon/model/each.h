/* Loops over a GPtrArray: `EACH (Fix, fix, report->fixes) ...`. `break` and `continue` work, and
 * the array may grow meanwhile. Its elements must not be NULL. */
#pragma once

#include <glib.h>

static inline gpointer each_at(const GPtrArray *array, gsize index)
{
    return index < array->len ? array->pdata[index] : NULL;
}

/* A `for` declares one type, so the index travels in a pointer of the element's type. */
#define EACH(Type, item, array) /* NOLINTBEGIN */                           \
    for (Type * item, *item##_index = NULL;                                 \
         (item = each_at((array), GPOINTER_TO_SIZE(item##_index))) != NULL; \
         item##_index = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_index) + 1)) /* NOLINTEND */
