/* Finds a workspace's Python projects: the outermost folders that have a project file and tests. */
#include <glob.h>
#include <string.h>

#include "exec/runner.h"
#include "lang/python/launch.h"
#include "lang/python/python.h"
#include "lang/python/site.h"
#include "model/each.h"
#include "model/glob.h"

static const char *const project_files[] = {
    "pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "tox.ini", NULL,
};

/* Options of launchers whose value may be `pytest`, as a package or a group of them. */
#define NAMING_OPTIONS "--with -w --from --spec --extra --group --only-group -e -n --name"

/* How tests are run. */
typedef struct {
    GStrv words;
    const char *framework; /* "" for pytest if it is installed, and otherwise unittest */
    const char *interpreter;
    GPtrArray *flags, *variables; /* of the interpreter; NULL-terminated */
    GStrv arguments;
} Command;

typedef struct {
    const Survey *survey;
    GTree *folders; /* of projects, to whether they cannot do without pytest */
} Census;

static void command_clear(Command *command)
{
    g_strfreev(command->words);
    g_ptr_array_unref(command->flags);
    g_ptr_array_unref(command->variables);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)

/* Those that change what code does. Others, such as -I, would hide the runner. */
static void take_flags(GStrv words, GPtrArray *flags)
{
    for (; *words != NULL && **words == '-' && !g_str_equal(*words, "-m"); words++) {
        if ((*words)[1] != '\0' && strchr("WXOb", (*words)[1]) != NULL)
            g_ptr_array_add(flags, *words);
        if (text_among(text_of(*words), "-W -X") && words[1] != NULL)
            g_ptr_array_add(flags, *++words);
    }
}

/* What stands before the framework, such as `uv run` or `coverage run`, is passed over. A command
 * that needs a shell has no framework. */
static Command command_parse(const char *text)
{
    Command command = {.framework = "",
                       .flags = g_ptr_array_new_null_terminated(1, NULL, TRUE),
                       .variables = g_ptr_array_new_null_terminated(1, NULL, TRUE)};

    if (text == NULL || strpbrk(text, "&|;<>$`\n") != NULL ||
        !g_shell_parse_argv(text, NULL, &command.words, NULL))
        return command;
    for (GStrv word = command.words; *word != NULL && command.arguments == NULL; word++) {
        g_autofree char *name = g_path_get_basename(*word);

        if (text_among(text_of(*word), NAMING_OPTIONS) && word[1] != NULL) {
            word++;
        } else if (g_regex_match_simple("^\\w+=", *word, G_REGEX_RAW, 0)) {
            g_ptr_array_add(command.variables, *word);
        } else if (g_regex_match_simple("^(python|pypy)[\\d.]*$", name, G_REGEX_RAW, 0)) {
            command.interpreter = *word;
            take_flags(word + 1, command.flags);
        } else if (text_among(text_of(name), "pytest py.test pytest-3") ||
                   (g_str_equal(*word, "unittest") && word > command.words &&
                    g_str_equal(word[-1], "-m"))) {
            command.framework = *name == 'p' ? "pytest" : "unittest";
            command.arguments = word + 1;
        }
    }
    return command;
}

gboolean python_knows_command(const char *command)
{
    g_auto(Command) parsed = command_parse(command);

    return parsed.arguments != NULL;
}

char *python_find_root(const char *folder)
{
    for (const char *const *name = project_files; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_strdup(folder);
    }
    return NULL;
}

/* NULL if no folder around the file has a project file. */
static char *project_folder(const Version *version, const char *path)
{
    for (const char *end = path; end != NULL; end = strchr(end + 1, '/')) {
        g_autofree char *folder = g_strndup(path, end - path);

        for (const char *const *name = project_files; *name != NULL; name++) {
            g_autofree char *file = g_build_filename(folder, *name, NULL);

            if (version_find(version, file) != NULL)
                return g_steal_pointer(&folder);
        }
    }
    return NULL;
}

static gboolean is_test_file(const Survey *survey, const char *path)
{
    return g_str_has_suffix(path, ".py") && glob_match("**/{test*,*_test,*_tests}.py", path) &&
           !language_leaves_alone(&language_python, path) &&
           settings_selects(survey->settings, path);
}

