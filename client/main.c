/* darn: the command line. Everything that decides is in the daemon; this asks it and prints. */
#include "client/help.h"
#include "client/options.h"
#include "client/output.h"

#include <errno.h>
#include <string.h>

static void print_version(bool as_json)
{
    json_auto_t *version =
        json_pack("{s:s, s:i}", "version", PACKAGE_VERSION, "protocol", PROTOCOL_VERSION);

    if (as_json)
        output_json(version);
    else
        put_line(STYLE_PLAIN, "darn %s", PACKAGE_VERSION);
}

static ExitStatus run(const Invocation *invocation, json_t **error)
{
    if (invocation->options[OPTION_VERSION])
        print_version(invocation->options[OPTION_JSON] != NULL);
    else if (invocation->options[OPTION_HELP] || !invocation->command)
        help_print(invocation->command);
    else
        return command_run(invocation, error);
    return EXIT_GREEN;
}

int main(int argc, char **argv)
{
    json_auto_t *error = NULL;
    ExitStatus status = EXIT_TROUBLE;
    Invocation invocation;

    output_use(stdout);
    if (options_parse(argc, argv, &invocation, &error))
        status = run(&invocation, &error);
    if (error)
        status = error_report(error, invocation.options[OPTION_JSON] != NULL);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_set(&error, RPC_FAILED, "cannot write the output: %s", strerror(errno));
        status = error_report(error, false);
    }
    return (int)status;
}
