/* The answer to `mutants`, in the form of mutation-testing-report-schema. */
#include "amplify/mutant.h"
#include "amplify/target.h"
#include "exec/runner.h"
#include "model/each.h"
#include "model/error.h"

enum { GOOD_SCORE = 80, POOR_SCORE = 60 };

typedef struct {
    json_t *files, *test_files;
    GHashTable *test_ids; /* by Test */
} Writing;

/* Viewers count columns in units of UTF-16. */
static json_t *encode_position(const Source *source, guint offset)
{
    guint start = source_line_start(source, offset);
    g_autofree char *before = g_utf8_make_valid(source->text.data + start, offset - start);
    glong units = 0;

    g_free(g_utf8_to_utf16(before, -1, NULL, &units, NULL));
    return json_pack("{si si}", "line", source_line(source, offset), "column", (int)units + 1);
}

static json_t *entry_for(json_t *files, const char *path, const char *list)
{
    g_autofree char *key = g_utf8_make_valid(path, -1);

    if (json_object_get(files, key) == NULL)
        json_object_set_new(files, key, json_pack("{s[]}", list));
    return json_object_get(files, key);
}

static void list_tests(Writing *writing, const Case *sought)
{
    EACH (const TestFile, file, sought->scope)
        EACH (Test, test, file->tests) {
            char *id = g_strdup_printf("%u", g_hash_table_size(writing->test_ids));
            g_autofree char *title = test_title(test);

            g_hash_table_insert(writing->test_ids, test, id);
            json_array_append_new(
                json_object_get(entry_for(writing->test_files, file->path, "tests"), "tests"),
                json_pack("{ss so}", "id", id, "name", runner_string(title)));
        }
}

static void add_mutant(const Writing *writing, const Mutant *mutant)
{
    static const char *const statuses[] = {
        [FATE_PENDING] = "Pending",      [FATE_KILLED] = "Killed",
        [FATE_LOOPED] = "Timeout",       [FATE_LATE] = "Timeout",
        [FATE_SURVIVED] = "Survived",    [FATE_UNCOVERED] = "NoCoverage",
        [FATE_INVALID] = "CompileError",
    };
    const Source *source = mutant->site.unit->source;
    const Node *node = mutant->site.node;
    json_t *file = entry_for(writing->files, source->path, "mutants");
    g_autofree char *before = target_excerpt(source_text(source, node));
    g_autofree char *after = target_excerpt(text_of(mutant->replacement));
    g_autofree char *description = g_strdup_printf("`%s` in place of `%s`", after, before);
    json_t *encoded = json_pack(
        "{ss ss so so s{so so} ss si}", "id", mutant->id, "mutatorName", mutant->mutator,
        "replacement", runner_string(mutant->replacement), "description",
        runner_string(description), "location", "start", encode_position(source, node->start),
        "end", encode_position(source, node->end), "status", statuses[mutant->fate],
        "testsCompleted", mutant->held + (mutant->killer != NULL));

    if (mutant->killer != NULL)
        json_object_set_new(
            encoded, "killedBy",
            json_pack("[s]", g_hash_table_lookup(writing->test_ids, mutant->killer)));
    if (json_object_get(file, "source") == NULL) {
        g_autofree char *text = g_utf8_make_valid(source->text.data, (gssize)source->text.size);
        g_autofree char *language = g_ascii_strdown(source->dialect->name, -1);

        json_object_set_new(file, "language", json_string(language));
        json_object_set_new(file, "source", json_string(text));
    }
    json_array_append_new(json_object_get(file, "mutants"), encoded);
}

static json_t *write_report(const Case *sought, const Question *question, const GPtrArray *mutants)
{
    g_autoptr(GHashTable) test_ids = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Writing writing = {json_object(), json_object(), test_ids};
    guint cached = 0;
    guint ran = 0;

    list_tests(&writing, sought);
    EACH (const Mutant, mutant, mutants) {
        add_mutant(&writing, mutant);
        cached += mutant->recalled;
        ran += !mutant->recalled && mutant->fate != FATE_PENDING && mutant->fate != FATE_UNCOVERED;
    }
    return json_pack("{ss s{si si} so s{ss ss} so so si si}", "schemaVersion", "2", "thresholds",
                     "high", GOOD_SCORE, "low", POOR_SCORE, "projectRoot",
                     runner_string(question->root), "framework", "name", PACKAGE_NAME, "version",
                     PACKAGE_VERSION, "files", writing.files, "testFiles", writing.test_files,
                     "ran", ran, "cached", cached);
}

static gboolean any_passes(const Case *sought)
{
    EACH (const TestFile, file, sought->scope)
        EACH (const Test, test, file->tests)
            if (test->status == STATUS_PASSED && test_is_oracle(test))
                return TRUE;
    return FALSE;
}

/* Where a file is named by its functions or lines, only their mutants are kept. */
static gboolean is_wanted(const GArray *targets, const Mutant *mutant)
{
    gboolean named = FALSE;

    for (guint i = 0; i < targets->len; i++) {
        const Target *target = &g_array_index(targets, Target, i);

        if (target->unit == mutant->site.unit && target_holds(target, mutant->site.node))
            return TRUE;
        named |= target->unit == mutant->site.unit;
    }
    return !named;
}

json_t *answer_mutants(const Case *sought, const Question *question, GError **error)
{
    g_autoptr(GPtrArray) units = target_units(sought, question, error);
    g_autoptr(GArray) targets = targets_parse(sought->codebase, question);
    g_autoptr(GPtrArray) all = mutants_new();
    g_autoptr(GPtrArray) mutants = g_ptr_array_new();
    Case timed = *sought;

    if (units == NULL)
        return NULL;
    if (!any_passes(sought)) {
        fail(error, DARN_ERROR_FAILED,
             units->len == 0
                 ? "there is no code here to make mutants of; darn makes none of tests or of Alloy "
                   "models"
                 : "no test of the code passes, so none could kill a mutant; see `darn status`");
        return NULL;
    }
    EACH (const Unit, unit, units)
        mutants_make(unit, all);
    EACH (Mutant, mutant, all)
        if (is_wanted(targets, mutant))
            g_ptr_array_add(mutants, mutant);
    if (question->timeout > 0)
        timed.budget.deadline = g_get_monotonic_time() + question->timeout;
    mutants_recall(sought, mutants);
    mutants_judge(&timed, mutants);
    return write_report(sought, question, mutants);
}
