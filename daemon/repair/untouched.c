#include "repair/untouched.h"

#include <string.h>

#include "lang/languages.h"
#include "model/glob.h"

enum { MOST_NOTED = 3, MOST_TESTS_READ = 8 };

typedef struct {
    Report *report;
    const Codebase *codebase;
    const GPtrArray *failing;
    guint noted;
} Review;

static gboolean is_untouched(const Codebase *codebase, const char *path)
{
    const Language *language = languages_for_path(path);
    const Unit *unit = codebase_find(codebase, path);

    return language != NULL && (unit == NULL || unit->bases == NULL) &&
           !glob_match_any(language->test_files, path) && !codebase_is_dormant(codebase, path);
}

/* Its text is searched first, which rules out most files at far less cost than its tree. */
static gboolean may_import(const Source *source, const char *path)
{
    g_autofree char *whole = g_path_get_basename(path);
    const char *name = whole + strspn(whole, ".");

    return source->language == languages_for_path(path) &&
           text_has_word(source->text, (Text){name, strcspn(name, ".-")}) &&
           source_may_use(source, path);
}

static gboolean uses(const Codebase *codebase, const Test *test, const char *path)
{
    const Unit *own = codebase_find(codebase, test->file->path);

    if (g_str_equal(test->file->path, path))
        return FALSE;
    for (guint i = 0; i < test->frames->len; i++)
        if (g_str_equal(g_array_index(test->frames, Place, i).file, path))
            return TRUE;
    return own != NULL && may_import(own->source, path);
}

static void review_file(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    Review *review = data;

    if (review->noted == MOST_NOTED || !is_untouched(review->codebase, file->path))
        return;
    for (guint i = 0; i < MIN(review->failing->len, MOST_TESTS_READ); i++) {
        if (uses(review->codebase, review->failing->pdata[i], file->path)) {
            report_add_problem(
                review->report, file->path, 0, 0,
                "a failing test seems to use this file, where darn looks for no fix: it is "
                "settings, generated or vendored code, or more than darn can parse");
            review->noted++;
            return;
        }
    }
}

void untouched_note(Report *report, const Codebase *codebase, const GPtrArray *failing)
{
    version_diff(NULL, scene_version(codebase_plain_scene(codebase)), review_file,
                 &(Review){report, codebase, failing, 0});
}
