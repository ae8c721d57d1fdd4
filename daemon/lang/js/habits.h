/* The habits of a JavaScript test file: what it imports, how it declares tests and how it asserts.
 */
#pragma once

#include "syntax/writer.h"

/* A name that the top level takes from a module. */
typedef struct {
    Text local, specifier;
    Text member;      /* empty for the module itself */
    const Node *item; /* its entry in a list between braces, or NULL */
} Binding;

typedef enum {
    ASSERTS_NODE,
    ASSERTS_CHAI,
    ASSERTS_CHAI_EXPECT,
    ASSERTS_CHAI_SHOULD,
    ASSERTS_EXPECT,
    ASSERTS_TAPE,
} Asserts;

typedef struct {
    GArray *bindings;
    gboolean is_module; /* it imports, and does not require */
    gboolean arrows, semicolons, double_quotes, uses_var;
    gboolean names_extensions;
    char *indent;
    const Node *last_import; /* or else the last directive, or NULL */

    char *declare; /* `it`, or the like */
    Asserts asserts;
    char *asserter; /* `assert`, or the like */
} Habits;

/* Of the desk's model, or else those that suit its framework. */
void habits_read(Habits *habits, const Desk *desk);
void habits_clear(Habits *habits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Habits, habits_clear)

#define EACH_BINDING(binding, habits)                                                     \
    for (const Binding *(binding) = (const Binding *)(habits)->bindings->data;            \
         (binding) != NULL &&                                                             \
         (binding) < (const Binding *)(habits)->bindings->data + (habits)->bindings->len; \
         (binding)++)

/* For a call such as `it('title', () => ...)`: its function. Otherwise NULL. */
const Node *habits_callback(const Node *call);

gboolean habits_is_group(const Source *source, const Node *call);
