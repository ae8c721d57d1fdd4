#include "store/shelves.h"

#include "store/database.h"

#include <sqlite3.h>
#include <unistd.h>

#define FORMAT 1
enum { PUTS_BETWEEN_CUTS = 100, PAGE_BYTES = 4096, MEMORY_BYTES = 64 << 20 };

/* Nothing is synced, so no commit keeps a read waiting for the disk. A power cut may then tear a
 * value, which its checksum shows. */
static const char SETTINGS[] = "PRAGMA page_size = 4096;"
                               "PRAGMA synchronous = OFF;"
                               "PRAGMA auto_vacuum = FULL;"
                               "PRAGMA journal_mode = WAL;"
                               "PRAGMA journal_size_limit = 4194304;"
                               "PRAGMA secure_delete = OFF;"
                               "PRAGMA foreign_keys = ON;";

/* Values lie apart from their entries, so that marking one as used does not rewrite it. Setting the
 * format is a write, which shows at once whether the file is read-only. */
static const char SCHEMA[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, shelf INTEGER, key INTEGER,"
    "  used INTEGER, UNIQUE (shelf, key));"
    "CREATE INDEX IF NOT EXISTS entries_by_use ON entries (used);"
    "CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY REFERENCES entries"
    "  ON DELETE CASCADE, checksum INTEGER, value BLOB);"
    "PRAGMA user_version = " G_STRINGIFY(FORMAT) "; COMMIT;";

struct Shelves {
    Database *database;
    char *path; /* NULL once in memory */
    guint64 max_bytes;
    gint64 clock; /* counts uses */
    GArray *used; /* of Use: reads since the last commit */
    guint puts;   /* since the past was last cut down */
};

typedef struct {
    gint64 id, clock;
} Use;

static gboolean connect_to(Shelves *shelves, GError **error)
{
    g_autoptr(Database) database = database_open(shelves->path, error);
    gint64 format;

    if (!database || !database_number(database, "PRAGMA user_version", &format, error))
        return FALSE;
    if (format != 0 && format != FORMAT) {
        g_set_error_literal(error, DATABASE_ERROR, SQLITE_NOTADB,
                            "another version of darn wrote it");
        return FALSE;
    }
    if (!database_script(database, SETTINGS, error) || !database_script(database, SCHEMA, error) ||
        !database_number(database, "SELECT max(used) FROM entries", &shelves->clock, error))
        return FALSE;
    shelves->database = g_steal_pointer(&database);
    return TRUE;
}

static gboolean replace_file(Shelves *shelves)
{
    static const char *const suffixes[] = {"-wal", "-shm", "-journal", ""};

    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(shelves->path, suffixes[i], NULL);

        unlink(path);
    }
    return connect_to(shelves, NULL);
}

static void recover(Shelves *shelves, const GError *cause)
{
    const gboolean damaged = cause->code == SQLITE_CORRUPT || cause->code == SQLITE_NOTADB ||
                             cause->code == SQLITE_ERROR || cause->code == SQLITE_CONSTRAINT;
    g_autoptr(GError) error = NULL;

    g_array_set_size(shelves->used, 0);
    if (shelves->database && cause->code == SQLITE_BUSY) {
        /* Another daemon shares the file. Losing one batch is the lesser harm. */
        database_end(shelves->database, FALSE, NULL);
        return;
    }
    g_clear_pointer(&shelves->database, database_close);
    if (shelves->path && damaged && replace_file(shelves)) {
        g_message("replaced the cache %s: %s", shelves->path, cause->message);
        return;
    }
    if (shelves->path)
        g_message("cannot use the cache %s: %s; keeping one in memory until the daemon restarts",
                  shelves->path, cause->message);
    g_clear_pointer(&shelves->path, g_free);
    shelves->max_bytes = MIN(shelves->max_bytes, MEMORY_BYTES);
    if (!connect_to(shelves, &error))
        g_error("cannot create a database in memory: %s", error->message);
}

Shelves *shelves_open(const char *folder, guint64 max_bytes)
{
    Shelves *shelves = g_new0(Shelves, 1);
    g_autoptr(GError) error = NULL;

    shelves->path = g_build_filename(folder, "cache.db", NULL);
    shelves->max_bytes = max_bytes;
    shelves->used = g_array_new(FALSE, FALSE, sizeof(Use));
    if (!connect_to(shelves, &error))
        recover(shelves, error);
    return shelves;
}

void shelves_close(Shelves *shelves)
{
    shelves_commit(shelves);
    database_close(shelves->database);
    g_array_unref(shelves->used);
    g_free(shelves->path);
    g_free(shelves);
}

