/* Whether a patch adds a type error, in languages whose tests can run without checking types.
 * Where a language `sanitizes`, warnings and the sanitizers' reports count as such errors. */
#pragma once

#include "repair/candidate.h"

typedef enum {
    TYPES_IRRELEVANT, /* the language has none, or the project does not check them */
    TYPES_UNCHECKED,
    TYPES_HOLD,
    TYPES_SANITIZED, /* they hold, and its tests have run under sanitizers */
    TYPES_BROKEN,
} Types;

typedef struct Typechecker Typechecker;

Typechecker *typechecker_new(const Case *sought);
void typechecker_free(Typechecker *checker);

/* TYPES_UNCHECKED if the patch needs a check, and otherwise TYPES_IRRELEVANT. */
Types typecheck_due(const Case *sought, const Patch *patch);

/* Gets the compiler going on a file, without waiting for it. */
void typecheck_warm_up(const Case *sought, guint project, const char *path);

Types typecheck(Typechecker *checker, guint project, const Candidate *candidate, const Patch *patch,
                const Budget *budget);
