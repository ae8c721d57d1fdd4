/* Gives a test the names that it needs, by the file's own imports where it can. */
#pragma once

#include "lang/js/habits.h"

typedef struct {
    const Desk *desk;
    const Habits *habits; /* of `source` */
    const Source *source;
    const Node *host; /* the list that the test goes in */
    GArray *insertions;
    GHashTable *added; /* from what has been imported here to the text for it */
} Importer;

/* The text that stands for an import of a sketch. */
char *imports_provide(Importer *importer, const json_t *import);

/* Imports a package, or for a `member` that one of it, unless `local` is declared already. */
void imports_need(Importer *importer, const char *local, const char *package, const char *member);

/* Code in the file's own quotes. */
char *imports_quote(const Habits *habits, const char *code);
