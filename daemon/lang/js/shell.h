/* As much of the shell's syntax as a package.json script commonly uses. Nothing is run. */
#pragma once

#include <glib.h>

/* One member of a list joined by `&&`, `;` or line breaks. Every string is raw shell text. */
typedef struct {
    GPtrArray *words; /* of its first simple command; none if it cannot be taken apart */
    char *rest;       /* redirections, pipes and `||`; "" if there are none */
} ShellCommand;

/* A script with a loop, a condition, a subshell, a background job or an open quote comes back as
 * one command that is all `rest`. */
GPtrArray *shell_split(const char *script);

/* A raw word without its quotes. With an `env`, $NAME and ${NAME} are replaced too. */
char *shell_value(const char *word, GStrv env);

/* Whether the shell might make more of a raw word than its value: a glob, a variable, a `~`. */
gboolean shell_expands(const char *word);

/* Whether a raw word has the form NAME=value. */
gboolean shell_assigns(const char *word);
