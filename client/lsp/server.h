/* The language server (LSP 3.17). One thread polls the editor and the daemon, and turns the
 * daemon's reports into what editors show. It decides nothing about code. */
#pragma once

#include "client/outcome.h"

/* Serves on standard input and output until the editor ends it. */
ExitStatus server_run(json_t **error);
