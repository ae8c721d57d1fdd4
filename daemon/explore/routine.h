/* Routines: functions as their authors think of them. A function with a name is one, and so is any
 * at the top of a file. An anonymous function is part of the routine around it. */
#pragma once

#include "syntax/codebase.h"

typedef struct {
    const Unit *unit;
    const Node *node;
} Routine;

/* The node of the routine that holds this one, or is this one. NULL outside all functions. */
const Node *routine_at(const Source *source, const Node *node);

/* With its class and the routines around it, as in `Stack.push`. */
char *routine_name(const Source *source, const Node *routine);

/* The name that callers use: its own or, for a constructor, its class's. */
Text routine_called(const Source *source, const Node *routine);

gboolean routine_constructs(const Source *source, const Node *routine, const Node *class);

/* Of its file and name, and so the same in every version. Overloads share it. */
Hash routine_key(const Source *source, const Node *routine);

/* The class that it is a member of, or NULL. */
const Node *routine_class(const Node *routine);

/* The node whose children are a class's members. In some grammars that is the class itself, and
 * then its name and parameters are among them. */
const Node *class_body(const Node *class);

/* Adds to `routines`, a GArray of Routine, those of a unit that use a name, unless they are there.
 * Use at the top level counts for the routines that read the variable which it initializes. */
void routines_add_users(GArray *routines, const Unit *unit, Text name);

gboolean routines_have(const GArray *routines, const Node *node);
