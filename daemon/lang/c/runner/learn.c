/* `learn`: runs the project's own commands under the spy, and writes the recipe. The view holds the
 * user's own text. No test runs, and so none can hang or stop the others from being seen. */
#include <string.h>

#include "lang/c/runner/build.h"
#include "lang/c/runner/channel.h"
#include "lang/c/runner/diagnostics.h"
#include "lang/c/runner/footprint.h"
#include "lang/c/runner/harness.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/session.h"
#include "lang/c/runner/slim.h"
#include "lang/c/runner/snapshot.h"
#include "lang/c/runner/store.h"
#include "model/each.h"
#include "model/error.h"

typedef struct {
    Works works;
    GPtrArray *launches;
    GString *printed;
    const char *failed; /* the first line of shell that did */
    GHashTable *read, *written;
} Lesson;

static Hash hash_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    return file != NULL
               ? hash_data(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
               : 0;
}

static gboolean still_holds(const Recipe *recipe)
{
    GVariantIter inputs;
    const char *name;
    Hash hash;

    g_variant_iter_init(&inputs, recipe->inputs);
    while (g_variant_iter_next(&inputs, "(^&ayt)", &name, &hash)) {
        g_autofree char *path = g_build_filename(session.root, name, NULL);

        if (hash_file(path) != hash)
            return FALSE;
    }
    return g_str_equal(recipe->key, member_text(session.start, "key"));
}

static gboolean configure(GString *printed, GError **error)
{
    const char *line = member_text(session.start, "configure");
    g_autoptr(Command) shell =
        command_new((const char *const[]){"/bin/sh", "-c", line, NULL}, session.root, NULL);

    if (*line == '\0' || command_run(shell, 0, printed) == 0)
        return TRUE;

    g_autofree char *complaint = diagnostics_tail(printed->str);

    return fail(error, DARN_ERROR_BROKEN, "`%s` fails:\n%s", line, complaint);
}

static void follow(Lesson *lesson, const char *phase, gint64 since)
{
    const char *line = member_text(session.start, phase);

    if (*line != '\0' &&
        trace_run(line, since, !g_str_equal(phase, "build"), lesson->launches, lesson->printed) !=
            0 &&
        lesson->failed == NULL)
        lesson->failed = line;
}

static gboolean has_met_test(const Lesson *lesson)
{
    EACH (const Launch, launch, lesson->launches)
        if (launch->stubbed)
            return TRUE;
    return FALSE;
}

static void take_in(Lesson *lesson, const Launch *launch, gboolean traced)
{
    works_add(&lesson->works, launch);
    EACH (const Launch, child, launch->children)
        take_in(lesson, child, traced);
    if (traced)
        harness_add_traced(&lesson->works, launch);
}

static void find_tests(Lesson *lesson)
{
    const char *harness = member_text(session.start, "harness");
    g_autofree char *folder =
        g_canonicalize_filename(member_text(session.start, "folder"), session.root);

    EACH (const Launch, launch, lesson->launches)
        if (launch->parent == NULL)
            take_in(lesson, launch, *harness == '\0');
    if (g_str_equal(harness, "ctest"))
        harness_add_ctest(&lesson->works, folder);
    else if (g_str_equal(harness, "meson"))
        harness_add_meson(&lesson->works, folder);
    harness_finish(&lesson->works, lesson->written);
}

