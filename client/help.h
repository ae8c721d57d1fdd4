/* Help, written from the tables of commands and options. */
#pragma once

#include "client/command.h"

/* For one command, or for darn as a whole if it is NULL. */
void help_print(const Command *command);
