#include "store/decisions.h"

#include "model/each.h"
#include "model/error.h"
#include "store/database.h"

#include <sqlite3.h>
#include <string.h>

#define FORMAT 1

/* EXTRA also syncs the folder once the rollback journal is gone, which is what makes a commit
 * last. Deleted rows are overwritten: they hold source code. */
static const char SETTINGS[] = "PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;";

static const char SCHEMA[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE IF NOT EXISTS watched (root BLOB PRIMARY KEY, paused INTEGER, env BLOB,"
    "  unstored BLOB);"
    "CREATE TABLE IF NOT EXISTS dismissed (root BLOB, fix BLOB, PRIMARY KEY (root, fix));"
    "CREATE TABLE IF NOT EXISTS journal (id INTEGER PRIMARY KEY, root BLOB, label BLOB,"
    "  patch BLOB);"
    "PRAGMA user_version = " G_STRINGIFY(FORMAT) "; COMMIT;";

/* A change that is in memory and not yet on disk. */
typedef struct {
    const char *sql;
    Cell parameters[4]; /* these own their bytes */
} Statement;

struct Decisions {
    char *path;
    GThreadPool *writer;

    GMutex disk_lock; /* taken before the other */
    Database *database;
    GPtrArray *writing; /* of Statement */

    GMutex lock;
    GTree *watched;        /* root to WatchedFolder */
    GHashTable *dismissed; /* root to a GPtrArray of ids */
    GPtrArray *queued;     /* of Statement */
};

static GStrv list_copy(GStrv list)
{
    return list ? g_strdupv(list) : g_new0(char *, 1);
}

/* Each string with its terminator, as in /proc/PID/environ. */
static GBytes *list_pack(GStrv list)
{
    GString *packed = g_string_new(NULL);

    for (; list && *list; list++)
        g_string_append_len(packed, *list, strlen(*list) + 1);
    return g_string_free_to_bytes(packed);
}

static GStrv list_unpack(Cell cell)
{
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();

    for (gsize at = 0; at < cell.size;) {
        g_autofree char *item = g_strndup((const char *)cell.bytes + at, cell.size - at);

        g_strv_builder_add(list, item);
        at += strlen(item) + 1;
    }
    return g_strv_builder_end(list);
}

static char *string_of(Cell cell)
{
    return g_strndup(cell.bytes ? cell.bytes : "", cell.size);
}

static WatchedFolder *folder_copy(const WatchedFolder *folder)
{
    const WatchedFolder copy = {g_strdup(folder->root), folder->paused, list_copy(folder->env),
                                list_copy(folder->unstored)};

    return g_memdup2(&copy, sizeof copy);
}

static void folder_free(gpointer data)
{
    WatchedFolder *folder = data;

    g_free(folder->root);
    g_strfreev(folder->env);
    g_strfreev(folder->unstored);
    g_free(folder);
}

static void statement_free(gpointer data)
{
    Statement *statement = data;

    for (gsize i = 0; i < G_N_ELEMENTS(statement->parameters); i++)
        g_free((gpointer)statement->parameters[i].bytes);
    g_free(statement);
}

/* Call it with the lock held, so that the disk sees changes in the order that memory did. */
static void write_behind(Decisions *decisions, Statement statement)
{
    for (gsize i = 0; i < G_N_ELEMENTS(statement.parameters); i++) {
        Cell *cell = &statement.parameters[i];

        if (cell->bytes)
            cell->bytes = memcpy(g_malloc(cell->size + 1), cell->bytes, cell->size);
    }
    g_ptr_array_add(decisions->queued, g_memdup2(&statement, sizeof statement));
    g_thread_pool_push(decisions->writer, decisions, NULL);
}

/* Turns SQLite's error, if any, into the user's. */
static gboolean explain(const Decisions *decisions, const GError *cause, GError **error)
{
    if (!cause)
        return TRUE;
    if (cause->code == SQLITE_CORRUPT || cause->code == SQLITE_NOTADB)
        return fail(error, DARN_ERROR_FAILED,
                    "%s is damaged (%s); restore it, or move it away and watch your folders again",
                    decisions->path, cause->message);
    return fail(error, DARN_ERROR_FAILED,
                "cannot use %s: %s; check its folder's permissions and free space, or set "
                "XDG_STATE_HOME",
                decisions->path, cause->message);
}

gboolean decisions_flush(Decisions *decisions, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->disk_lock);
    g_autoptr(GError) cause = NULL;
    Database *database = decisions->database;
    gboolean ok = TRUE;

    g_mutex_lock(&decisions->lock);
    g_ptr_array_extend_and_steal(decisions->writing, decisions->queued);
    decisions->queued = g_ptr_array_new();
    g_mutex_unlock(&decisions->lock);

    EACH (Statement, statement, decisions->writing)
        ok = ok && database_begin(database, &cause) &&
             database_run(database, statement->sql, statement->parameters, &cause);
    if (database_end(database, ok, &cause))
        g_ptr_array_set_size(decisions->writing, 0);
    return explain(decisions, cause, error);
}

static void flush_or_log(gpointer decisions, gpointer data G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;

    if (!decisions_flush(decisions, &error))
        g_message("%s", error->message);
}

static gboolean remember_dismissal(Decisions *decisions, const char *root, const char *fix_id)
{
    GPtrArray *ids = g_hash_table_lookup(decisions->dismissed, root);

    if (!ids) {
        ids = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        g_hash_table_insert(decisions->dismissed, g_strdup(root), ids);
    }
    if (g_ptr_array_find_with_equal_func(ids, fix_id, g_str_equal, NULL))
        return FALSE;
    g_ptr_array_add(ids, g_strdup(fix_id));
    return TRUE;
}

static void read_watched(const Cell *row, gpointer watched)
{
    const WatchedFolder folder = {string_of(row[0]), row[1].number != 0, list_unpack(row[2]),
                                  list_unpack(row[3])};

    g_tree_replace(watched, folder.root, g_memdup2(&folder, sizeof folder));
}

static void read_dismissed(const Cell *row, gpointer decisions)
{
    g_autofree char *root = string_of(row[0]), *fix_id = string_of(row[1]);

    remember_dismissal(decisions, root, fix_id);
}

static gboolean load(Decisions *decisions, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Database *database = decisions->database = database_open(decisions->path, &cause);
    gint64 format;

    if (!database || !database_number(database, "PRAGMA user_version", &format, &cause))
        return explain(decisions, cause, error);
    if (format > FORMAT)
        return fail(error, DARN_ERROR_INVALID,
                    "a newer darn wrote %s (format %d, and this one reads %d); upgrade darn, or "
                    "move the file away to start afresh",
                    decisions->path, (int)format, FORMAT);
    if (database_script(database, SETTINGS, &cause) &&
        (format == FORMAT || database_script(database, SCHEMA, &cause)) &&
        database_query(database, "SELECT root, paused, env, unstored FROM watched", NULL,
                       read_watched, decisions->watched, &cause))
        database_query(database, "SELECT root, fix FROM dismissed ORDER BY rowid", NULL,
                       read_dismissed, decisions, &cause);
    return explain(decisions, cause, error);
}

static int compare_roots(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

Decisions *decisions_open(const char *folder, GError **error)
{
    Decisions *decisions = g_new0(Decisions, 1);

    decisions->path = g_build_filename(folder, "decisions.db", NULL);
    decisions->writer = g_thread_pool_new(flush_or_log, NULL, 1, TRUE, NULL);
    decisions->writing = g_ptr_array_new_with_free_func(statement_free);
    decisions->queued = g_ptr_array_new();
    decisions->watched = g_tree_new_full(compare_roots, NULL, NULL, folder_free);
    decisions->dismissed =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_mutex_init(&decisions->disk_lock);
    g_mutex_init(&decisions->lock);
    if (!load(decisions, error))
        g_clear_pointer(&decisions, decisions_close);
    return decisions;
}

void decisions_close(Decisions *decisions)
{
    g_thread_pool_free(decisions->writer, FALSE, TRUE);
    if (decisions->writing->len > 0)
        flush_or_log(decisions, NULL);
    g_clear_pointer(&decisions->database, database_close);
    g_mutex_clear(&decisions->lock);
    g_mutex_clear(&decisions->disk_lock);
    g_hash_table_unref(decisions->dismissed);
    g_tree_unref(decisions->watched);
    g_ptr_array_unref(decisions->queued);
    g_ptr_array_unref(decisions->writing);
    g_free(decisions->path);
    g_free(decisions);
}

GPtrArray *decisions_watched(Decisions *decisions)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->lock);
    GPtrArray *folders = g_ptr_array_new_with_free_func(folder_free);

    for (GTreeNode *node = g_tree_node_first(decisions->watched); node;
         node = g_tree_node_next(node))
        g_ptr_array_add(folders, folder_copy(g_tree_node_value(node)));
    return folders;
}

