#include "workspace/equip.h"

#include "lang/languages.h"
#include "model/each.h"

static const Language *owner_of(const char *command)
{
    for (const Language *const *language = languages; command != NULL && *language != NULL;
         language++)
        if ((*language)->knows_command != NULL && (*language)->knows_command(command))
            return *language;
    return NULL;
}

static gboolean detect(const Language *language, const Survey *survey, GPtrArray *projects,
                       GError **error)
{
    guint known = projects->len;
    gboolean detected = language->detect(survey, projects, error);

    for (guint i = known; i < projects->len; i++)
        ((Project *)projects->pdata[i])->language = language;
    return detected;
}

GPtrArray *lab_detect(const Survey *survey, GError **error)
{
    g_autoptr(GPtrArray) projects = g_ptr_array_new_with_free_func((GDestroyNotify)project_free);
    const Language *owner = owner_of(survey->settings->command);
    Settings uncommanded = *survey->settings;
    Survey for_others = *survey;

    uncommanded.command = uncommanded.build = NULL;
    for_others.settings = owner != NULL ? &uncommanded : survey->settings;
    for (const Language *const *language = languages; *language != NULL; language++)
        if (!detect(*language, *language == owner ? survey : &for_others, projects, error))
            return NULL;
    return g_steal_pointer(&projects);
}

static GStrv package_folders(void)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const Language *const *language = languages; *language != NULL; language++)
        g_string_append_printf(names, " %s", (*language)->package_folders);
    return g_strsplit(names->str + 1, " ", 0);
}

static gboolean open_pools(Lab *lab, const Job *job, const Budget *budget, GError **error)
{
    Survey survey = {lab->root,
                     job->version,
                     lab->settings,
                     (const char *const *)job->env,
                     lab->data_dir,
                     budget,
                     scratch_claim(lab->scratch),
                     lab->cache,
                     .afresh = g_strcmp0(job->rerun, "") == 0};
    g_autoptr(GPtrArray) projects = lab_detect(&survey, error);
    g_auto(GStrv) packages = package_folders();
    PoolSpec spec = {lab->root,     survey.scratch, (const char *const *)packages,
                     lab->settings, lab->cache,     lab_key(lab, "counterexamples")};

    if (projects == NULL)
        return FALSE;
    /* Behaviour can be compared without tests, wherever there is a toolchain to load the code. */
    survey.testless = TRUE;
    for (const Language *const *language = languages; *language != NULL && projects->len == 0;
         language++)
        if ((*language)->scripting != NULL)
            detect(*language, &survey, projects, NULL);
    EACH (const Project, project, projects)
        if (!project->lists_loads && !codebase_wake_project(lab->codebase, project, error))
            return FALSE;
    lab->pools = g_ptr_array_new_with_free_func((GDestroyNotify)pool_free);
    while (projects->len > 0) {
        Project *project = g_ptr_array_steal_index(projects, 0);

        lab_note_read(lab, project->argv[0]);
        for (GStrv path = project->inputs; path != NULL && *path != NULL; path++)
            lab_note_read(lab, *path);
        g_ptr_array_add(lab->pools, pool_new(&spec, project, job_on_disk(job)));
    }
    return TRUE;
}

/* Where there is compiling to do, the second runner does its own meanwhile. */
static void stock_for_recheck(const Lab *lab, Pool *pool)
{
    g_autoptr(GPtrArray) none = picks_new();
    json_auto_t *warm_up = pool_project(pool)->compiles ? suite_warm_up(none) : NULL;

    pool_stock(pool, USE_RECHECK, codebase_plain_scene(lab->codebase), warm_up);
}

static gboolean discover(Lab *lab, const Job *job, const Budget *budget, GError **error)
{
    for (guint i = 0; i < lab->pools->len; i++) {
        SuiteRun run = {.pool = lab->pools->pdata[i],
                        .use = USE_VERDICT,
                        .scene = codebase_probed_scene(lab->codebase),
                        .budget = budget};
        g_autoptr(GError) failure = NULL;
        gboolean typed = FALSE;

        /* Most first runs are asked for because a test fails, and a failure needs a second runner.
         */
        if (lab->pools->len == 1 && job->kind != JOB_ERRAND)
            stock_for_recheck(lab, run.pool);

        g_autoptr(GPtrArray) paths = suite_discover(&run, &typed, &failure);

        /* If the build step refuses, it should be the user's own text that it complains of. */
        if (paths == NULL && pool_project(run.pool)->builds && !budget_spent(budget)) {
            g_clear_error(&failure);
            run.use = USE_RECHECK;
            run.scene = codebase_plain_scene(lab->codebase);
            paths = suite_discover(&run, &typed, &failure);
        }
        if (paths == NULL) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
        EACH (const char, path, paths)
            if (settings_selects(lab->settings, path))
                ledger_add(lab->ledger, i, path)->typed = typed;
    }
    lab->context = lab_context(lab);
    return TRUE;
}

gboolean lab_equip(Lab *lab, const Job *job, const Budget *budget, GError **error)
{
    if (lab->pools == NULL && !open_pools(lab, job, budget, error))
        return FALSE;
    EACH (Pool, pool, lab->pools)
        pool_economize(pool, job->thrifty);
    return lab->context != 0 || discover(lab, job, budget, error);
}
