#include "fixture.h"

#include <fcntl.h>
#include <stdlib.h>

#include "exec/sandbox/files.h"
#include "lang/languages.h"

static struct {
    char *root, *data_dir;
    GStrv env;
    Version *version;
    Settings *settings;
    Cache *cache;
    Cancel *cancel;
    Analyzer *analyzer;
} shared;

int fixture_set_up(void **state G_GNUC_UNUSED)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *made = g_dir_make_tmp("darn tést-XXXXXX", NULL);
    g_autofree char *cache = g_build_filename(made, "cache", NULL);

    g_setenv("XDG_CONFIG_HOME", made, TRUE);
    shared.data_dir = g_canonicalize_filename(DARN_DATA_FROM_BIN, bin);
    shared.root = realpath(made, NULL);
    shared.env = g_environ_unsetenv(g_get_environ(), "ALLOY_JAR");
    shared.version = version_new();
    shared.settings = languages_load_settings(shared.root, NULL);
    shared.cache = cache_open(cache, 1 << 24);
    shared.cancel = cancel_new();

    Survey survey = {shared.root,     shared.version,
                     shared.settings, (const char *const *)shared.env,
                     shared.data_dir, .cache = shared.cache};

    shared.analyzer = analyzer_new(&survey, NULL);
    return shared.analyzer == NULL;
}

int fixture_tear_down(void **state G_GNUC_UNUSED)
{
    analyzer_free(shared.analyzer);
    cancel_free(shared.cancel);
    cache_close(shared.cache);
    settings_free(shared.settings);
    version_unref(shared.version);
    g_strfreev(shared.env);
    g_free(shared.data_dir);
    files_remove(AT_FDCWD, shared.root);
    g_free(shared.root);
    return 0;
}

static json_t *call(const char *text, json_t *request, GError **error)
{
    return analyzer_call(shared.analyzer, "model.als", text, request, &(Budget){shared.cancel, 0},
                         error);
}

static char *line_of(const char *text, const GError *error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint line = g_ascii_strtoull(error->message + strcspn(error->message, "123456789"), NULL, 10);

    return g_strdup(line - 1 < g_strv_length(lines) ? lines[line - 1] : "");
}

json_t *fixture_call(const char *text, json_t *request)
{
    g_autoptr(GError) error = NULL;
    json_t *answer = call(text, request, &error);

    if (answer == NULL)
        fail_msg("%s\n%s", error->message, line_of(text, error));
    return answer;
}

char *fixture_find_type_error(const char *text)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *answer = call(text, json_pack("{ss}", "op", "describe"), &error);

    if (answer == NULL && (strstr(error->message, "possible tokens") != NULL ||
                           strstr(error->message, "cannot be found") != NULL))
        fail_msg("%s\n%s", error->message, line_of(text, error));
    return answer == NULL ? line_of(text, error) : NULL;
}

Inquiry *fixture_read(const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    Manuscript *manuscript = manuscript_new("model.als", bytes);
    Inquiry *inquiry = inquiry_new(
        spec_new(manuscript, fixture_call(manuscript->text, json_pack("{ss}", "op", "describe"))));

    inquiry->analyzer = shared.analyzer;
    inquiry->cache = shared.cache;
    inquiry->budget.cancel = shared.cancel;
    return inquiry;
}

guint fixture_paragraph(const Spec *spec, const char *name)
{
    guint p = 0;

    while (p < spec->paragraph_count && !g_str_equal(spec->paragraphs[p].name, name))
        p++;
    assert_in_range(p, 0, spec->paragraph_count - 1);
    return p;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evaluator_agrees_with_the_analyzer),
        cmocka_unit_test(printed_mutants_mean_what_their_trees_do),
        cmocka_unit_test(walked_instances_are_instances),
        cmocka_unit_test(edits_keep_the_layout),
        cmocka_unit_test(oracles_are_no_ingredients),
    };

    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
