/* Outlines: what code says, part by part, whatever its layout and comments. */
#pragma once

#include "explore/routine.h"

/* A part of a routine that can run without the others: its head, a statement without those inside
 * it, an arm of a conditional expression. */
typedef struct {
    const Node *node;
    Hash print;
} Part;

/* Of Part, in order, leaving out the routines nested in this one. */
GArray *outline_routine(const Source *source, const Node *routine);

/* Adds the probes that show a part to have run: any one does. */
void outline_probes(const Routine *routine, const Node *part, GArray *probes);

/* Something that a file sets up outside its routines: a variable, an import, a field, the head of a
 * class or any other statement. */
typedef struct {
    const Node *node;
    Text name; /* by which code uses it; empty if it has none */
    Hash print;
} Fixture;

GArray *outline_fixtures(const Source *source); /* of Fixture */

/* Of a node and all under it but the routines. 0 for NULL. */
Hash outline_print(const Source *source, const Node *node);
