#include "workspace/history.h"

#include "store/texts.h"
#include "workspace/committed.h"

/* A commit from which more files differ tells nothing about a failure. */
enum { MOST_CHANGED = 20 };

struct History {
    gboolean restored;
    Version *green; /* only its instrumented sources; NULL if there is none */
    Version *noted; /* the whole version that `green` was last brought in step with */
};

typedef struct {
    History *history;
    const Lab *lab;
    GHashTable *texts;
} Visit;

History *history_new(void)
{
    return g_new0(History, 1);
}

void history_free(History *history)
{
    g_clear_pointer(&history->green, version_unref);
    g_clear_pointer(&history->noted, version_unref);
    g_free(history);
}

static void restore(History *history, const Lab *lab)
{
    /* A rehearsal's green versions are the workspace's own pipeline's. */
    if (history->restored && !lab->rehearses)
        return;

    g_autoptr(GBytes) bytes = cache_get(lab->cache, SHELF_VERSIONS, lab_key(lab, "green"));

    g_clear_pointer(&history->green, version_unref);
    history->green = bytes != NULL ? version_deserialize(bytes) : NULL;
    history->restored = TRUE;
}

static void keep_source(const File *before, const File *after, gpointer data)
{
    const Visit *visit = data;
    const Unit *unit = after != NULL ? codebase_find(visit->lab->codebase, after->path) : NULL;

    if (before != NULL)
        texts_retire(visit->lab->cache, lab_inputs_key(visit->lab), before);
    if (unit != NULL && unit->bases != NULL) {
        version_set(&visit->history->green, after);
        texts_keep(visit->lab->cache, lab_inputs_key(visit->lab), after, unit->source->bytes);
    } else if (before != NULL) {
        version_remove(&visit->history->green, before->path);
    }
}

void history_note_green(History *history, const Lab *lab)
{
    Version *version = scene_version(codebase_plain_scene(lab->codebase));
    Visit visit = {history, lab, NULL};

    if (history->noted == NULL) {
        g_clear_pointer(&history->green, version_unref);
        history->green = version_new();
        history->restored = TRUE;
    }
    version_diff(history->noted, version, keep_source, &visit);
    g_clear_pointer(&history->noted, version_unref);
    history->noted = version_ref(version);

    g_autoptr(GBytes) bytes = version_serialize(history->green);

    cache_put(lab->cache, SHELF_VERSIONS, lab_key(lab, "green"), bytes);
}

static void fetch_if_changed(const File *before G_GNUC_UNUSED, const File *green, gpointer data)
{
    const Visit *visit = data;
    const Unit *unit = codebase_find(visit->lab->codebase, green->path);

    if (unit == NULL || unit->source->hash == green->hash)
        return;

    GBytes *text = texts_find(visit->lab->cache, lab_inputs_key(visit->lab), green);

    if (text != NULL)
        g_hash_table_insert(visit->texts, g_strdup(green->path), text);
}

static gboolean is_instrumented(const Codebase *codebase, const char *path)
{
    const Unit *unit = codebase_find(codebase, path);

    return unit != NULL && unit->bases != NULL;
}

static void add_committed(const char *path, GBytes *text, gpointer texts)
{
    if (text != NULL)
        g_hash_table_insert(texts, g_strdup(path), g_bytes_ref(text));
}

GHashTable *history_green_texts(History *history, const Lab *lab, const Cancel *cancel,
                                gboolean *committed)
{
    Visit visit = {
        history, lab,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref)};

    restore(history, lab);
    if (history->green != NULL)
        version_diff(NULL, history->green, fetch_if_changed, &visit);
    /* If only the tests have changed since, what they object to is older than that. */
    *committed = g_hash_table_size(visit.texts) == 0;
    if (*committed)
        committed_visit(
            &(Committed){lab->root, lab->codebase, "HEAD", cancel, is_instrumented, MOST_CHANGED},
            add_committed, visit.texts, NULL);
    return visit.texts;
}

static void count_file(const File *before G_GNUC_UNUSED, const File *after G_GNUC_UNUSED,
                       gpointer count)
{
    ++*(guint *)count;
}

gboolean history_is_one_file_off(const History *history, const Lab *lab)
{
    guint count = 0;

    if (history->noted != NULL)
        version_diff(history->noted, scene_version(codebase_plain_scene(lab->codebase)), count_file,
                     &count);
    return count == 1;
}
