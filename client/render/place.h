/* Saying where things are, and what to type, from where the user stands. */
#pragma once

#include "client/command.h"
#include "client/output.h"

/* The way from a folder to a file, both absolute and canonical, to be freed. Where they share only
 * `/`, it is the absolute path. */
char *place_relative(const char *from, const char *to);

/* A file of the workspace at `root`. */
void put_path(Style style, const char *root, const char *file);

/* "file:line:column: ", as far as the item's members of those names tell. */
void put_place(const char *root, const json_t *item);

/* "To PURPOSE: darn VERB OPERAND", with the -C that the user gave, quoted for the shell. `operand`
 * may be NULL. */
void put_next(const Invocation *invocation, const char *verb, const char *operand,
              const char *purpose);

/* The same for a target in the workspace at `root`, spelt from the folder that the command will
 * work in. */
void put_next_target(const Invocation *invocation, const char *verb, const char *root,
                     const char *target, const char *purpose);
