#include "client/command.h"
#include "client/lsp/server.h"

static ExitStatus run(const Invocation *invocation, json_t **error)
{
    (void)invocation;
    return server_run(error);
}

const Command lsp_command = {
    .name = "lsp",
    .summary = "Be a language server, on standard input and output",
    .details = "An editor runs this to show failures and fixes in place. It asks before it\n"
               "watches a folder.",
    .is_global = true,
    .run = run,
};