void decisions_watch(Decisions *decisions, const WatchedFolder *folder)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->lock);
    g_autoptr(GBytes) env = list_pack(folder->env), unstored = list_pack(folder->unstored);
    WatchedFolder *copy = folder_copy(folder);

    g_tree_replace(decisions->watched, copy->root, copy);
    write_behind(decisions, (Statement){"REPLACE INTO watched VALUES (?, ?, ?, ?)",
                                        {cell_string(folder->root), cell_number(folder->paused),
                                         cell_bytes(env), cell_bytes(unstored)}});
}

void decisions_set_paused(Decisions *decisions, const char *root, gboolean paused)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->lock);
    WatchedFolder *folder = g_tree_lookup(decisions->watched, root);

    if (!folder)
        return;
    folder->paused = paused;
    write_behind(decisions, (Statement){"UPDATE watched SET paused = ? WHERE root = ?",
                                        {cell_number(paused), cell_string(root)}});
}

void decisions_unwatch(Decisions *decisions, const char *root)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->lock);

    if (g_tree_remove(decisions->watched, root))
        write_behind(decisions,
                     (Statement){"DELETE FROM watched WHERE root = ?", {cell_string(root)}});
}

void decisions_dismiss(Decisions *decisions, const char *root, const char *fix_id)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->lock);

    if (remember_dismissal(decisions, root, fix_id))
        write_behind(decisions, (Statement){"REPLACE INTO dismissed VALUES (?, ?)",
                                            {cell_string(root), cell_string(fix_id)}});
}

