#include "workspace/changes.h"

#include <string.h>

#include "behavior/changes.h"
#include "behavior/timeline.h"
#include "model/error.h"
#include "workspace/committed.h"

#define USUAL_TIME G_TIME_SPAN_MINUTE

enum { MOST_FILES = 2000, SHORTEST_ID = 4 };

static gboolean matters(const Codebase *codebase, const char *path)
{
    const Unit *unit = codebase_find(codebase, path);

    return baseline_compares(codebase, path) || (unit != NULL && unit->is_test);
}

static void put_committed(const char *path, GBytes *text, gpointer data)
{
    gpointer *pair = data;

    baseline_put(pair[0], pair[1], path, text);
}

static Baseline *of_revision(const Grounds *grounds, const Question *question, const char *revision,
                             GError **error)
{
    g_autoptr(Baseline) baseline =
        baseline_new(g_str_equal(revision, "HEAD") ? "the last commit" : revision);
    Committed asked = {question->root,         grounds->codebase, revision,
                       grounds->budget.cancel, matters,           MOST_FILES};

    return committed_visit(&asked, put_committed,
                           (gpointer[]){baseline, (gpointer)grounds->codebase}, error)
               ? g_steal_pointer(&baseline)
               : NULL;
}

static gboolean is_meant(const Save *save, const char *since, gboolean is_latest)
{
    g_autofree char *id = g_strdup_printf(SAVE_ID, save_number(save));

    if (g_str_equal(since, "green"))
        return save->was_green && !is_latest;
    return strlen(since) >= SHORTEST_ID && g_str_has_prefix(id, since);
}

static Baseline *find_baseline(const Grounds *grounds, const Question *question,
                               const GArray *saves, const char *since, GError **error)
{
    gboolean green = g_str_equal(since, "green");

    for (guint i = saves->len; i-- > 0;) {
        const Save *save = &g_array_index(saves, Save, i);
        g_autofree char *name = green ? g_strdup("the last green version")
                                      : g_strdup_printf("save " SAVE_ID, save_number(save));

        if (is_meant(save, since, i + 1 == saves->len))
            return timeline_baseline(grounds, save, name, error);
    }
    if (!green && !g_str_equal(since, "save"))
        return of_revision(grounds, question, g_str_equal(since, "commit") ? "HEAD" : since, error);

    /* With no such save, the last commit is the nearest thing, or else the code as it is. */
    Baseline *committed = of_revision(grounds, question, "HEAD", NULL);

    return committed != NULL ? committed : baseline_new("darn first saw these files");
}

json_t *answer_changes(const Case *sought, const Question *question, GError **error)
{
    Grounds grounds = case_grounds(sought);
    Comparison comparison = {
        &grounds,
        g_get_monotonic_time() + (question->timeout != 0 ? question->timeout : USUAL_TIME),
        .thorough = question->timeout != 0 && !question->timeline,
    };
    g_autoptr(GArray) saves = timeline_load(&grounds);
    const char *since = question->since;

    if (question->timeline)
        return changes_timeline(&comparison);

    /* Where no saves are followed, they are only the times that darn was asked something. */
    g_autoptr(Baseline) baseline =
        since == NULL ? of_revision(&grounds, question, "HEAD", NULL) : NULL;

    since = since != NULL ? since : "save";
    if (baseline == NULL && g_str_equal(since, "save") && saves->len > 1)
        return json_pack("{ss so}", "since", "the last save", "changes",
                         changes_of_save(&comparison));
    if (baseline == NULL)
        baseline = find_baseline(&grounds, question, saves, since, error);
    return baseline != NULL ? json_pack("{so so}", "since", runner_string(baseline->name),
                                        "changes", changes_since(&comparison, baseline))
                            : NULL;
}

static json_t *answer_test(const Case *sought, const Question *question, Side side, GError **error)
{
    g_autoptr(GPtrArray) patch = changes_pin(sought, question->root, question->id, side, error);

    if (patch == NULL)
        return NULL;

    g_autoptr(GVariant) packed = g_variant_ref_sink(patch_to_variant(patch));
    g_autofree char *text = g_base64_encode(g_variant_get_data(packed), g_variant_get_size(packed));

    return json_pack("{ss}", "patch", text);
}

json_t *answer_old_test(const Case *sought, const Question *question, GError **error)
{
    return answer_test(sought, question, SIDE_BEFORE, error);
}

json_t *answer_new_test(const Case *sought, const Question *question, GError **error)
{
    return answer_test(sought, question, SIDE_AFTER, error);
}
