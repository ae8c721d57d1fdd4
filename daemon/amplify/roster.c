/* The tests themselves, each with how it last ended. */
#include "amplify/question.h"

#include "model/each.h"

static const char *const status_names[] = {
    [STATUS_PASSED] = "passed", [STATUS_FAILED] = "failed",   [STATUS_SKIPPED] = "skipped",
    [STATUS_FLAKY] = "flaky",   [STATUS_BLOCKED] = "blocked",
};

static gboolean is_asked_about(const Question *question, const TestFile *file)
{
    return question->targets[0] == NULL ||
           g_strv_contains((const char *const *)question->targets, file->path);
}

json_t *answer_tests(const Case *sought, const Question *question, GError **error G_GNUC_UNUSED)
{
    json_t *tests = json_array();

    EACH (const TestFile, file, sought->ledger->files) {
        g_autofree char *path = g_utf8_make_valid(file->path, -1);

        if (!is_asked_about(question, file))
            continue;
        EACH (const Test, test, file->tests) {
            g_autofree char *title = test_title(test);
            g_autofree char *name = g_utf8_make_valid(title, -1);

            json_array_append_new(tests, json_pack("{ss ss ss}", "test", name, "file", path,
                                                   "status", status_names[test->status]));
        }
    }
    return json_pack("{so}", "tests", tests);
}
