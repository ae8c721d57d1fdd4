#include "amplify/desk.h"

#include <string.h>

#include "amplify/sketch.h"
#include "lang/languages.h"
#include "model/each.h"
#include "model/error.h"
#include "model/namesake.h"

/* What speaks for a test file as the home of a routine's test. Each outweighs those after it, and
 * last comes how often the file mentions the routine. */
enum {
    WISHED = 1 << 14,
    NAMED_EXACTLY = 1 << 13,
    NAMED_ALIKE = 1 << 12,
    REACHES_ROUTINE = 1 << 11,
    REACHES_UNIT = 1 << 10,
    BELONGS = REACHES_UNIT,
};

static guint score_name(const char *tests, const char *subject)
{
    static const guint scores[] = {
        [NAMESAKE_PARTLY] = NAMED_ALIKE, [NAMESAKE_EXACTLY] = NAMED_EXACTLY};

    return scores[namesake_of(tests, subject)];
}

static guint score_file(const TestFile *file, const Source *tests, const Routine *routine)
{
    const Source *source = routine->unit->source;
    Text called = routine->node != NULL ? routine_called(source, routine->node) : text_of("");
    guint score = 0;

    EACH (const Test, test, file->tests) {
        score |=
            routine->node != NULL && routine_reached(routine, test->hits) ? REACHES_ROUTINE : 0;
        for (guint i = 1; i < source->regions->len && !(score & REACHES_UNIT); i++)
            score |= hits_has(test->hits, routine->unit->bases[i]) ? REACHES_UNIT : 0;
    }
    score |= MIN(source_count_mentions(tests, called), BELONGS - 1);
    /* A namesake that never loads it tests another file of that name. */
    if (grounds_loads(file, routine->unit))
        score |= score_name(file->path, source->path);
    return score;
}

static guint shared_length(const char *a, const char *b)
{
    guint length = 0;

    while (a[length] != '\0' && a[length] == b[length])
        length++;
    return length;
}

json_t *desk_choose(const Case *sought, const char *root, const Routine *routine,
                    const char *wished)
{
    const Source *subject = routine->unit->source;
    const TestWriter *writer = subject->language->writer;
    Grounds grounds = case_grounds(sought);
    int project = grounds_project(&grounds, subject->path);
    const Source *home = NULL;
    const Source *model = NULL;
    guint best = BELONGS - 1;

    EACH (const TestFile, file, sought->ledger->files) {
        const Unit *unit = codebase_find(sought->codebase, file->path);

        if ((int)file->project != project || unit == NULL ||
            unit->source->language != subject->language)
            continue;

        const Source *tests = unit->source;
        gboolean suits = writer->suits(tests, subject);
        guint score =
            score_file(file, tests, routine) | (g_strcmp0(wished, file->path) ? 0 : WISHED);

        if (suits && (score > best ||
                      (score == best && home != NULL && tests->text.size > home->text.size))) {
            home = tests;
            best = score;
        }
        if (file->tests->len > 0 &&
            (model == NULL ||
             shared_length(tests->path, subject->path) + suits >
                 shared_length(model->path, subject->path) + writer->suits(model, subject)))
            model = tests;
    }

    json_auto_t *start =
        project >= 0 ? json_loads(pool_project(sought->pools->pdata[project])->start, 0, NULL)
                     : NULL;
    /* A first test goes under the folder that the project has for tests, if it names one. */
    const char *folder = model == NULL ? runner_text(start, "test_folder") : "";
    g_autofree char *base = g_build_filename(root, folder, NULL);
    g_autofree char *below =
        home != NULL ? g_strdup(home->path) : writer->new_path(base, subject, model);
    g_autofree char *path = g_build_filename(home != NULL ? "" : folder, below, NULL);

    return json_pack("{so so ss}", "file", runner_string(path), "model",
                     runner_string(home == NULL && model != NULL ? model->path : ""), "framework",
                     runner_text(start, "framework"));
}

/* Sets *source to NULL if there is no such file. */
static gboolean read_source(const char *root, const Version *version, const char *path,
                            Source **source, GError **error)
{
    const File *file = version_find(version, path);
    g_autoptr(GBytes) bytes = file != NULL ? file_read(file, root, error) : NULL;

    *source = bytes != NULL ? source_new(languages_for_path(path), path, bytes, NULL) : NULL;
    return file == NULL || bytes != NULL;
}

