/* The command line. Options may stand before, between or after the other words, up to `--`. */
#pragma once

#include "client/command.h"

typedef struct {
    const char *name;    /* with its dashes */
    const char *alias;   /* may be NULL */
    const char *value;   /* its name, for help; NULL for a flag */
    const char *implied; /* the value without `=VALUE`; NULL if the next word is the value */
    const char *help;
} Option;

extern const Option options[OPTION_COUNT];

bool options_takes(const Command *command, OptionName option);

/* What an option does for a command, which may be NULL. */
const char *options_help(const Command *command, OptionName option);

/* Reorders `argv`, which the invocation points into. The command is NULL where the line names none,
 * and then only help or the version is wanted. Even after an error, --json is known. */
bool options_parse(int argc, char **argv, Invocation *invocation, json_t **error);
