#include "model/ledger.h"

#include <string.h>

#include "model/each.h"

static void place_clear(gpointer data)
{
    g_free(((Place *)data)->file);
}

static void test_free(gpointer data)
{
    Test *test = data;

    g_free(test->name);
    g_bytes_unref(test->hits);
    g_free(test->message);
    g_free(test->expected);
    g_free(test->actual);
    g_array_unref(test->frames);
    g_free(test);
}

static void test_file_free(gpointer data)
{
    TestFile *file = data;

    g_free(file->path);
    g_bytes_unref(file->loaded);
    g_ptr_array_unref(file->tests);
    g_free(file);
}

static guint test_file_hash(gconstpointer file)
{
    return g_str_hash(((const TestFile *)file)->path);
}

static gboolean test_file_equal(gconstpointer a, gconstpointer b)
{
    const TestFile *first = a, *second = b;

    return first->project == second->project && g_str_equal(first->path, second->path);
}

Ledger *ledger_new(void)
{
    Ledger *ledger = g_new(Ledger, 1);

    ledger->files = g_ptr_array_new_with_free_func(test_file_free);
    ledger->index = g_hash_table_new(test_file_hash, test_file_equal);
    ledger->reads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_hash_table_unref(ledger->index);
    g_ptr_array_unref(ledger->files);
    g_hash_table_unref(ledger->reads);
    g_free(ledger);
}

TestFile *ledger_find(const Ledger *ledger, guint project, const char *path)
{
    return g_hash_table_lookup(ledger->index,
                               &(TestFile){.path = (char *)path, .project = project});
}

static void adopt(Ledger *ledger, TestFile *file)
{
    g_ptr_array_add(ledger->files, file);
    g_hash_table_add(ledger->index, file);
}

TestFile *ledger_add(Ledger *ledger, guint project, const char *path)
{
    TestFile *file = ledger_find(ledger, project, path);

    if (file == NULL) {
        file = g_new0(TestFile, 1);
        file->path = g_strdup(path);
        file->project = project;
        file->tests = g_ptr_array_new_with_free_func(test_free);
        adopt(ledger, file);
    }
    return file;
}

void ledger_move(Ledger *ledger, TestFile *file, Ledger *to)
{
    guint index;

    if (!g_ptr_array_find(ledger->files, file, &index))
        return;
    g_hash_table_remove(ledger->index, file);
    adopt(to, g_ptr_array_steal_index(ledger->files, index));
}

Ledger *ledger_copy(const Ledger *ledger)
{
    Ledger *copy = ledger_new();
    GHashTableIter iter;
    gpointer path;
    gpointer stamp;

    EACH (const TestFile, model, ledger->files) {
        TestFile *file = g_memdup2(model, sizeof *model);

        file->path = g_strdup(model->path);
        file->loaded = model->loaded != NULL ? g_bytes_ref(model->loaded) : NULL;
        file->tests = g_ptr_array_new_with_free_func(test_free);
        EACH (const Test, test, model->tests)
            test_file_add_copy(file, test);
        adopt(copy, file);
    }
    g_hash_table_iter_init(&iter, ledger->reads);
    while (g_hash_table_iter_next(&iter, &path, &stamp))
        g_hash_table_insert(copy->reads, g_strdup(path), stamp);
    return copy;
}

/* Tests are mostly asked for in their order, so each search starts where the last one ended. */
Test *test_file_find(const TestFile *file, const char *name)
{
    static _Thread_local guint last;

    for (guint i = 0; i < file->tests->len; i++) {
        guint at = (last + i) % file->tests->len;
        Test *test = file->tests->pdata[at];

        if (g_str_equal(test->name, name)) {
            last = at;
            return test;
        }
    }
    return NULL;
}

Test *test_file_add(TestFile *file, const char *name)
{
    Test *test = g_new0(Test, 1);

    test->file = file;
    test->name = g_strdup(name);
    test->message = g_strdup("");
    test->expected = g_strdup("");
    test->actual = g_strdup("");
    test->frames = g_array_new(FALSE, FALSE, sizeof(Place));
    g_array_set_clear_func(test->frames, place_clear);
    g_ptr_array_add(file->tests, test);
    return test;
}

Test *test_file_add_copy(TestFile *file, const Test *model)
{
    Test *test = test_file_add(file, model->name);

    test->status = model->status;
    test->flags = model->flags;
    test->ms = model->ms;
    test->fuel = model->fuel;
    test->hits = model->hits != NULL ? g_bytes_ref(model->hits) : NULL;
    if (model->status == STATUS_PASSED)
        return test;
    test_set_message(test, model->message);
    g_free(test->expected);
    g_free(test->actual);
    test->expected = g_strdup(model->expected);
    test->actual = g_strdup(model->actual);
    for (guint i = 0; i < model->frames->len; i++) {
        const Place *frame = &g_array_index(model->frames, Place, i);

        test_add_frame(test, frame->file, frame->line, frame->column);
    }
    return test;
}

void test_swap_result(Test *test, Test *newer)
{
    Test older = *test;

    older.file = newer->file;
    newer->file = test->file;
    *test = *newer;
    *newer = older;
}

void test_set_message(Test *test, const char *message)
{
    g_free(test->message);
    test->message = g_strdup(message);
}

void test_add_frame(Test *test, const char *file, guint line, guint column)
{
    Place place = {g_strdup(file), line, column};

    g_array_append_val(test->frames, place);
}

gboolean test_file_is_unloaded(const TestFile *file)
{
    return file->tests->len == 1 && test_file_find(file, "") != NULL;
}

