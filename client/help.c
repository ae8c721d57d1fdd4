#include "client/help.h"

#include "client/options.h"
#include "client/output.h"

enum { COMMAND_WIDTH = 18, OPTION_WIDTH = 23 };

char *help_spell_option(const Option *option)
{
    if (option->implied)
        return format("%s[=%s]", option->name, option->value);
    if (option->value)
        return format("%s %s", option->name, option->value);
    return option->alias ? format("%s, %s", option->alias, option->name)
                         : format("%s", option->name);
}

char *help_spell_command(const Command *command)
{
    return command->operands ? format("%s %s", command->name, command->operands)
                             : format("%s", command->name);
}

static void put_heading(const char *heading)
{
    new_paragraph();
    put_line(STYLE_STRONG, "%s", heading);
}

static void put_options(const Command *command)
{
    put_heading("Options:");
    for (OptionName name = 0; name < OPTION_COUNT; name++) {
        AUTO_FREE char *spelling = help_spell_option(&options[name]);

        if (options_takes(command, name) && !(command && name == OPTION_VERSION))
            put_line(STYLE_PLAIN, "  %-*s  %s", OPTION_WIDTH, spelling,
                     options_help(command, name));
    }
}

static void put_overview(void)
{
    put_line(STYLE_PLAIN, "Usage: darn COMMAND [OPTION...]");
    new_paragraph();
    put_text("darn runs your tests as you save, and finds fixes for the ones that fail.\n"
             "Start with `darn repair` in a project, or `darn watch --follow` to keep it going.",
             "", NO_LIMIT);
    put_heading("Commands:");
    for (const Command *const *command = commands; *command; command++) {
        AUTO_FREE char *spelling = help_spell_command(*command);

        if ((*command)->summary)
            put_line(STYLE_PLAIN, "  %-*s  %s", COMMAND_WIDTH, spelling, (*command)->summary);
    }
    put_options(NULL);
    new_paragraph();
    put_text("Exit status: 0 success or green; 1 red, broken or nothing found; 2 trouble.\n"
             "`darn help COMMAND` says more about each.",
             "", NO_LIMIT);
}

void help_print(const Command *command)
{
    if (!command || !command->summary) {
        put_overview();
        return;
    }

    AUTO_FREE char *spelling = help_spell_command(command);

    put_line(STYLE_PLAIN, "Usage: darn %s [OPTION...]", spelling);
    new_paragraph();
    put_line(STYLE_PLAIN, "%s.", command->summary);
    if (command->details)
        put_text(command->details, "", NO_LIMIT);
    put_options(command);
}
