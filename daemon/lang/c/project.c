/* Turns a workspace's build into a project, once a runner has learnt that it has tests in C. */
#include <string.h>

#include "exec/runner.h"
#include "lang/c/c.h"
#include "lang/c/system.h"
#include "lang/toolchain.h"
#include "model/error.h"
#include "model/glob.h"

typedef struct {
    gboolean has_code, has_tests;
    Hash names; /* of the files that a build may pick up by a pattern */
} Census;

static void count_file(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    Census *census = data;
    gboolean is_code = g_str_has_suffix(file->path, ".c");
    gboolean is_test = glob_match_any(language_c.test_files, file->path);

    census->has_code |= is_code;
    census->has_tests |= is_code && is_test;
    if (glob_match("**/*.{c,h,cc,cpp,S,sh,t,test,mk,am,cmake}", file->path))
        census->names += hash_add_string(0, file->path);
}

/* Of the compilers, and of all else that the environment has a say in. */
static Hash toolchain_hash(const Survey *survey)
{
    Hash hash = hash_add_string(0, PACKAGE_VERSION);

    for (const char *const *name = (const char *const[]){"cc", "gcc", "clang", NULL}; *name;
         name++) {
        g_autofree char *path = toolchain_find(survey->env, *name);

        hash = hash_add(hash, path != NULL ? file_stamp_of_target(path, G_MAXINT64) : 0);
    }
    for (const char *const *entry = survey->env; *entry != NULL; entry++)
        if (text_among((Text){*entry, strcspn(*entry, "=")}, SYSTEM_VARIABLES))
            hash += hash_add_string(0, *entry);
    return hash;
}

static json_t *hash_text(Hash hash)
{
    return json_sprintf("%" G_GINT64_MODIFIER "x", hash);
}

static char *start_message(const System *system, const Census *census, const char *helpers,
                           const Survey *survey)
{
    Hash toolchain = toolchain_hash(survey);
    Hash key = hash_add(toolchain, census->names);
    json_auto_t *start =
        json_pack("{ss si so ss}", "op", "start", "jobs", MAX(survey->settings->jobs, 1),
                  "toolchain", hash_text(toolchain), "harness", system->harness);
    g_autofree char *hooks = g_build_filename(helpers, "darn-c-hooks.so", NULL);
    g_autofree char *spy = g_build_filename(helpers, "darn-c-spy.so", NULL);
    g_autofree char *prelude = g_build_filename(survey->data_dir, "c", "prelude.h", NULL);
    const char *const texts[][2] = {
        {"manifest", system->manifest},
        {"folder", system->folder},
        {"configure", system->configure},
        {"build", system->build},
        {"test", system->test},
        {"fallback", system->fallback != NULL ? system->fallback : ""},
        {"hooks", hooks},
        {"spy", spy},
        {"prelude", prelude},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        json_object_set_new(start, texts[i][0], runner_string(texts[i][1]));
        key = hash_add_string(key, texts[i][1]);
    }
    json_object_set_new(start, "key", hash_text(key));
    return json_dumps(start, JSON_COMPACT);
}

static GStrv visible_for(const char *helpers, const char *tool, const Survey *survey)
{
    GPtrArray *visible = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_autofree char *compiler = toolchain_find(survey->env, "cc");

    /* These may lie in the workspace, when darn is tried on itself, and then its view has them. */
    toolchain_show(visible, helpers, survey->root);
    toolchain_show(visible, survey->data_dir, survey->root);
    toolchain_show_program(visible, tool, survey->root);
    if (compiler != NULL)
        toolchain_show_program(visible, compiler, survey->root);
    return (GStrv)g_ptr_array_free(visible, FALSE);
}

static Project *project_for(const System *system, const Census *census, const Survey *survey,
                            GError **error)
{
    g_autofree char *tool = toolchain_find(survey->env, system->program);

    if (tool == NULL) {
        fail(error, DARN_ERROR_NOT_FOUND,
             "%s is not on the PATH, and %s needs it; install it, then run darn again",
             system->program, system->manifest);
        return NULL;
    }

    g_autofree char *runner = sandbox_find_helper("darn-c", error);

    if (runner == NULL)
        return NULL;

    g_autofree char *helpers = g_path_get_dirname(runner);
    Project *project = g_new0(Project, 1);
    const char *command = *system->test != '\0' ? system->test : system->build;

    project->folder = g_strdup("");
    project->summary =
        g_strconcat("C programs, going by ", system->name, ": ", command,
                    system->fallback != NULL ? ", or else " : NULL, system->fallback, NULL);
    project->argv = g_strdupv((char *[]){runner, NULL});
    /* Its cache is out of reach, and a compilation that it spared would go unseen. */
    project->env = g_environ_setenv(g_strdupv((GStrv)survey->env), "CCACHE_DISABLE", "1", TRUE);
    project->visible = visible_for(helpers, tool, survey);
    project->start = start_message(system, census, helpers, survey);
    project->isolated = project->builds = project->compiles = TRUE;
    return project;
}

/* In a view of its own, where the files are as the user has them. */
static Runner *start_learner(const Project *project, const Survey *survey, GError **error)
{
    SandboxSpec spec = {
        .root = survey->root,
        .folder = project->folder,
        .argv = (const char *const *)project->argv,
        .env = (const char *const *)project->env,
        .visible = (const char *const *)project->visible,
        .scratch = survey->scratch,
        .settings = &survey->settings->sandbox,
    };

    return runner_start(&spec, project->start, (Version *)survey->version, error);
}

static json_t *learn(Runner *runner, const Survey *survey, GError **error)
{
    if (runner == NULL || !runner_settle(runner, survey->budget, error))
        return NULL;
    return runner_call(runner, json_pack("{ss sb}", "op", "learn", "afresh", survey->afresh), NULL,
                       NULL, survey->budget, error);
}

static gboolean add_project(const Survey *survey, const Census *census, gboolean may_borrow,
                            GPtrArray *projects, GError **error)
{
    g_autoptr(System) system = system_find(survey, may_borrow);
    g_autoptr(Project) project = system != NULL ? project_for(system, census, survey, error) : NULL;

    if (project == NULL)
        return system == NULL;
    if (survey->budget != NULL) {
        g_autoptr(Runner) runner = start_learner(project, survey, error);

        /* Only an overlay is at the real path. */
        if (runner != NULL && system->borrows &&
            !g_str_equal(sandbox_root(runner_sandbox(runner)), survey->root))
            return add_project(survey, census, FALSE, projects, error);

        json_auto_t *learnt = learn(runner, survey, error);

        if (runner_number(learnt, "tests") == 0)
            return learnt != NULL;
    }
    g_ptr_array_add(projects, g_steal_pointer(&project));
    return TRUE;
}

gboolean c_detect(const Survey *survey, GPtrArray *projects, GError **error)
{
    Census census = {0};

    version_diff(NULL, survey->version, count_file, &census);

    /* Beside another language's tests, C with none of its own is likely an extension of that. */
    gboolean wanted = census.has_tests || (census.has_code && projects->len == 0);

    return !wanted || add_project(survey, &census, TRUE, projects, error);
}
