/* The catalogue: the types and members that a compiler described in one answer to `observe`. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct Type Type;

struct Type {
    const char *name;    /* tells it from all others */
    const char *written; /* as code spells it */
    guint kinds;         /* 0 for the type of no value */
    guint width;         /* among numbers, each of which fits in all the wider; otherwise 0 */
    gboolean fractional, primitive;
    gboolean library;    /* it is the language's own */
    gboolean universal;  /* it takes any value */
    const Type *element; /* of a list */
    const json_t *supertypes;
};

/* A field, a method, or with no name a constructor. */
typedef struct {
    const char *name;
    const Type *type;
    GPtrArray *takes; /* the Types of its parameters; NULL for a field */
    gboolean shared, constant, variadic;
} Member;

typedef struct Catalogue Catalogue;

/* NULL if the answer describes no types. */
Catalogue *catalogue_new(json_t *answer);
Catalogue *catalogue_ref(Catalogue *catalogue);
void catalogue_unref(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_unref)

/* NULL if there is none by that name, or `name` is NULL. */
const Type *catalogue_type(const Catalogue *catalogue, const char *name);

/* The Members that one of the answer's `values` or `places` refers to by number. */
const GPtrArray *catalogue_members(const Catalogue *catalogue, const json_t *number);

/* Whether a value of one type may stand where another is wanted. Unknown types, NULL, may. */
gboolean type_takes(const Type *wanted, const Type *given);
gboolean types_are_related(const Type *a, const Type *b);

/* Whether a method can be called with values of these types. */
gboolean member_takes(const Member *member, const Type *const *arguments, guint count);