/* The build's own messages name files from folders unknown, so the step that failed is repeated. */
static gboolean check_build(const Lesson *lesson, GError **error)
{
    const Recipe *recipe = lesson->works.recipe;
    gboolean complains = g_regex_match_simple(DIAGNOSTICS_FAILURE, lesson->printed->str,
                                              G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    g_autoptr(GPtrArray) unmade = g_ptr_array_new();

    if (!complains && (lesson->failed == NULL || recipe->entries->len > 0))
        return TRUE;
    EACH (Step, step, recipe->steps)
        if (!g_hash_table_contains(lesson->written, step->output) &&
            (step->kind == STEP_LINK || session_relative(step->source) != NULL))
            g_ptr_array_add(unmade, step);
    if (!build(unmade, FLAVOR_USUAL, NULL, error))
        return FALSE;
    if (lesson->failed == NULL || recipe->entries->len > 0)
        return TRUE;

    g_autofree char *complaint = diagnostics_tail(lesson->printed->str);

    return fail(error, DARN_ERROR_BROKEN, "`%s` fails:\n%s", lesson->failed, complaint);
}

static void for_each_page(const GPtrArray *steps, gboolean (*act)(GHashTable *, gconstpointer),
                          GHashTable *paths)
{
    EACH (const Step, step, steps)
        EACH (const Page, page, pages_of(step))
            act(paths, page->path);
}

static gboolean add_copy(GHashTable *paths, gconstpointer path)
{
    return g_hash_table_add(paths, g_strdup(path));
}

/* Whether a test is linked with something that the build made in a way that no step repeats. */
static gboolean has_unexplained_input(const Lesson *lesson, const GPtrArray *needed)
{
    GHashTableIter iter;
    gpointer path;
    gpointer step;

    g_hash_table_iter_init(&iter, lesson->works.foreign);
    while (g_hash_table_iter_next(&iter, &path, &step))
        if (g_hash_table_contains(lesson->written, path) &&
            g_ptr_array_find((GPtrArray *)needed, step, NULL))
            return TRUE;
    return FALSE;
}

/* The steps whose sources bear on the tests other than by being compiled for them. */
static GPtrArray *indirect_steps(const Lesson *lesson)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_autoptr(GPtrArray) generators = g_ptr_array_new();

    EACH (const Entry, entry, lesson->works.recipe->entries)
        g_ptr_array_extend(programs, entry->programs, NULL, NULL);

    g_autoptr(GPtrArray) needed = steps_for(programs);
    gboolean unexplained = has_unexplained_input(lesson, needed);

    EACH (Step, step, lesson->works.recipe->steps)
        if (unexplained && !g_ptr_array_find(needed, step, NULL))
            g_ptr_array_add(generators, step);
    EACH (const Launch, launch, lesson->launches) {
        Step *program = launch->built && !launch->stubbed
                            ? works_find(&lesson->works, launch->executable, "/")
                            : NULL;

        EACH (const Entry, entry, lesson->works.recipe->entries)
            if (entry->direct && entry->programs->pdata[0] == program)
                program = NULL;
        if (program != NULL)
            g_ptr_array_add(generators, program);
    }
    return steps_for(generators);
}

static GVariant *list_inputs(const Lesson *lesson)
{
    g_auto(GVariantBuilder) inputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(INPUTS_VARIANT));
    g_autoptr(GPtrArray) indirect = indirect_steps(lesson);
    GHashTableIter iter;
    const char *path;

    for_each_page(lesson->works.recipe->steps, g_hash_table_remove, lesson->read);
    for_each_page(indirect, add_copy, lesson->read);
    g_hash_table_iter_init(&iter, lesson->read);
    while (g_hash_table_iter_next(&iter, (gpointer *)&path, NULL))
        if (session_relative(path) != NULL && !snapshot_ignores(path) &&
            !g_hash_table_contains(lesson->written, path))
            g_variant_builder_add(&inputs, "(^ayt)", session_relative(path), hash_file(path));
    return g_variant_builder_end(&inputs);
}

static gboolean write_down(Lesson *lesson, GError **error)
{
    Recipe *recipe = lesson->works.recipe;

    recipe->key = g_strdup(member_text(session.start, "key"));
    recipe->root = g_strdup(session.root);
    recipe->inputs = list_inputs(lesson);
    session.recipe = recipe;
    EACH (Step, step, recipe->steps)
        if (g_hash_table_lookup(lesson->works.makers, step->output) == step &&
            g_hash_table_remove(lesson->written, step->output)) {
            g_ptr_array_add(recipe->products, step);
            build_adopt(step);
        }
    recipe->snapshot = snapshot_take(lesson->written);
    slim_programs(recipe);
    return recipe_save(recipe, error);
}

static GHashTable *paths_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* The runner answers nothing else, so what it learns from is left for its end to free. */
static Recipe *learn(GError **error)
{
    Lesson lesson = {
        .works = {recipe_new(), g_hash_table_new(g_str_hash, g_str_equal), paths_new()},
        .launches = g_ptr_array_new(),
        .printed = g_string_new(NULL),
        .read = paths_new(),
        .written = paths_new(),
    };
    Footprint *footprint = footprint_start();
    gboolean configured = configure(lesson.printed, error);

    g_string_truncate(lesson.printed, 0);
    if (configured) {
        follow(&lesson, "build", footprint_since(footprint));
        follow(&lesson, "test", footprint_since(footprint));
        if (!has_met_test(&lesson))
            follow(&lesson, "fallback", footprint_since(footprint));
    }
    footprint_finish(footprint, lesson.read, lesson.written);
    if (!configured)
        return NULL;
    find_tests(&lesson);
    return check_build(&lesson, error) && write_down(&lesson, error) ? lesson.works.recipe : NULL;
}

json_t *request_learn(json_t *request, GError **error)
{
    Recipe *recipe = member_flag(request, "afresh") ? NULL : recipe_load(NULL);

    store_prune(member_flag(request, "afresh"));
    if (recipe == NULL || !still_holds(recipe))
        recipe = learn(error);
    return recipe != NULL ? json_pack("{si}", "tests", recipe->entries->len) : NULL;
}
