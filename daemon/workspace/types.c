#include "workspace/types.h"

#include "model/each.h"
#include "workspace/summary.h"

gboolean types_are_enforced(const GPtrArray *scope)
{
    EACH (const TestFile, file, scope)
        if (file->typed)
            return TRUE;
    return FALSE;
}

/* A project's test files, and the sources that they load. */
static json_t *loaded_files(const Lab *lab, const GPtrArray *scope, guint project)
{
    g_autoptr(GPtrArray) units = codebase_units(lab->codebase);
    g_autoptr(GBytes) loaded = NULL;
    json_t *files = json_array();

    EACH (const TestFile, file, scope) {
        if (file->project == project && file->typed) {
            json_array_append_new(files, runner_string(file->path));
            hits_add(&loaded, file->loaded);
        }
    }
    EACH (const Unit, unit, units)
        if (unit->bases != NULL && hits_has(loaded, unit->bases[0]))
            json_array_append_new(files, runner_string(unit->source->path));
    return files;
}

Report *types_check(const Lab *lab, const GPtrArray *scope, const Budget *budget, GError **error)
{
    g_autoptr(Report) report = report_new();

    for (guint project = 0; project < lab->pools->len; project++) {
        json_auto_t *files = loaded_files(lab, scope, project);
        gsize i;
        json_t *item;

        if (json_array_size(files) == 0)
            continue;

        json_auto_t *done =
            pool_call(lab->pools->pdata[project], USE_TYPES, codebase_plain_scene(lab->codebase),
                      json_pack("{s:s,s:O,s:b}", "op", "check", "files", files, "enforced", TRUE),
                      NULL, NULL, budget, error);

        if (done == NULL)
            return NULL;
        json_array_foreach (json_object_get(done, "errors"), i, item)
            summary_add_error(report, json_string_value(json_object_get(item, "file")),
                              runner_number(item, "line"), runner_number(item, "column"),
                              runner_text(item, "message"));
    }
    return g_steal_pointer(&report);
}
