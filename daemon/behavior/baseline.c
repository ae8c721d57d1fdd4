#include "behavior/baseline.h"

#include "lang/languages.h"
#include "model/glob.h"

Baseline *baseline_new(const char *name)
{
    Baseline *baseline = g_new0(Baseline, 1);

    baseline->name = g_strdup(name);
    baseline->texts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    baseline->tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    g_free(baseline->name);
    g_hash_table_unref(baseline->texts);
    g_hash_table_unref(baseline->tests);
    g_free(baseline);
}

gboolean baseline_compares(const Codebase *codebase, const char *path)
{
    const Unit *unit = codebase_find(codebase, path);
    const Language *language = languages_for_path(path);

    if (unit != NULL)
        return unit->bases != NULL && !unit->is_test;
    return language != NULL && !glob_match_any(language->test_files, path) &&
           !language_leaves_alone(language, path) &&
           version_find(scene_version(codebase_plain_scene(codebase)), path) == NULL;
}

void baseline_put(Baseline *baseline, const Codebase *codebase, const char *path, GBytes *text)
{
    if (baseline_compares(codebase, path))
        g_hash_table_insert(baseline->texts, g_strdup(path), text ? g_bytes_ref(text) : NULL);
    else
        g_hash_table_add(baseline->tests, g_strdup(path));
}

static void add_to_digest(gpointer path, gpointer text, gpointer digest)
{
    *(Hash *)digest += hash_add_string(text != NULL ? hash_bytes(text) : 0, path);
}

Hash baseline_digest(const Baseline *baseline)
{
    Hash digest = 0;

    g_hash_table_foreach(baseline->texts, add_to_digest, &digest);
    return digest;
}

static void put_text(gpointer path, gpointer text, gpointer edition)
{
    edition_put(edition, path, text);
}

Edition *baseline_edition(const Baseline *baseline, const Codebase *codebase)
{
    Edition *edition = edition_new(codebase);

    g_hash_table_foreach(baseline->texts, put_text, edition);
    return edition;
}
