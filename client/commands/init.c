#include "client/command.h"
#include "client/launch.h"
#include "client/output.h"

#include <errno.h>
#include <string.h>

/* A script in share/darn/shell/, which follows a line that names this very program. */
static const struct {
    const char *name, *assignment;
    const char *escaped; /* what cannot stand between single quotes */
} shells[] = {
    {"bash", "__darn_program=", "'"},
    {"zsh", "typeset -g __darn_program=", "'"},
    {"fish", "set -g __darn_program ", "'\\"},
};

static void write_quoted(const char *word, const char *escaped, FILE *out)
{
    fputc('\'', out);
    for (; *word; word++)
        fprintf(out, strchr(escaped, *word) ? "'\\%c'" : "%c", *word);
    fputs("'\n", out);
}

static char *write_script(size_t shell, json_t **error)
{
    AUTO_FREE char *program = launch_beside("darn");
    AUTO_FREE char *name = format(DARN_DATA_FROM_BIN "/shell/init.%s", shells[shell].name);
    AUTO_FREE char *path = launch_beside(name);
    FILE *source = fopen(path, "re");
    char *script = NULL;
    size_t size;

    if (!source) {
        error_set(error, RPC_FAILED, "cannot read %s: %s; install darn again", path,
                  strerror(errno));
        return NULL;
    }

    FILE *out = must(open_memstream(&script, &size));

    fputs(shells[shell].assignment, out);
    write_quoted(program, shells[shell].escaped, out);
    for (int byte; (byte = fgetc(source)) != EOF;)
        fputc(byte, out);
    fclose(source);
    fclose(out);
    return script;
}

static ExitStatus run(const Invocation *invocation, json_t **error)
{
    const char *name = invocation->operands[0];
    size_t shell = 0;

    while (shell < COUNT(shells) && strcmp(shells[shell].name, name) != 0)
        shell++;
    if (shell == COUNT(shells)) {
        error_set(error, RPC_INVALID_PARAMS,
                  "init takes bash, zsh or fish, not '%s'; other prompts can call `darn prompt`",
                  name);
        return EXIT_TROUBLE;
    }

    AUTO_FREE char *script = write_script(shell, error);

    if (script && invocation->options[OPTION_JSON]) {
        json_auto_t *result = must(json_pack("{s:o}", "script", protocol_pack_bytes(script)));

        output_json(result);
    } else if (script) {
        fputs(script, stdout); /* for a shell to read, so byte for byte */
    }
    return EXIT_GREEN;
}

const Command init_command = {
    .name = "init",
    .operands = "SHELL",
    .min_operands = 1,
    .max_operands = 1,
    .choices = "bash|zsh|fish",
    .summary = "Print the script that puts darn in your prompt",
    .details = "Add the line for your shell to the end of its start-up file:\n"
               "  ~/.bashrc                    eval \"$(darn init bash)\"\n"
               "  ~/.zshrc                     eval \"$(darn init zsh)\"\n"
               "  ~/.config/fish/config.fish   darn init fish | source",
    .is_global = true,
    .run = run,
};
