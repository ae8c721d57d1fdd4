/* Finding a language's programs, and letting a sandbox see them. */
#pragma once

#include <glib.h>

/* The first such program on an environment's PATH, or NULL. Relative folders are passed over. */
char *toolchain_find(const char *const *env, const char *name);

/* Adds a folder to a project's `visible` ones, unless it is there, or the workspace's view covers
 * it or would be covered by it. Each link that it leads through is added likewise. */
void toolchain_show(GPtrArray *visible, const char *path, const char *root);

/* The same for a program's folder, and for the prefix that it is really installed under. */
void toolchain_show_program(GPtrArray *visible, const char *program, const char *root);