GStrv decisions_dismissed(Decisions *decisions, const char *root)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->lock);
    const GPtrArray *ids = g_hash_table_lookup(decisions->dismissed, root);

    return list_copy(ids ? (GStrv)ids->pdata : NULL);
}

gboolean decisions_journal_push(Decisions *decisions, const char *root, const char *label,
                                const Patch *patch, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->disk_lock);
    g_autoptr(GVariant) variant = g_variant_ref_sink(patch_to_variant(patch));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(variant);
    g_autoptr(GError) cause = NULL;
    Database *database = decisions->database;
    const gboolean ok =
        database_begin(database, &cause) &&
        database_run(database, "INSERT INTO journal (root, label, patch) VALUES (?, ?, ?)",
                     CELLS(cell_string(root), cell_string(label), cell_bytes(bytes)), &cause) &&
        database_run(database,
                     "DELETE FROM journal WHERE id IN (SELECT id FROM journal WHERE root = ?"
                     " ORDER BY id DESC LIMIT -1 OFFSET ?)",
                     CELLS(cell_string(root), cell_number(JOURNAL_DEPTH)), &cause);

    database_end(database, ok, &cause);
    return explain(decisions, cause, error);
}

typedef struct {
    char *label;
    Patch *patch;
} Entry;

static void read_entry(const Cell *row, gpointer data)
{
    g_autoptr(GBytes) bytes = g_bytes_new(row[1].bytes, row[1].size);
    g_autoptr(GVariant) variant =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PATCH_VARIANT), bytes, FALSE));

    *(Entry *)data = (Entry){string_of(row[0]), patch_from_variant(variant)};
}

Patch *decisions_journal_peek(Decisions *decisions, const char *root, char **label, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->disk_lock);
    g_autoptr(GError) cause = NULL;
    Entry entry = {0};

    database_query(decisions->database,
                   "SELECT label, patch FROM journal WHERE root = ? ORDER BY id DESC LIMIT 1",
                   CELLS(cell_string(root)), read_entry, &entry, &cause);
    if (!entry.patch && explain(decisions, cause, error))
        fail(error, DARN_ERROR_NOT_FOUND, "there is nothing to undo in %s", root);
    *label = entry.label;
    return entry.patch;
}

gboolean decisions_journal_pop(Decisions *decisions, const char *root, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&decisions->disk_lock);
    g_autoptr(GError) cause = NULL;

    database_run(decisions->database,
                 "DELETE FROM journal WHERE id = (SELECT max(id) FROM journal WHERE root = ?)",
                 CELLS(cell_string(root)), &cause);
    return explain(decisions, cause, error);
}