static void count_file(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    Census *census = data;
    const Survey *survey = census->survey;

    if (survey->testless && g_str_has_suffix(file->path, ".py") &&
        !language_leaves_alone(&language_python, file->path))
        g_tree_replace(census->folders, g_strdup(""), NULL);
    if (!is_test_file(survey, file->path))
        return;

    g_autofree char *folder = project_folder(survey->version, file->path);
    const char *key = folder != NULL ? folder : "";

    if (g_tree_lookup(census->folders, key) != NULL)
        return;

    g_autoptr(GBytes) bytes = file_read(file, survey->root, NULL);
    g_autofree char *text =
        bytes != NULL ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;

    /* A script that is only named like a test makes no project. */
    if (text != NULL &&
        g_regex_match_simple("\\bdef test|TestCase\\b|\\bload_tests\\b", text, G_REGEX_RAW, 0))
        g_tree_replace(
            census->folders, g_strdup(key),
            GINT_TO_POINTER(g_regex_match_simple("^((async )?def test|(import|from) pytest)", text,
                                                 G_REGEX_RAW | G_REGEX_MULTILINE, 0)));
}

/* As a shell would: a pattern that `line` does not quote stands for the paths that match, if any.
 */
static void add_argument(json_t *arguments, const char *word, const char *line, const char *root)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *bare = g_strdup_printf("\\s%s(\\s|$)", escaped);
    g_autofree char *folder = g_regex_escape_string(root, -1);
    g_autofree char *pattern = g_strconcat(folder, "/", word, NULL);
    glob_t found = {0};

    if (strpbrk(word, "*?[") == NULL || !g_regex_match_simple(bare, line, G_REGEX_RAW, 0) ||
        glob(pattern, 0, NULL, &found) != 0)
        json_array_append_new(arguments, runner_string(word));
    for (gsize i = 0; i < found.gl_pathc; i++)
        json_array_append_new(arguments, runner_string(found.gl_pathv[i] + strlen(root) + 1));
    globfree(&found);
}

static gboolean add_project(const char *folder, const Command *command, const Survey *survey,
                            GPtrArray *projects, GError **error)
{
    const char *build = survey->settings->build;
    g_autoptr(Project) project = g_new0(Project, 1);
    g_autoptr(GString) summary =
        g_string_new(*command->framework != '\0' ? command->framework : "pytest, or else unittest");
    json_t *arguments = json_array();

    for (GStrv word = command->arguments; word != NULL && *word != NULL; word++) {
        add_argument(arguments, *word, survey->settings->command, survey->root);
        g_string_append_printf(summary, " %s", *word);
    }
    if (*folder != '\0')
        g_string_append_printf(summary, " in %s", folder);

    json_auto_t *start = json_pack(
        "{ss ss so so so*}", "op", "start", "framework", command->framework, "args", arguments,
        "root", runner_string(survey->root), "build", build != NULL ? runner_string(build) : NULL);

    project->folder = g_strdup(folder);
    project->summary = g_strdup(summary->str);
    project->start = json_dumps(start, JSON_COMPACT);
    project->forks = TRUE;
    project->builds = build != NULL && *build != '\0';
    if (!python_launch(project, command->interpreter, (const char *const *)command->flags->pdata,
                       (const char *const *)command->variables->pdata, survey, error))
        return FALSE;
    if (g_str_equal(command->framework, "pytest") && site_lacks(project, survey->root, "pytest")) {
        project->lack = g_strdup_printf("%s has no pytest", project->argv[0]);
        project->remedy = g_strdup("install it there, activate the project's virtual environment, "
                                   "or set `[python] interpreter` in darn.conf");
    }
    g_ptr_array_add(projects, g_steal_pointer(&project));
    return TRUE;
}

static int by_name(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

gboolean python_detect(const Survey *survey, GPtrArray *projects, GError **error)
{
    g_auto(Command) command = command_parse(survey->settings->command);
    g_autoptr(GTree) folders = g_tree_new_full(by_name, NULL, g_free, NULL);

    if (command.arguments != NULL)
        return add_project("", &command, survey, projects, error);
    /* A command that no language knows stands for all of the workspace's tests. */
    if (survey->settings->command != NULL)
        return TRUE;

    version_diff(NULL, survey->version, count_file, &(Census){survey, folders});
    for (GTreeNode *node = g_tree_node_first(folders); node; node = g_tree_node_next(node)) {
        const char *folder = g_tree_node_key(node);

        command.framework = g_tree_node_value(node) != NULL ? "pytest" : "";
        if (!add_project(folder, &command, survey, projects, error))
            return FALSE;
        /* Tests that lie in no project are run from the root, which takes in all the others. */
        if (*folder == '\0')
            break;
    }
    return TRUE;
}
