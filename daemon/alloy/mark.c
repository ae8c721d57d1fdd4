/* The user's word on an instance becomes a command of the model. There it is a reliable test, which
 * is kept with the model and means the same to the Analyzer alone. */
#include "alloy/alloy.h"

#include "alloy/manuscript.h"
#include "exec/runner.h"
#include "model/error.h"

static Patch *append_command(const Change *change, const json_t *instance, gboolean wanted)
{
    g_autoptr(Manuscript) manuscript = manuscript_new(change->path, change->before);
    g_autoptr(GString) command = g_string_new(NULL);
    Patch *patch = patch_new();

    g_string_printf(command, "%s\nrun %s_%s %s expect %d\n",
                    g_str_has_suffix(manuscript->text, "\n") ? "" : "\n",
                    wanted ? "wanted" : "unwanted", runner_text(instance, "id"),
                    runner_text(instance, "scenario"), wanted);
    g_string_replace(command, "\r\n", "\n", 0);
    g_string_replace(command, "\n", manuscript->newline, 0);

    g_autoptr(GBytes) after =
        manuscript_encode(manuscript, g_string_prepend(command, manuscript->text)->str);

    patch_add(patch, change->path, change->before, after);
    return patch;
}

Patch *alloy_mark(const Fix *fix, const char *id, gboolean wanted, GError **error)
{
    json_auto_t *instances = json_loads(fix->instances != NULL ? fix->instances : "[]", 0, NULL);
    const json_t *instance;
    gsize index;

    json_array_foreach (instances, index, instance) {
        if (!g_str_has_prefix(runner_text(instance, "id"), id))
            continue;
        if (*runner_text(instance, "scenario") != '\0')
            return append_command(fix->patch->pdata[0], instance, wanted);
        fail(error, DARN_ERROR_INVALID,
             "%s is a trace, which darn cannot write as a command; state it as a `run` yourself",
             id);
        return NULL;
    }
    fail(error, DARN_ERROR_NOT_FOUND, "no fix rests on an instance %s; `darn show` lists them", id);
    return NULL;
}
