/* Tests in a trace. A test is whatever make, or a harness that make started, runs on behalf of a
 * built program. If only that program's exit status can matter, the test is the program itself. */
#include <string.h>

#include "lang/c/runner/harness.h"
#include "model/each.h"
#include "model/glob.h"

#define HARNESSES "{make,gmake,ninja,cmake,ctest,meson,test-driver,tap-driver.sh}"
#define SHELLS "{sh,dash,bash}"

/* What has no say in whether a test passes. */
#define BYSTANDERS                                                                                 \
    "{echo,printf,true,rm,rmdir,mkdir,touch,cp,mv,ln,chmod,env,basename,dirname,date,tput,sed,ls," \
    "ranlib,strip}"

/* Shell that negates or reads a status. */
#define READS_STATUS "(^|[\\s;&|(])!\\s|\\$\\?"

/* Shell that branches on a command, forgives its failure, or fails on its success. */
#define TURNS_STATUS                                                                            \
    "(^|[;&|({\\n]|\\b(do|then|else)\\s)\\s*(if|elif|while|until)\\s++(?!\\[|test\\s|read\\s)|" \
    "\\|\\|[\\s\\\\]*(true\\b|:|exit 0)|(^|[;\\n])[^|;\\n]*&&[\\s\\\\]*(false\\b|exit [1-9])"

enum { LONGEST_NAME = 60 };

static gboolean is_inline_shell(const Launch *launch)
{
    char **argv = launch->command->argv;

    return glob_match(SHELLS, launch->name) && argv[1] != NULL && argv[2] != NULL &&
           g_pattern_match_simple("-*c", argv[1]);
}

/* A script goes by its own name, even if an interpreter was started on it. */
static const char *name_of(const Launch *launch)
{
    const char *script = launch->command->argv[1];

    if (!glob_match(SHELLS, launch->name) || script == NULL || *script == '-')
        return launch->name;
    return strrchr(script, '/') != NULL ? strrchr(script, '/') + 1 : script;
}

/* Automake's serial harness is a loop in a recipe, with its lists of tests spelt out. */
static gboolean is_serial(const Launch *launch)
{
    return is_inline_shell(launch) &&
           g_str_has_prefix(launch->command->argv[2], "failed=0; all=0; xfail=0;");
}

static gboolean serial_lists(const Launch *test, const char *list_opening)
{
    g_autofree char *name = g_regex_escape_string(name_of(test), -1);
    g_autofree char *pattern = g_strdup_printf("%s[^'\"]*[\\s/]%s\\s", list_opening, name);

    return g_regex_match_simple(pattern, test->parent->command->argv[2], G_REGEX_RAW, 0);
}

static gboolean is_harness(const Launch *launch)
{
    return glob_match(HARNESSES, name_of(launch)) || is_serial(launch);
}

static gboolean is_driver(const Launch *launch)
{
    return launch != NULL && is_harness(launch) &&
           (is_serial(launch) || strstr(name_of(launch), "-driver") != NULL);
}

static gboolean is_stubbed(const Launch *launch)
{
    return launch->stubbed;
}

/* Adds those that a test picks, of a launch and all that it started. */
static void gather(const Launch *launch, gboolean (*test)(const Launch *), GPtrArray *found)
{
    if (test(launch))
        g_ptr_array_add(found, (gpointer)launch);
    EACH (const Launch, child, launch->children)
        gather(child, test, found);
}

static gboolean holds(const Launch *launch, gboolean (*test)(const Launch *))
{
    if (test(launch))
        return TRUE;
    EACH (const Launch, child, launch->children)
        if (holds(child, test))
            return TRUE;
    return FALSE;
}

/* Whether it only prepares for a built program and then becomes it, as libtool's scripts do. */
static gboolean becomes_built(const Launch *launch)
{
    EACH (const Launch, child, launch->children)
        if (g_str_equal(child->pid, launch->pid))
            return becomes_built(child);
    return launch->built;
}

/* Whether something other than a built program's own status may decide the test. */
static gboolean may_judge(const Launch *launch)
{
    char **argv = launch->command->argv;

    if (is_inline_shell(launch))
        return g_regex_match_simple(READS_STATUS, argv[2], G_REGEX_RAW, 0) ||
               (holds(launch, is_stubbed) &&
                g_regex_match_simple(TURNS_STATUS, argv[2], G_REGEX_RAW, 0));
    return !becomes_built(launch) && !glob_match(BYSTANDERS, launch->name) &&
           !launch_is_tool(launch) && (launch->parent == NULL || !launch_is_tool(launch->parent));
}