char *test_title(const Test *test)
{
    if (*test->name != '\0')
        return g_strdup(test->name);
    return g_strdup_printf("%s %s", test_file_is_unloaded(test->file) ? "loading" : "finishing",
                           test->file->path);
}

void test_advise(Test *test, const char *advice)
{
    g_autofree char *message = g_strconcat(test->message, advice, NULL);

    test_set_message(test, message);
}

gboolean test_files_are_entangled(const GPtrArray *files, guint project)
{
    EACH (const TestFile, file, files) {
        if (file->project != project)
            continue;
        if (file->order == ORDER_SUITE)
            return TRUE;
        EACH (const Test, test, file->tests)
            if (test->flags & TEST_TAINTED)
                return TRUE;
    }
    return FALSE;
}

gboolean test_reaches(const Test *test, guint32 probe)
{
    return hits_has(test->hits, probe) || hits_has(test->file->loaded, probe);
}

static GVariant *hits_to_variant(Hits *hits)
{
    gsize size = 0;
    const void *data = hits != NULL ? g_bytes_get_data(hits, &size) : NULL;

    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

/* A copy, because the words of a set must be aligned. */
static Hits *hits_from_variant(GVariant *variant)
{
    return g_bytes_new(g_variant_get_data(variant), g_variant_get_size(variant));
}

static void add_test(GVariantBuilder *tests, const Test *test)
{
    g_auto(GVariantBuilder) frames = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayuu)"));

    for (guint i = 0; i < test->frames->len; i++) {
        const Place *frame = &g_array_index(test->frames, Place, i);

        g_variant_builder_add(&frames, "(^ayuu)", frame->file, frame->line, frame->column);
    }
    g_variant_builder_add(tests, "(syudu@ay^ay^ay^aya(ayuu))", test->name, test->status,
                          test->flags, test->ms, test->fuel, hits_to_variant(test->hits),
                          test->message, test->expected, test->actual, &frames);
}

GVariant *ledger_to_variant(const Ledger *ledger)
{
    g_auto(GVariantBuilder) files =
        G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayutbbyaya(syuduayayayaya(ayuu)))"));
    g_auto(GVariantBuilder) reads = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayt)"));
    GHashTableIter iter;
    gpointer path;
    gpointer stamp;

    EACH (TestFile, file, ledger->files) {
        g_auto(GVariantBuilder) tests =
            G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(syuduayayayaya(ayuu))"));

        EACH (Test, test, file->tests)
            add_test(&tests, test);
        g_variant_builder_add(&files, "(^ayutbby@ay@*)", file->path, file->project, file->hash,
                              file->support, file->typed, file->order,
                              hits_to_variant(file->loaded), g_variant_builder_end(&tests));
    }
    g_hash_table_iter_init(&iter, ledger->reads);
    while (g_hash_table_iter_next(&iter, &path, &stamp))
        g_variant_builder_add(&reads, "(^ayt)", path, (guint64)GPOINTER_TO_SIZE(stamp));
    return g_variant_new("(@*@*)", g_variant_builder_end(&files), g_variant_builder_end(&reads));
}

static void read_test(TestFile *file, GVariant *variant)
{
    Test *test = test_file_add(file, "");
    g_autoptr(GVariant) hits = NULL;
    g_autoptr(GVariantIter) frames = NULL;
    guchar status;
    Place frame;

    g_free(test->name);
    g_free(test->message);
    g_free(test->expected);
    g_free(test->actual);
    g_variant_get(variant, "(syudu@ay^ay^ay^aya(ayuu))", &test->name, &status, &test->flags,
                  &test->ms, &test->fuel, &hits, &test->message, &test->expected, &test->actual,
                  &frames);
    test->status = status;
    test->hits = hits_from_variant(hits);
    while (g_variant_iter_next(frames, "(^ayuu)", &frame.file, &frame.line, &frame.column))
        g_array_append_val(test->frames, frame);
}

static void read_file(Ledger *ledger, GVariant *variant)
{
    g_autofree char *path = NULL;
    g_autoptr(GVariant) loaded = NULL;
    g_autoptr(GVariant) tests = NULL;
    TestFile read;
    guchar order;

    g_variant_get(variant, "(^ayutbby@ay@*)", &path, &read.project, &read.hash, &read.support,
                  &read.typed, &order, &loaded, &tests);

    TestFile *file = ledger_add(ledger, read.project, path);

    file->hash = read.hash;
    file->support = read.support;
    file->typed = read.typed;
    file->order = order;
    file->loaded = hits_from_variant(loaded);
    for (gsize i = 0; i < g_variant_n_children(tests); i++) {
        g_autoptr(GVariant) test = g_variant_get_child_value(tests, i);

        read_test(file, test);
    }
}

Ledger *ledger_from_variant(GVariant *variant)
{
    Ledger *ledger = ledger_new();
    g_autoptr(GVariant) files = NULL;
    g_autoptr(GVariantIter) reads = NULL;
    char *path;
    Hash stamp;

    g_variant_get(variant, "(@*a(ayt))", &files, &reads);
    for (gsize i = 0; i < g_variant_n_children(files); i++) {
        g_autoptr(GVariant) file = g_variant_get_child_value(files, i);

        read_file(ledger, file);
    }
    while (g_variant_iter_next(reads, "(^ayt)", &path, &stamp))
        g_hash_table_insert(ledger->reads, path, HASH_KEY(stamp));
    return ledger;
}
