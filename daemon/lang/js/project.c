/* Decides which steps of a workspace's test scripts are tests, and makes a Project of each. */
#include "exec/runner.h"
#include "lang/js/js.h"
#include "lang/js/launch.h"
#include "lang/js/script.h"
#include "lang/toolchain.h"
#include "model/each.h"
#include "model/glob.h"
#include "model/path.h"

#include <stdlib.h>
#include <string.h>

/* For a package with no test script: a dependency, and how it is usually run. */
static const struct {
    const char *dependency, *command;
} usual_commands[] = {
    {"vitest", "vitest run"}, {"jest", "jest"},
    {"mocha", "mocha"},       {"tape", "tape 'test.js' 'test/**/*.js'"},
    {"ava", "ava"},           {"uvu", "uvu"},
    {"tap", "tap"},           {"jasmine", "jasmine"},
};

/* The first major version that each adapter can drive. */
static const struct {
    const char *framework;
    guint major;
} oldest_versions[] = {{"mocha", 8}, {"jest", 27}, {"tape", 4}};

static gboolean runs_tests(const Step *step)
{
    return step->kind == STEP_FRAMEWORK || step->kind == STEP_TESTS;
}

static gboolean mentions_tests(const Step *step)
{
    gboolean found = FALSE;

    EACH (char, word, step->words)
        found |= MATCHES(word, "(^|[/._-])(test|spec)s?($|[/._-])");
    return found;
}

/* An unknown command prepares for the tests that follow it. After them it is a test only if it
 * looks like one. Where a package has no other tests, it is taken for them. */
static StepKind kind_in_place(const Step *step, const GPtrArray *steps)
{
    gboolean passed = FALSE, tests_before = FALSE, tests_after = FALSE;

    if (step->kind != STEP_OTHER && step->kind != STEP_ELSEWHERE)
        return step->kind;
    EACH (Step, other, steps) {
        passed |= other == step;
        if (runs_tests(other) && (other->package == step->package || !*step->package->folder))
            *(passed ? &tests_after : &tests_before) = TRUE;
    }
    if (!tests_before && !tests_after)
        return STEP_TESTS;
    if (step->kind == STEP_ELSEWHERE)
        return STEP_IGNORED;
    if (tests_after)
        return STEP_BUILD;
    return mentions_tests(step) ? STEP_TESTS : STEP_IGNORED;
}

/* Of the copy that Node would find from `root`. G_MAXUINT if that is not known. */
static guint64 installed_major(const char *root, const char *name)
{
    g_autofree char *folder = g_build_filename("node_modules", name, NULL);
    g_autofree char *above = g_path_get_dirname(root);
    g_autoptr(Package) package = package_load(root, folder, NULL);

    if (package == NULL)
        return g_str_equal(above, root) ? G_MAXUINT : installed_major(above, name);

    const char *version = package_string(package, "version");

    return version != NULL ? g_ascii_strtoull(version, NULL, 10) : G_MAXUINT;
}

/* A framework that is too old for its adapter runs as any other command does. */
static void demote_if_old(Step *step, const char *root)
{
    g_autofree char *folder = g_build_filename(root, step->folder, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(oldest_versions); i++)
        if (step->kind == STEP_FRAMEWORK &&
            g_str_equal(step->framework, oldest_versions[i].framework) &&
            installed_major(folder, step->framework) < oldest_versions[i].major)
            step->kind = STEP_TESTS;
}

static void settle(GPtrArray *steps)
{
    g_autofree StepKind *kinds = g_new(StepKind, steps->len);

    for (guint i = 0; i < steps->len; i++)
        kinds[i] = kind_in_place(steps->pdata[i], steps);
    for (guint i = 0; i < steps->len; i++)
        ((Step *)steps->pdata[i])->kind = kinds[i];
}

static gboolean any_tests(const Trail *trail, guint first)
{
    for (guint i = first; i < trail->steps->len; i++)
        if (((Step *)trail->steps->pdata[i])->kind != STEP_BUILD)
            return TRUE;
    return FALSE;
}

static gboolean follow_script(Trail *trail, const Package *package)
{
    const guint first = trail->steps->len;

    script_follow(trail, package, "test");
    return any_tests(trail, first);
}