static const char *option_of(const Launch *launch, const char *option)
{
    for (char **word = launch->command->argv; *word != NULL; word++)
        if (g_str_equal(*word, option))
            return word[1];
    return NULL;
}

/* A driver also runs programs of its own, before and after the command that it was given. */
static gboolean is_driven(const Launch *launch)
{
    const char *program = option_of(launch->parent, "--");
    g_autofree char *name = program != NULL ? g_path_get_basename(program) : NULL;

    if (is_serial(launch->parent))
        return holds(launch, is_stubbed) || serial_lists(launch, "list='");
    return g_strcmp0(name, launch->name) == 0;
}

/* The later lines of a recipe that look at what a test has left, such as a `diff`. */
static GPtrArray *judges_after(const Launch *launch)
{
    GPtrArray *judges = g_ptr_array_new();
    guint at = 0;

    if (launch->parent == NULL || is_driver(launch->parent))
        return judges;
    g_ptr_array_find(launch->parent->children, launch, &at);
    for (const Launch *next; (next = each_at(launch->parent->children, ++at)) != NULL;) {
        if (holds(next, is_stubbed) || holds(next, launch_is_tool) || holds(next, is_harness))
            break;
        if (holds(next, may_judge) ||
            (is_inline_shell(next) && next->children->len == 0 &&
             g_regex_match_simple("^\\s*(test|\\[) ", next->command->argv[2], G_REGEX_RAW, 0)))
            g_ptr_array_add(judges, (gpointer)next);
    }
    return judges;
}

static char *title_of(const Launch *launch)
{
    const char *given = is_driver(launch->parent) ? option_of(launch->parent, "--test-name") : NULL;
    char **argv = launch->command->argv;
    g_autofree char *arguments = g_strjoinv(" ", argv + 1);
    g_autoptr(GString) title = g_string_new(given);

    if (given == NULL && is_inline_shell(launch))
        g_string_assign(title, argv[2]);
    else if (given == NULL && launch->built)
        g_string_printf(title, "%s %s", launch->name, arguments);
    else if (given == NULL)
        g_string_assign(title, name_of(launch));
    g_string_truncate(title, MIN(strcspn(title->str, "\n"), LONGEST_NAME));
    return g_strstrip(g_utf8_make_valid(title->str, -1));
}

static Entry *add_entry(Works *works, const Launch *head, const Launch *run)
{
    Entry *entry = recipe_add_entry(works->recipe, title_of(is_driver(head->parent) ? head : run));

    g_ptr_array_add(entry->commands, run->command);
    if (is_driver(head->parent)) {
        entry->inverted = is_serial(head->parent)
                              ? serial_lists(head, "case \"")
                              : g_strcmp0(option_of(head->parent, "--expect-failure"), "yes") == 0;
        entry->skip_status = HARNESS_SKIP;
        if (g_strcmp0(option_of(head->parent, "--enable-hard-errors"), "no") != 0)
            entry->error_status = HARNESS_ERROR;
    }
    return entry;
}

static void add_program(Works *works, Entry *entry, const Launch *run)
{
    Step *program = works_find(works, run->executable, "/");

    if (program != NULL && !g_ptr_array_find(entry->programs, program, NULL))
        g_ptr_array_add(entry->programs, program);
}

static gboolean begins_test(const Launch *launch)
{
    const Launch *parent = launch->parent;

    if (is_driver(parent))
        return is_driven(launch);
    /* What stands above a harness only passes on its verdict, but may run tests beside it. */
    return !holds(launch, is_harness) && holds(launch, is_stubbed) &&
           (parent == NULL || holds(parent, is_harness));
}

void harness_add_traced(Works *works, const Launch *launch)
{
    if (!begins_test(launch))
        return;

    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GPtrArray) judges = judges_after(launch);
    gboolean direct = judges->len == 0 && !holds(launch, may_judge);

    gather(launch, is_stubbed, runs);
    EACH (const Launch, run, runs)
        direct &= g_str_equal(run->streams, launch->streams) &&
                  works_find(works, run->executable, "/") != NULL;
    if (direct && runs->len > 0) {
        EACH (const Launch, run, runs) {
            Entry *entry = add_entry(works, launch, run);

            entry->direct = TRUE;
            add_program(works, entry, run);
        }
        return;
    }

    Entry *entry = add_entry(works, launch, launch);

    EACH (const Launch, run, runs)
        add_program(works, entry, run);
    EACH (const Launch, judge, judges)
        g_ptr_array_add(entry->commands, judge->command);
}
