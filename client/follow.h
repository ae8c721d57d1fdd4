/* `--follow`: staying in the terminal, to print each save's verdict and fixes as they arrive. */
#pragma once

#include "client/command.h"

/* Returns when the folder is unwatched, or with an error. `dir` is the protocol's parameter. */
ExitStatus follow(const Invocation *invocation, Link *link, json_t *dir, json_t **error);
