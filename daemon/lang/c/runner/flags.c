#include "lang/c/runner/flags.h"

#include "lang/c/runner/channel.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/session.h"
#include "model/each.h"

#define SANITIZERS "-fsanitize=address,undefined", "-fsanitize-recover=all"

/* What slows a compilation down, or has it complain of code that is not the user's. */
static const char *const finicky[] = {
    "-O*",    "-g*",        "-W*",        "-w",          "-pedantic*",      "--pedantic*",
    "-flto*", "-fanalyzer", "--coverage", "-fprofile-*", "-ftest-coverage", "-D_FORTIFY_SOURCE*",
    NULL,
};

/* A shared library leaves the sanitizers' functions for its program to supply. */
static const char *const unsanitary[] = {"-fsanitize*", "-fno-sanitize*", "-Wl,--no-undefined",
                                         "-Wl,-z,defs", NULL};

static void drop(Command *command, const char *const *patterns)
{
    char **kept = command->argv + 1;

    for (char **word = kept; *word != NULL; word++) {
        gboolean is_passed_on = g_pattern_match_simple("-W?,*", *word) && patterns == finicky;

        if (word_is_any(*word, patterns) && !is_passed_on)
            g_free(*word);
        else
            *kept++ = *word;
    }
    *kept = NULL;
}

static void add_for_probes(Command *command, const Step *step, gboolean switched)
{
    COMMAND_ADD(command, "-include", member_text(session.start, "prelude"));
    if (!switched)
        COMMAND_ADD(command, "-w");
    else if (step->by_clang)
        COMMAND_ADD(command, "-ferror-limit=0", "-Wno-everything", "-Wint-conversion",
                    "-Wincompatible-pointer-types", "-Wpointer-integer-compare", "-Wreturn-type",
                    "-Wimplicit-function-declaration");
    else
        COMMAND_ADD(command, "-ftrack-macro-expansion=0");
}

static void adapt_compilation(Command *command, const Step *step, Flavor flavor)
{
    gboolean probed = FALSE;
    gboolean switched = FALSE;

    EACH (const Page, page, pages_of(step)) {
        probed |= page->probed;
        switched |= page->switched;
    }
    if (probed || flavor == FLAVOR_SANITIZED)
        drop(command, finicky);
    if (probed)
        add_for_probes(command, step, switched);
    else if (flavor == FLAVOR_SANITIZED)
        COMMAND_ADD(command, "-g1", "-Wuninitialized", "-Wreturn-type", "-Wsequence-point");
    /* For the lines of a crash. */
    else if (!step_has_word(step, "-g*"))
        COMMAND_ADD(command, "-g1");
    COMMAND_ADD(command, "-c", "-pipe", "-fdiagnostics-color=never",
                step->by_clang ? "-fno-caret-diagnostics" : "-fno-diagnostics-show-caret");
}

/* The hooks come before cmocka, to stand in for it. But then no archive of it would be linked. */
static void adapt_link(Command *command, const Step *step)
{
    const char *hooks[] = {"-Wl,--push-state,--no-as-needed", member_text(session.start, "hooks"),
                           "-Wl,--pop-state", NULL};
    gboolean is_static = step_has_word(step, "*cmocka*.a") || step_has_word(step, "*cmocka-static");

    if (step_has_word(step, "-r"))
        return;
    g_strfreev(command->argv);
    command->argv = g_strdupv((char *[]){step->command->argv[0], NULL});
    command_add(command, is_static ? (const char *const *)step->command->argv + 1 : hooks);
    command_add(command, is_static ? hooks : (const char *const *)step->command->argv + 1);
}

Command *flags_for(const Step *step, Flavor flavor)
{
    const Command *own = step->command;
    Command *command = command_copy(own);

    command_setenv(command, "LC_ALL", "C");
    if (step->kind == STEP_ARCHIVE)
        return command;
    if (step->kind == STEP_COMPILE)
        adapt_compilation(command, step, flavor);
    else
        adapt_link(command, step);
    if (flavor == FLAVOR_SANITIZED) {
        drop(command, unsanitary);
        COMMAND_ADD(command, SANITIZERS);
    }
    return command;
}