static gboolean follow_dependencies(Trail *trail, const Package *package)
{
    for (gsize i = 0; i < G_N_ELEMENTS(usual_commands); i++) {
        if (package_depends_on(package, usual_commands[i].dependency)) {
            script_follow_text(trail, package, usual_commands[i].command);
            return TRUE;
        }
    }
    return FALSE;
}

typedef struct {
    const Package *package;
    gboolean found;
} NodeTests;

static void look_for_node_test(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    NodeTests *tests = data;

    if (tests->found ||
        !glob_match("**/{test/**/*,test,test-*,*[._-]test}.{js,cjs,mjs}", file->path))
        return;

    g_autofree char *text = package_read(tests->package, file->path);

    tests->found = text != NULL && strstr(text, "node:test") != NULL;
}

static void follow_workspace(Trail *trail, const Package *root, const Survey *survey)
{
    NodeTests tests = {.package = root};

    if (survey->settings->command != NULL) {
        script_follow_text(trail, root, survey->settings->command);
        return;
    }
    if (follow_script(trail, root))
        return;
    EACH (Package, member, trail->members)
        tests.found |= follow_script(trail, member) || follow_dependencies(trail, member);
    if (tests.found || follow_dependencies(trail, root))
        return;
    version_diff(NULL, survey->version, look_for_node_test, &tests);
    if (tests.found)
        script_follow_text(trail, root, "node --test");
}

static void chain(GString *text, const Step *step, const char *folder)
{
    g_autofree char *more = step_text(step, folder);

    g_string_append_printf(text, "%s%s", text->len > 0 ? " && " : "", more);
}

static char *build_for(const Step *tests, const GPtrArray *steps, const Settings *settings)
{
    if (settings->build != NULL && (*tests->folder == '\0' || *settings->build == '\0'))
        return g_strdup(settings->build);
    if (settings->build != NULL)
        return g_strconcat("cd \"$DARN_ROOT\" && ", settings->build, NULL);

    GString *build = g_string_new(NULL);

    EACH (Step, step, steps) {
        if (step == tests)
            break;
        if (step->kind == STEP_BUILD &&
            (step->package == tests->package || !*step->package->folder))
            chain(build, step, tests->folder);
    }
    return g_string_free(build, FALSE);
}

/* A folder's commands without an adapter run as one. NULL unless `tests` is the last of them. */
static char *command_for(const Step *tests, const GPtrArray *steps)
{
    g_autoptr(GString) command = g_string_new(NULL);
    const Step *last = NULL;

    EACH (Step, step, steps)
        if (step->kind == STEP_TESTS && g_str_equal(step->folder, tests->folder))
            chain(command, last = step, tests->folder);
    return last == tests ? g_strdup(command->str) : NULL;
}

/* Where the shell has work to do, `words` has the arguments as they were written. */
static void add_arguments(json_t *start, const Step *step)
{
    g_autoptr(GString) words = g_string_new(NULL);
    gboolean expands = FALSE;

    EACH (char, word, step->arguments) {
        g_autofree char *value = shell_value(word, NULL);

        json_array_append_new(json_object_get(start, "args"), runner_string(value));
        g_string_append_printf(words, " %s", word);
        expands |= shell_expands(word);
    }
    if (expands)
        json_object_set_new(start, "words", runner_string(words->str + 1));
}

static char *summarize(const Step *step, const char *command, const char *build)
{
    GString *summary = g_string_new(command);

    if (command == NULL) {
        g_string_append(summary,
                        g_str_equal(step->framework, "node") ? "node --test" : step->framework);
        EACH (char, word, step->arguments)
            g_string_append_printf(summary, " %s", word);
    }
    if (*build != '\0')
        g_string_append_printf(summary, ", after %s", build);
    g_strdelimit(summary->str, "\n", ' ');
    return g_string_free(summary, FALSE);
}

