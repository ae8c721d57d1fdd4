#include "client/options.h"

#include "client/suggest.h"

#include <string.h>

enum { MAX_TIMEOUT_SECONDS = 1000000 };

const Option options[OPTION_COUNT] = {
    [OPTION_WAIT] = {"--wait", NULL, "tests|fix|idle", "idle",
                     "wait for the verdict, a fix, or all work (the default)"},
    [OPTION_TIMEOUT] = {"--timeout", NULL, "SECONDS", NULL, "then print what there is so far"},
    [OPTION_FIRST] = {"--first", NULL, NULL, NULL, "stop at the first fix"},
    [OPTION_HINT] = {"--hint", NULL, NULL, NULL, "for a model, say where the fix is and not what"},
    [OPTION_FOLLOW] = {"--follow", "-f", NULL, NULL,
                       "stay, and print each save's verdict and fixes"},
    [OPTION_FORMULA] = {"--formula", NULL, "NAME", NULL,
                        "ochiai (the default), tarantula or jaccard"},
    [OPTION_SINCE] = {"--since", NULL, "save|green|commit|REV", NULL,
                      "the version to compare with"},
    [OPTION_TIMELINE] = {"--timeline", NULL, NULL, NULL, "show which saves were refactorings"},
    [OPTION_TEST] = {"--test", NULL, "NAME", NULL,
                     "keep to the tests with NAME in theirs, or a file"},
    [OPTION_WRITE] = {"--write", NULL, NULL, NULL, "add the tests that it suggests to the suite"},
    [OPTION_ANYWAY] = {"--anyway", NULL, NULL, NULL, "write tests for what is covered too"},
    [OPTION_TOGETHER] = {"--together", NULL, NULL, NULL, "take all the branches in one test"},
    [OPTION_SORT] = {"--sort", NULL, "gain|size|place", NULL, "the order of the tests"},
    [OPTION_WITH] = {"--with", NULL, "ID", NULL, "mark what a suggested test would add"},
    [OPTION_LCOV] = {"--lcov", NULL, NULL, NULL, "print an lcov tracefile"},
    [OPTION_DOT] = {"--dot", NULL, NULL, NULL, "print the graph for Graphviz"},
    [OPTION_SVG] = {"--svg", NULL, NULL, NULL, "print it as a picture"},
    [OPTION_DIR] = {"-C", NULL, "DIR", NULL, "work as if started in DIR"},
    [OPTION_JSON] = {"--json", NULL, NULL, NULL, "print JSON, for errors too"},
    [OPTION_HELP] = {"--help", "-h", NULL, NULL, "show help"},
    [OPTION_VERSION] = {"--version", "-V", NULL, NULL, "show darn's version"},
};

static const char *const wait_goals[] = {"tests", "fix", "idle"};

/* The words as they were given, before the command is known. */
typedef struct {
    Invocation *invocation;
    char *unknown; /* the first option that darn does not have */
    const Option *lacks_value, *has_stray_value;
} Scan;

bool options_takes(const Command *command, OptionName option)
{
    return option >= OPTION_DIR || (command && (command->options & TAKES(option)));
}

const char *options_help(const Command *command, OptionName option)
{
    return command && command->option_help[option] ? command->option_help[option]
                                                   : options[option].help;
}

