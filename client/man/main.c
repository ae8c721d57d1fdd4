/* Writes darn(1) at build time: a filter that puts the tables of commands and options into the
 * page's template. */
#include "client/help.h"
#include "client/options.h"

#include <stdio.h>
#include <string.h>

/* What stands between backquotes is set in bold. */
static void put_roff(const char *text, size_t length)
{
    bool bold = false;

    for (size_t i = 0; i < length; i++) {
        if (text[i] == '`')
            fputs((bold = !bold) ? "\\fB" : "\\fR", stdout);
        else if (text[i] == '-')
            fputs("\\-", stdout);
        else if (text[i] == '\\')
            fputs("\\e", stdout);
        else if (text[i] == '~')
            fputs("\\(ti", stdout);
        else if (i == 0 && strchr(".'", text[i]))
            printf("\\&%c", text[i]);
        else
            putchar(text[i]);
    }
    puts(bold ? "\\fR" : "");
}

/* Indented lines are examples, and keep their shape. */
static void put_paragraph(const char *text)
{
    bool in_example = false;

    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (in_example != (*text == ' '))
            puts((in_example = !in_example) ? ".nf" : ".fi");
        if (length > 0)
            put_roff(text, length);
    }
    if (in_example)
        puts(".fi");
}

static void put_entry(const char *term, const char *text)
{
    AUTO_FREE char *bold = format("`%s`", term);

    puts(".TP");
    put_paragraph(bold);
    put_paragraph(text);
}

static void put_option(const Command *command, OptionName name)
{
    AUTO_FREE char *spelling = help_spell_option(&options[name]);

    put_entry(spelling, options_help(command, name));
}

static void put_command(const Command *command)
{
    AUTO_FREE char *spelling = help_spell_command(command);
    AUTO_FREE char *usage = format("darn %s", spelling);
    AUTO_FREE char *text =
        format("%s.\n%s", command->summary, command->details ? command->details : "");

    put_entry(usage, text);
    if (!command->options)
        return;
    puts(".RS");
    for (OptionName name = 0; name < OPTION_COUNT; name++)
        if (command->options & TAKES(name))
            put_option(command, name);
    puts(".RE");
}

static void put_commands(void)
{
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            put_command(*command);
}

static void put_common_options(void)
{
    for (OptionName name = 0; name < OPTION_COUNT; name++)
        if (options_takes(NULL, name))
            put_option(NULL, name);
}

int main(void)
{
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, stdin) > 0) {
        if (strcmp(line, "@COMMANDS@\n") == 0)
            put_commands();
        else if (strcmp(line, "@OPTIONS@\n") == 0)
            put_common_options();
        else
            fputs(line, stdout);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