/* A writer only inserts, but starts afresh where it finds nothing to insert into. */
static gboolean keeps_all(const Page *page)
{
    gsize old_size = 0, new_size, kept = 0;
    const char *old = page->before != NULL ? g_bytes_get_data(page->before, &old_size) : "";
    const char *new = g_bytes_get_data(page->after, &new_size);

    for (gsize i = 0; i <= new_size; i++) {
        while (kept < old_size && g_ascii_isspace(old[kept]))
            kept++;
        kept += i < new_size && kept < old_size && new[i] == old[kept];
    }
    return kept == old_size;
}

gboolean desk_write(Page *page, const char *root, const Version *version, const json_t *entries,
                    GError **error)
{
    const json_t *first = json_array_get(entries, 0);
    const char *path = runner_text(first, "file");
    const Language *language = languages_for_path(path);
    g_autoptr(Source) source = NULL;
    g_autoptr(Source) model = NULL;

    *page = (Page){path, .tests = g_array_new(FALSE, TRUE, sizeof(Penned))};
    g_array_set_clear_func(page->tests, (GDestroyNotify)penned_clear);
    if (!read_source(root, version, path, &source, error) ||
        !read_source(root, version, runner_text(first, "model"), &model, error))
        return FALSE;
    page->before = source != NULL ? g_bytes_ref(source->bytes) : NULL;
    EACH_JSON (entry, entries) {
        Penned penned = {0};

        if (page->after != NULL) {
            g_clear_pointer(&source, source_unref);
            source = source_new(language, path, page->after, NULL);
            g_bytes_unref(page->after);
        }
        language->writer->write(&(Desk){root, path, source, source != NULL ? source : model,
                                        runner_text(entry, "framework")},
                                json_object_get(entry, "sketch"), &penned);
        page->after = g_steal_pointer(&penned.text);
        g_array_append_val(page->tests, penned);
    }
    return keeps_all(page) ||
           fail(error, DARN_ERROR_STALE,
                "%s has no place for the test any more; mend the file, or run `darn amplify` again",
                path);
}

void page_clear(Page *page)
{
    g_clear_pointer(&page->before, g_bytes_unref);
    g_clear_pointer(&page->after, g_bytes_unref);
    g_clear_pointer(&page->tests, g_array_unref);
}

static json_t *sketch_take(const Case *sought, const Language *language, const Script *whole,
                           const Take *take, const Take *rival, GError **error)
{
    json_auto_t *script = script_prefix(whole, take->steps + 1);
    Sitting sitting = {language, sought->codebase, script,
                       take,     .rival = rival,   .main = json_array_size(script) - 1};
    Grip grip = GRIP_NONE;
    json_auto_t *sketch = language->writer != NULL && take->ending <= ENDING_FAULTED
                              ? sketch_new(&sitting, &grip)
                              : NULL;

    if (grip == GRIP_TELLING || (rival == NULL && grip > GRIP_NONE))
        return g_steal_pointer(&sketch);
    fail(error, DARN_ERROR_FAILED,
         "the difference is in no result, exception or visible state that darn can write an "
         "assertion on; write this test by hand");
    return NULL;
}

Patch *desk_pin(const Case *sought, const char *root, const Routine *routine, const Script *script,
                const Take *take, const Take *rival, GError **error)
{
    json_auto_t *sketch =
        sketch_take(sought, routine->unit->source->language, script, take, rival, error);

    if (sketch == NULL)
        return NULL;
    EACH (const Pool, pool, sought->pools) {
        if (sketch_leaks(sketch, (const char *const *)pool_project(pool)->env,
                         routine->unit->source)) {
            fail(error, DARN_ERROR_FAILED,
                 "the test would spell out the value of an environment variable; write it by hand");
            return NULL;
        }
    }

    json_auto_t *entries = json_pack("[o]", desk_choose(sought, root, routine, NULL));
    g_auto(Page) page = {0};

    json_object_set(json_array_get(entries, 0), "sketch", sketch);
    if (!desk_write(&page, root, scene_version(codebase_plain_scene(sought->codebase)), entries,
                    error))
        return NULL;

    Patch *patch = patch_new();

    patch_add(patch, page.path, page.before, page.after);
    return patch;
}
