/* What `darn doctor` says of a workspace. */
#include "lang/languages.h"
#include "model/checks.h"
#include "model/each.h"
#include "workspace/equip.h"
#include "workspace/lab.h"
#include "workspace/models.h"
#include "workspace/summary.h"

#include <string.h>

static void check_projects(const Survey *survey, GPtrArray *checks)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) projects = lab_detect(survey, &error);
    gboolean has_models = models_diagnose(survey, checks);

    if (projects == NULL) {
        checks_add(checks, CHECK_MISSING, "tests", error->message, NULL);
        return;
    }
    if (projects->len == 0 && !has_models)
        checks_add(checks, CHECK_MISSING, "tests", "no project with a test command was found",
                   settings_narrow(survey->settings)
                       ? NARROWED_ADVICE
                       : "give the project a test script, or set `[tests] command` in darn.conf");
    EACH (const Project, project, projects) {
        checks_add(checks, CHECK_OK, "toolchain", project->argv[0], NULL);
        if (project->lack != NULL) {
            checks_add(checks, CHECK_MISSING, "tests", project->lack, project->remedy);
            continue;
        }
        checks_add(checks, project->slow ? CHECK_NOTE : CHECK_OK, "tests", project->summary,
                   project->slow ? "darn has no warm runner for this command and starts it afresh "
                                   "for each candidate, so searches are far slower"
                                 : NULL);
    }
}

static void check_report(const Report *report, GPtrArray *checks)
{
    EACH (const Problem, problem, report->problems) {
        if (g_str_has_prefix(problem->message, BLOCKED_NOTE))
            checks_add(checks, CHECK_NOTE, "blocked tests", "the sandbox stopped some tests",
                       problem->message + strlen(BLOCKED_NOTE));
        else
            checks_add(checks,
                       report->state == STATE_UNKNOWN &&
                               !g_str_has_prefix(problem->message, UNTESTED_NOTE)
                           ? CHECK_MISSING
                           : CHECK_NOTE,
                       "last run", problem->message, NULL);
    }
}

GPtrArray *pipeline_diagnose(const char *root, const Version *version, const char *const *env,
                             const char *data_dir, const Report *report)
{
    GPtrArray *checks = checks_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(Settings) settings = languages_load_settings(root, &error);

    if (settings == NULL) {
        checks_add(checks, CHECK_MISSING, "settings", error->message, NULL);
        return checks;
    }
    check_projects(&(Survey){root, version, settings, env, .data_dir = data_dir}, checks);
    sandbox_diagnose(&settings->sandbox, checks);
    if (report != NULL)
        check_report(report, checks);
    return checks;
}
