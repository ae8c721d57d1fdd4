#include "server/offers.h"

#include "amplify/offer.h"
#include "exec/runner.h"
#include "workspace/apply.h"

gboolean offers_have_id(const char *id)
{
    return id && *id == OFFER_MARK;
}

static json_t *find(Request *request, const char *id)
{
    return offer_find(request->services->cache, request->root, request->version, id,
                      &request->error);
}

void offers_choose(Request *request)
{
    json_auto_t *offers = json_pack("[o]", find(request, request->params.id));

    request->report = report_new();
    if (offers)
        request->fix = offers_add_fix(request->report, request->root, request->version, offers,
                                      &request->error);
}

/* From each test file to its offers. */
static json_t *gather_best(Request *request)
{
    json_auto_t *by_file = json_object();

    EACH_JSON (test, json_object_get(request->result, "tests")) {
        const char *file = runner_text(test, "file");

        if (!json_is_true(json_object_get(test, "best")))
            continue;
        if (!json_object_get(by_file, file))
            json_object_set_new(by_file, file, json_array());
        if (json_array_append_new(json_object_get(by_file, file),
                                  find(request, runner_text(test, "id"))) != 0)
            return NULL;
    }
    return json_incref(by_file);
}

static gboolean write_patch(Request *request, const Patch *patch, const json_t *offers,
                            const Fix *last)
{
    g_autofree char *many = g_strdup_printf("%zu tests", json_array_size(offers));
    g_autofree char *label =
        g_strjoin(" ", last->id, patch->len > 1 ? many : last->description, NULL);

    if (!apply_patch(request->services->decisions, request->root, label, patch, &request->error))
        return FALSE;
    EACH_JSON (offer, offers)
        json_array_append(json_object_get(request->result, "written"),
                          json_object_get(offer, "id"));
    return TRUE;
}

static int new_files_last(const void *a, const void *b)
{
    const Change *first = (*(const Fix *const *)a)->patch->pdata[0];
    const Change *second = (*(const Fix *const *)b)->patch->pdata[0];

    return first->creates - second->creates;
}

/* They go in one patch, and so one `undo`, except that a new file ends its patch. */
void offers_write_best(Request *request)
{
    json_auto_t *by_file = gather_best(request);
    json_auto_t *pending = json_array();
    g_autoptr(Report) report = report_new();
    g_autoptr(GPtrArray) patch = patch_new();
    const char *file;
    json_t *offers;

    json_object_foreach (by_file, file, offers)
        if (!offers_add_fix(report, request->root, request->version, offers, &request->error))
            return;
    g_ptr_array_sort(report->fixes, new_files_last);
    for (guint i = 0; i < report->fixes->len; i++) {
        const Fix *fix = report->fixes->pdata[i];
        const Change *change = fix->patch->pdata[0];

        patch_add(patch, change->path, change->creates ? NULL : change->before, change->after);
        json_array_extend(pending, json_object_get(by_file, change->path));
        if (!change->creates && i + 1 < report->fixes->len)
            continue;
        if (!write_patch(request, patch, pending, fix))
            return;
        g_ptr_array_set_size(patch, 0);
        json_array_clear(pending);
    }
}
