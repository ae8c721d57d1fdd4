#include "client/command.h"

#include "client/follow.h"
#include "client/member.h"
#include "client/output.h"
#include "client/progress.h"
#include "client/render/place.h"

#include <errno.h>
#include <unistd.h>

extern const Command repair_command, watch_command, status_command, fixes_command, show_command,
    apply_command, undo_command, dismiss_command, mark_command, why_command, rerun_command,
    list_command, pause_command, resume_command, unwatch_command, doctor_command, log_command,
    stop_command;
extern const Command changes_command, accept_command, reject_command;
extern const Command coverage_command, cfg_command, amplify_command, mutants_command;
extern const Command prompt_command, init_command, lsp_command, complete_command;

const Command *const commands[] = {
    &repair_command,  &watch_command,   &status_command,  &fixes_command,    &show_command,
    &apply_command,   &undo_command,    &dismiss_command, &mark_command,     &why_command,
    &changes_command, &accept_command,  &reject_command,  &coverage_command, &cfg_command,
    &amplify_command, &mutants_command, &rerun_command,   &list_command,     &pause_command,
    &resume_command,  &unwatch_command, &doctor_command,  &log_command,      &stop_command,
    &prompt_command,  &init_command,    &lsp_command,     &complete_command, NULL,
};

const Command *command_find(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

/* Sets errno where it returns NULL. */
static char *absolute_folder(const char *given, bool may_be_missing)
{
    AUTO_FREE char *folder = format("%s%s", given, *given ? "/" : ""); /* so a file is refused */
    char *path = realpath(folder, NULL);

    if (path || errno != ENOENT || !may_be_missing || !*given)
        return path;
    if (given[0] == '/')
        return format("%s", given);

    AUTO_FREE char *here = getcwd(NULL, 0);

    return here ? format("%s/%s", here, given) : NULL;
}

static bool add_dir(const Invocation *invocation, json_t *params, json_t **error)
{
    const char *given = invocation->options[OPTION_DIR] ? invocation->options[OPTION_DIR] : ".";
    AUTO_FREE char *dir = absolute_folder(given, invocation->command->accepts_missing_dir);

    if (!dir)
        return error_set(error, RPC_INVALID_PARAMS,
                         "cannot work in '%s': %s; name a folder with -C", given, strerror(errno));
    json_object_set_new(params, "dir", protocol_pack_bytes(dir));
    return true;
}

json_t *command_environment(void)
{
    json_t *variables = must(json_array());

    for (char **variable = environ; *variable; variable++)
        if (**variable != '=' && strchr(*variable, '='))
            json_array_append_new(variables, protocol_pack_bytes(*variable));
    return variables;
}

/* The real path of the longest part of a target, up to a colon, that is there from a folder, with
 * the rest after it. NULL if none is. */
static char *find_target(const char *folder, const char *target)
{
    AUTO_FREE char *name = format("%s", target);

    for (char *end = name + strlen(name); end && end > name; end = strrchr(name, ':')) {
        *end = '\0';

        AUTO_FREE char *path = format("%s/%s", folder, name);
        AUTO_FREE char *real = realpath(path, NULL);

        if (real)
            return format("%s%s", real, target + (end - name));
    }
    return NULL;
}

/* The same from the folder of -C, or else from where the user stands. */
static char *locate(const Invocation *invocation, const char *target)
{
    const char *given = invocation->options[OPTION_DIR];
    char *there = given && *target != '/' ? find_target(given, target) : NULL;

    return there || *target == '/' ? there : find_target(".", target);
}

json_t *command_pack_path(const Invocation *invocation, const char *target)
{
    const char *given = invocation->options[OPTION_DIR];
    AUTO_FREE char *folder = given ? realpath(given, NULL) : NULL;
    AUTO_FREE char *found = folder ? locate(invocation, target) : NULL;
    AUTO_FREE char *moved = found ? place_relative(folder, found) : NULL;

    return protocol_pack_bytes(moved ? moved : target);
}

void command_add_test(const Invocation *invocation, json_t *params, const char *test)
{
    if (!test)
        return;

    /* Part of a test's name may happen to be a folder's too, but hardly a file's with an ending. */
    AUTO_FREE char *file = strchr(test, '.') ? locate(invocation, test) : NULL;

    json_object_set_new(params, "test", protocol_pack_bytes(file ? file : test));
}

void command_add_targets(const Invocation *invocation, json_t *params)
{
    json_t *targets = must(json_array());

    for (int i = 0; i < invocation->operand_count; i++)
        json_array_append_new(targets, command_pack_path(invocation, invocation->operands[i]));
    json_object_set_new(params, "targets", targets);
    command_add_test(invocation, params, invocation->options[OPTION_TEST]);
}

static bool fill_params(const Invocation *invocation, json_t *params, json_t **error)
{
    const Command *command = invocation->command;

    if (command->operand_param && invocation->operand_count > 0)
        json_object_set_new(params, command->operand_param,
                            protocol_pack_bytes(invocation->operands[0]));
    if (command->sends_env)
        json_object_set_new(params, "env", command_environment());
    if (command->reports_progress)
        json_object_set_new(params, "progress", json_true());
    if (invocation->options[OPTION_TIMEOUT])
        json_object_set_new(params, "timeout", json_real(invocation->timeout));
    if (command->add_params)
        command->add_params(invocation, params);
    return command->is_global || add_dir(invocation, params, error);
}

static json_t *ask(Link *link, const char *method, json_t *params, json_t **error)
{
    if (!link_send(link, method, json_incref(params), error))
        return NULL;
    progress_show(NULL);
    for (;;) {
        json_auto_t *message = progress_receive(link, error);

        if (!json_object_get(message, "method")) {
            progress_stop();
            return json_incref(json_object_get(message, "result"));
        }
        progress_show(json_object_get(message, "params"));
    }
}

static ExitStatus present(const Invocation *invocation, const json_t *result)
{
    const Command *command = invocation->command;

    if (!result)
        return EXIT_TROUBLE;
    if (invocation->options[OPTION_JSON])
        output_json(result);
    else
        command->render(invocation, result);
    return command->outcome ? command->outcome(result) : EXIT_GREEN;
}

ExitStatus command_run(const Invocation *invocation, json_t **error)
{
    const Command *command = invocation->command;

    if (command->check && !command->check(invocation, error))
        return EXIT_TROUBLE;
    if (command->run)
        return command->run(invocation, error);
    if (command->perform) {
        json_auto_t *result = command->perform(error);

        return present(invocation, result);
    }

    progress_name_activity(command->activity);

    json_auto_t *params = must(json_object());
    AUTO_LINK Link *link = fill_params(invocation, params, error) ? link_open(error) : NULL;
    json_auto_t *result = link ? ask(link, command->method, params, error) : NULL;
    json_t *dir = json_object_get(params, "dir");

    if (result && invocation->options[OPTION_FOLLOW])
        return follow(invocation, link, dir, error);
    if (result && command->amend && !command->amend(invocation, result, error))
        return EXIT_TROUBLE;
    return present(invocation, result);
}