static gint64 checksum(Slot slot, Cell value)
{
    return (gint64)hash_add_data(hash_add(slot.key, slot.shelf), value.bytes, value.size);
}

typedef struct {
    Shelves *shelves;
    Slot slot;
    GBytes *value;
} Lookup;

static void read_value(const Cell *row, gpointer data)
{
    Lookup *lookup = data;

    if (lookup->value || row[1].number != checksum(lookup->slot, row[2]))
        return;

    const Use use = {row[0].number, ++lookup->shelves->clock};

    g_array_append_val(lookup->shelves->used, use);
    lookup->value = g_bytes_new(row[2].bytes, row[2].size);
}

GBytes *shelves_get(Shelves *shelves, Slot slot)
{
    Lookup lookup = {shelves, slot, NULL};
    g_autoptr(GError) error = NULL;

    if (!database_query(shelves->database,
                        "SELECT id, checksum, value FROM entries JOIN contents USING (id)"
                        " WHERE shelf = ? AND key = ?",
                        CELLS(cell_number(slot.shelf), cell_number(slot.key)), read_value, &lookup,
                        &error))
        recover(shelves, error);
    return lookup.value;
}

static gboolean write_value(Shelves *shelves, Slot slot, GBytes *value, GError **error)
{
    Database *database = shelves->database;
    const Cell entry[] = {cell_number(slot.shelf), cell_number(slot.key),
                          cell_number(++shelves->clock)};

    if (!database_begin(database, error) ||
        !database_run(database, "DELETE FROM entries WHERE shelf = ? AND key = ?", entry, error))
        return FALSE;
    if (!value || g_bytes_get_size(value) > shelves->max_bytes / 4)
        return TRUE;
    return database_run(database, "INSERT INTO entries (shelf, key, used) VALUES (?, ?, ?)", entry,
                        error) &&
           database_run(database, "INSERT INTO contents VALUES (last_insert_rowid(), ?, ?)",
                        CELLS(cell_number(checksum(slot, cell_bytes(value))), cell_bytes(value)),
                        error);
}

void shelves_put(Shelves *shelves, Slot slot, GBytes *value)
{
    g_autoptr(GError) error = NULL;

    shelves->puts++;
    if (!write_value(shelves, slot, value, &error))
        recover(shelves, error);
}

static gboolean record_uses(Shelves *shelves, GError **error)
{
    for (guint i = 0; i < shelves->used->len; i++) {
        const Use *use = &g_array_index(shelves->used, Use, i);

        if (!database_begin(shelves->database, error) ||
            !database_run(shelves->database, "UPDATE entries SET used = max(used, ?) WHERE id = ?",
                          CELLS(cell_number(use->clock), cell_number(use->id)), error))
            return FALSE;
    }
    g_array_set_size(shelves->used, 0);
    return TRUE;
}

static gboolean cut_down_past(Shelves *shelves, GError **error)
{
    return database_begin(shelves->database, error) &&
           database_run(shelves->database,
                        "DELETE FROM entries WHERE id IN (SELECT id FROM entries WHERE shelf = ?"
                        " ORDER BY used DESC LIMIT -1 OFFSET ?)",
                        CELLS(cell_number(SHELF_PAST), cell_number(CACHE_MOST_PAST)), error);
}

static gboolean evict(Shelves *shelves, GError **error)
{
    Database *database = shelves->database;
    gint64 pages, free_pages, evicted = 1;

    if (shelves->puts >= PUTS_BETWEEN_CUTS) {
        shelves->puts = 0;
        if (!cut_down_past(shelves, error))
            return FALSE;
    }
    while (evicted > 0) {
        if (!database_number(database, "PRAGMA page_count", &pages, error) ||
            !database_number(database, "PRAGMA freelist_count", &free_pages, error))
            return FALSE;
        if ((guint64)(pages - free_pages) * PAGE_BYTES <= shelves->max_bytes)
            break;
        if (!database_begin(database, error) ||
            !database_number(database,
                             "DELETE FROM entries WHERE id ="
                             " (SELECT id FROM entries ORDER BY used LIMIT 1) RETURNING 1",
                             &evicted, error))
            return FALSE;
    }
    return TRUE;
}

void shelves_commit(Shelves *shelves)
{
    g_autoptr(GError) error = NULL;

    if (!database_end(shelves->database, record_uses(shelves, &error) && evict(shelves, &error),
                      &error))
        recover(shelves, error);
}