static bool is_named(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

/* Returns how many of the words after the first it used. */
static int scan_option(Scan *scan, char **words)
{
    const char *word = words[0];
    const size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *attached = word[length] ? word + length + (word[1] == '-') : NULL;

    for (OptionName name = 0; name < OPTION_COUNT; name++) {
        const Option *option = &options[name];
        const char **value = &scan->invocation->options[name];

        if (!is_named(option->name, word, length) && !is_named(option->alias, word, length))
            continue;
        if (!option->value) {
            *value = "";
            if (attached)
                scan->has_stray_value = option;
        } else if (attached || option->implied) {
            *value = attached ? attached : option->implied;
        } else if (words[1]) {
            *value = words[1];
            return 1;
        } else {
            scan->lacks_value = option;
        }
        return 0;
    }
    if (!scan->unknown)
        scan->unknown = words[0];
    return 0;
}

static void scan_words(Scan *scan, int argc, char **argv)
{
    Invocation *invocation = scan->invocation;
    bool in_options = true;

    invocation->operands = argv + 1;
    for (int i = 1; i < argc; i++) {
        if (in_options && strcmp(argv[i], "--") == 0)
            in_options = false;
        else if (in_options && argv[i][0] == '-' && argv[i][1])
            i += scan_option(scan, argv + i);
        else
            invocation->operands[invocation->operand_count++] = argv[i];
    }
}

static const char *shift_operand(Invocation *invocation)
{
    if (invocation->operand_count == 0)
        return NULL;
    invocation->operand_count--;
    return *invocation->operands++;
}

static bool take_command(Invocation *invocation, json_t **error)
{
    const char *name = shift_operand(invocation);

    for (; name && strcmp(name, "help") == 0; name = shift_operand(invocation))
        invocation->options[OPTION_HELP] = "";
    if (!name)
        return true;
    invocation->command = command_find(name);
    if (invocation->command)
        return true;

    const char *meant = suggest_command(name);

    if (meant)
        return error_set(error, RPC_METHOD_NOT_FOUND,
                         "unknown command '%s'; did you mean `darn %s`?", name, meant);
    return error_set(error, RPC_METHOD_NOT_FOUND, "unknown command '%s'; `darn help` lists them",
                     name);
}

/* Ends the message by pointing to the right help. */
static PRINTF_LIKE(3, 4) bool misused(const Command *command, json_t **error, const char *pattern,
                                      ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    AUTO_FREE char *problem = format_list(pattern, arguments);
    va_end(arguments);
    return error_set(error, RPC_INVALID_PARAMS, "%s; see `darn help%s%s`", problem,
                     command ? " " : "", command ? command->name : "");
}

static bool reject_option(const Command *command, const char *word, json_t **error)
{
    AUTO_FREE char *name = format("%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = suggest_begin(name);

    for (OptionName option = 0; option < OPTION_COUNT; option++)
        if (options_takes(command, option))
            suggest_consider(&suggestion, options[option].name);
    if (suggestion.best)
        return error_set(error, RPC_INVALID_PARAMS, "unknown option '%s'; did you mean `%s`?", name,
                         suggestion.best);
    return misused(command, error, "unknown option '%s'", name);
}

static bool check_options(const Scan *scan, json_t **error)
{
    const Command *command = scan->invocation->command;

    if (scan->unknown)
        return reject_option(command, scan->unknown, error);
    if (scan->lacks_value)
        return misused(command, error, "%s needs %s", scan->lacks_value->name,
                       scan->lacks_value->value);
    if (scan->has_stray_value)
        return misused(command, error, "%s takes no value", scan->has_stray_value->name);
    for (OptionName option = 0; option < OPTION_COUNT; option++)
        if (scan->invocation->options[option] && !options_takes(command, option))
            return misused(command, error, "%s takes no %s", command ? command->name : "darn alone",
                           options[option].name);
    return true;
}

static bool is_wait_goal(const char *word)
{
    for (size_t i = 0; i < COUNT(wait_goals); i++)
        if (strcmp(word, wait_goals[i]) == 0)
            return true;
    return false;
}

static bool check_values(Invocation *invocation, json_t **error)
{
    const Command *command = invocation->command;
    const char *wait = invocation->options[OPTION_WAIT];
    const char *timeout = invocation->options[OPTION_TIMEOUT];
    char *end;

    if (wait && !is_wait_goal(wait))
        return misused(command, error, "--wait takes tests, fix or idle, not '%s'", wait);
    if (invocation->options[OPTION_FOLLOW] && (wait || timeout))
        return misused(command, error, "--follow goes with neither --wait nor --timeout");
    if (!timeout)
        return true;
    invocation->timeout = strtod(timeout, &end);
    if (*end || !(invocation->timeout > 0 && invocation->timeout <= MAX_TIMEOUT_SECONDS))
        return misused(command, error, "--timeout takes seconds, above 0 and up to %d, not '%s'",
                       MAX_TIMEOUT_SECONDS, timeout);
    return true;
}

static bool check_operands(const Invocation *invocation, json_t **error)
{
    const Command *command = invocation->command;

    if (invocation->operand_count < command->min_operands)
        return misused(command, error, "%s needs %s", command->name, command->operands);
    if (invocation->operand_count <= command->max_operands)
        return true;

    const char *extra = invocation->operands[command->max_operands];

    if (invocation->options[OPTION_WAIT] && is_wait_goal(extra))
        return error_set(error, RPC_INVALID_PARAMS,
                         "unexpected argument '%s'; did you mean `--wait=%s`?", extra, extra);
    return misused(command, error, "unexpected argument '%s'%s", extra,
                   command->operands || command->is_global ? "" : " (name a folder with -C)");
}

bool options_parse(int argc, char **argv, Invocation *invocation, json_t **error)
{
    Scan scan = {.invocation = invocation};

    *invocation = (Invocation){0};
    scan_words(&scan, argc, argv);
    if (!take_command(invocation, error) || !check_options(&scan, error))
        return false;
    if (!invocation->command || invocation->options[OPTION_HELP] ||
        invocation->options[OPTION_VERSION])
        return true;
    return check_values(invocation, error) && check_operands(invocation, error);
}
