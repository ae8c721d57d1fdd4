/* What the shells' completion scripts call. It prints a line for each word that could come next,
 * with a tab and a description, or else the one line `:files` or `:folders`. */
#include "client/member.h"
#include "client/options.h"
#include "client/output.h"
#include "client/shell/glance.h"

#include <limits.h>

/* What the words before the cursor amount to. */
typedef struct {
    const Command *command;
    int operands;
    const char *dir;
    const Option *awaiting; /* the option whose value comes next */
    bool after_help, after_options;
} Line;

static void offer(const char *typed, const char *word, const char *description)
{
    if (strncmp(word, typed, strlen(typed)) == 0)
        put_line(STYLE_PLAIN, "%s\t%s", word, description);
}

/* Names in capitals among the choices stand for values that only the user knows. */
static void offer_choices(const char *typed, const char *prefix, const char *choices)
{
    AUTO_FREE char *copy = format("%s", choices);

    for (char *rest = copy, *choice; (choice = strsep(&rest, "|"));) {
        AUTO_FREE char *word = format("%s%s", prefix, choice);

        if (*choice >= 'a' && *choice <= 'z')
            offer(typed, word, "");
    }
}

static void offer_options(const Line *line, const char *typed)
{
    for (OptionName name = 0; name < OPTION_COUNT; name++) {
        const Option *option = &options[name];
        AUTO_FREE char *prefix = format("%s=", option->name);

        if (!options_takes(line->command, name))
            continue;
        offer(typed, option->name, options_help(line->command, name));
        if (option->value && strchr(typed, '='))
            offer_choices(typed, prefix, option->value);
    }
}

static void offer_commands(const Line *line, const char *typed)
{
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            offer(typed, (*command)->name, (*command)->summary);
    if (!line->after_help)
        offer(typed, "help", "Show a command's help");
}

static void offer_fixes(const Line *line, const char *typed)
{
    json_auto_t *report = glance(METHOD_STATUS, line->dir);

    for (size_t i = 0; i < member_count(report, "fixes"); i++) {
        const json_t *fix = member_at(report, "fixes", i);

        offer(typed, member_text(fix, "id"), member_text(fix, "description"));
    }
}

static void offer_changes(const Line *line, const char *typed)
{
    json_auto_t *report = glance(METHOD_STATUS, line->dir);

    for (size_t i = 0; i < member_count(report, "changes"); i++) {
        const json_t *change = member_at(report, "changes", i);

        if (member_is(change, "verdict", "changed"))
            offer(typed, member_text(change, "id"), member_text(change, "function"));
    }
}

static void offer_operands(const Line *line, const char *typed)
{
    const Command *command = line->command;

    if (line->after_help || line->operands >= command->max_operands)
        return;
    if (command->choices)
        offer_choices(typed, "", command->choices);
    else if (strstr(command->operands, "PATH") || strstr(command->operands, "FILE"))
        put_line(STYLE_PLAIN, ":files");
    else if (strcmp(command->name, "accept") == 0 || strcmp(command->name, "reject") == 0)
        offer_changes(line, typed);
    else if (strstr(command->operands, "ID"))
        offer_fixes(line, typed);
}

static void take_word(Line *line, const char *word)
{
    if (line->awaiting) {
        if (line->awaiting == &options[OPTION_DIR])
            line->dir = word;
        line->awaiting = NULL;
    } else if (*word == '-' && !line->after_options) {
        line->after_options = strcmp(word, "--") == 0;
        for (const Option *option = options; option < options + OPTION_COUNT; option++)
            if (option->value && !option->implied && strcmp(option->name, word) == 0)
                line->awaiting = option;
    } else if (line->command) {
        line->operands++;
    } else {
        line->after_help |= strcmp(word, "help") == 0;
        line->command = command_find(word);
    }
}

static ExitStatus run(const Invocation *invocation, json_t **error)
{
    const char *typed = invocation->operands[invocation->operand_count - 1];
    Line line = {0};

    (void)error;
    for (int i = 0; i < invocation->operand_count - 1; i++)
        take_word(&line, invocation->operands[i]);
    if (line.awaiting == &options[OPTION_DIR])
        put_line(STYLE_PLAIN, ":folders");
    else if (line.awaiting)
        offer_choices(typed, "", line.awaiting->value);
    else if (*typed == '-' && !line.after_options)
        offer_options(&line, typed);
    else if (line.command)
        offer_operands(&line, typed);
    else
        offer_commands(&line, typed);
    return EXIT_GREEN;
}

const Command complete_command = {
    .name = "complete",
    .operands = "WORD...",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .is_global = true,
    .run = run,
};
