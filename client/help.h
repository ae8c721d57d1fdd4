/* Help, written from the tables of commands and options. */
#pragma once

#include "client/options.h"

/* For one command, or for darn as a whole if it is NULL. */
void help_print(const Command *command);

/* As in a usage line, such as "--timeout SECONDS" or "show [ID]". To be freed. */
char *help_spell_option(const Option *option);
char *help_spell_command(const Command *command);