static Project *project_new(const Step *step, const char *command, const char *build)
{
    Project *project = g_new0(Project, 1);
    const char *framework = command != NULL ? "command" : step->framework;
    json_auto_t *start = json_pack("{ss ss s[]}", "op", "start", "framework", framework, "args");

    if (command != NULL)
        json_array_append_new(json_object_get(start, "args"), runner_string(command));
    else
        add_arguments(start, step);
    if (*build != '\0')
        json_object_set_new(start, "build", runner_string(build));
    project->folder = g_strdup(step->folder);
    project->summary = summarize(step, command, build);
    project->start = json_dumps(start, JSON_COMPACT);
    project->isolated = AMONG(framework, "jest vitest node");
    project->slow = command != NULL;
    project->builds = *build != '\0';
    project->lists_loads = !project->slow && !project->builds;
    return project;
}

/* As in `mocha && nyc mocha`. */
static gboolean repeats(const Step *step, const GPtrArray *steps)
{
    g_autofree char *text = step_text(step, "");

    EACH (Step, earlier, steps) {
        g_autofree char *other =
            g_str_equal(earlier->folder, step->folder) ? step_text(earlier, "") : NULL;

        if (g_strcmp0(text, other) == 0)
            return earlier != step;
    }
    return FALSE;
}

/* The package that runs a step's tests, or NULL. Any command but a framework's may be found on the
 * PATH, or by Yarn without node_modules. */
static char *package_needed(const Project *project, const Step *step, const char *root)
{
    if (step->kind == STEP_FRAMEWORK)
        return AMONG(step->framework, "node none") ? NULL : g_strdup(step->framework);

    g_autofree char *name = step_program(step);
    g_autofree char *program = toolchain_find((const char *const *)project->env, name);

    return program == NULL && package_depends_on(step->package, name) &&
                   !path_exists(root, ".pnp.cjs")
               ? g_steal_pointer(&name)
               : NULL;
}

static void note_lack(Project *project, const Step *step, const char *root)
{
    g_autofree char *package = package_needed(project, step, root);

    if (package == NULL || launch_finds(project, root, package))
        return;
    project->lack = g_strdup_printf("%s is not installed", package);
    project->remedy = g_strdup("run `npm install`");
}

static gboolean add_projects(const GPtrArray *steps, const Survey *survey, GPtrArray *projects,
                             GError **error)
{
    EACH (Step, step, steps) {
        g_autofree char *command = step->kind == STEP_TESTS ? command_for(step, steps) : NULL;

        if (command == NULL && (step->kind != STEP_FRAMEWORK || repeats(step, steps)))
            continue;

        g_autofree char *build = build_for(step, steps, survey->settings);
        g_autoptr(Project) project = project_new(step, command, build);

        if (!launch_prepare(project, step, survey, error))
            return FALSE;
        note_lack(project, step, survey->root);
        g_ptr_array_add(projects, g_steal_pointer(&project));
    }
    return TRUE;
}

static void look_for_source(const File *before G_GNUC_UNUSED, const File *file, gpointer found)
{
    *(gboolean *)found |= language_dialect(&language_js, file->path) != NULL;
}

static void follow_nothing(Trail *trail, const Package *root, const Survey *survey)
{
    gboolean has_source = FALSE;

    version_diff(NULL, survey->version, look_for_source, &has_source);
    if (has_source)
        script_follow_text(trail, root, "node --test");
    EACH (Step, step, trail->steps)
        step->framework = "none";
}

gboolean js_detect(const Survey *survey, GPtrArray *projects, GError **error)
{
    GError *problem = NULL;
    g_autoptr(Package) root = package_load(survey->root, "", &problem);

    if (problem != NULL) {
        g_propagate_error(error, problem);
        return FALSE;
    }
    if (root == NULL)
        root = package_new(survey->root, "");

    g_autoptr(GPtrArray) members = package_members(root, survey->version, error);
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
    Trail trail = {.members = members, .env = (GStrv)survey->env, .steps = steps};

    if (members == NULL)
        return FALSE;
    if (survey->testless) {
        follow_nothing(&trail, root, survey);
        return add_projects(steps, survey, projects, error);
    }
    /* pnpm's workspaces and a command in the settings can do without a package.json at the root. */
    if (root->manifest == NULL && members->len == 0 && survey->settings->command == NULL)
        return TRUE;
    follow_workspace(&trail, root, survey);
    EACH (Step, step, steps)
        demote_if_old(step, survey->root);
    settle(steps);
    return add_projects(steps, survey, projects, error);
}
