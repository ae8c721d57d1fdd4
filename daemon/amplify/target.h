/* Targets: how users name files, functions and branches, and how darn names them back.
 *
 *     FILE   FILE:FUNCTION   FILE:CLASS.FUNCTION   FILE:FUNCTION@LINE
 *     FILE:LINE[:COLUMN][:true|:false]
 *
 * FILE is absolute, or relative to where the user stands or else to the root. A name that darn
 * gives is relative to the root, and means one thing only. */
#pragma once

#include "amplify/question.h"
#include "syntax/branches.h"

typedef struct {
    char *path;           /* relative to the root; "" for the root itself */
    const Unit *unit;     /* NULL for a folder */
    const Region *region; /* the function that was named, or NULL */
    guint line, column;   /* 0 where not given */
    gboolean has_outcome, outcome;
} Target;

/* An error lists the choices. */
gboolean target_parse(Target *target, const Codebase *codebase, const Question *question,
                      const char *text, GError **error);
void target_clear(Target *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

/* Of Target: the question's, each zeroed if it does not parse. */
GArray *targets_parse(const Codebase *codebase, const Question *question);

/* The instrumented Units, other than tests, that the question's targets name or hold, by path; all
 * without any. */
GPtrArray *target_units(const Case *sought, const Question *question, GError **error);

/* The function that was named, or else the innermost at the target's line; or the top level. */
const Region *target_region(const Target *target);

/* Whether a node starts in the part of its file that the target names. */
gboolean target_holds(const Target *target, const Node *node);

char *target_of_branch(const Source *source, const Branch *branch);
char *target_of_function(const Source *source, const Region *region);

/* A function's name after that of its class. Never empty. */
char *target_function_title(const Source *source, const Region *region);

guint target_column(const Source *source, guint offset);

/* Source text on one line, cut if it is long. */
char *target_excerpt(Text text);
