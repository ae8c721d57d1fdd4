/* A sieve: an inquiry's tests, made ready for many bodies of one paragraph. Whatever does not
 * depend on that paragraph has been worked out beforehand. */
#pragma once

#include "alloy/inquiry.h"

/* One sheet of tests. */
typedef struct {
    const Sheet *sheet;
    const Expr *formula; /* what is left of the goal */
    Lanes required;      /* where it must not hold */
    Lanes hoped;         /* where it is a gain if it does not */
} Mesh;

typedef struct {
    Inquiry *inquiry;
    guint revision; /* of the inquiry, after which its sheets are gone */
    guint paragraph;
    const Expr **draft;
    GArray *meshes;
    GPtrArray *hypotheses; /* for each goal that should have an instance, a GArray of Mesh */
    guint hopes;           /* the greatest gain */
    Instance *refuter;     /* of the last body that a mesh refused */
    Arena arena;
} Sieve;

/* With a `baseline`, only the tests that it passes are required, and the others hoped for. */
Sieve *sieve_new(Inquiry *inquiry, Draft draft, guint paragraph, Draft baseline);
void sieve_free(Sieve *sieve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sieve, sieve_free)

/* The lanes of `care` in which a mesh's formula holds with this body; all of them if that is too
 * costly to say. */
Lanes sieve_test(Sieve *sieve, const Mesh *mesh, const Expr *body, Lanes care);

/* A body's gain, or -1 if it fails a required test. `lenient` waives the hypotheses. */
int sieve_run(Sieve *sieve, const Expr *body, gboolean lenient);
