#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

enum { BUSY_TIMEOUT_MS = 2000, MAX_COLUMNS = 8, PRIMARY_CODE = 0xff };

struct Database {
    sqlite3 *handle;
    GHashTable *statements; /* by the address of their text */
};

GQuark database_error_quark(void)
{
    return g_quark_from_static_string("darn-database-error");
}

static gboolean check(Database *database, int status, GError **error)
{
    if (status == SQLITE_OK || status == SQLITE_DONE)
        return TRUE;
    g_set_error_literal(error, DATABASE_ERROR, status & PRIMARY_CODE,
                        sqlite3_errmsg(database->handle));
    return FALSE;
}

/* SQLite would let the umask choose the mode. Its journals copy this file's. No descriptor is
 * opened, because closing one drops the process's locks on the file. */
static gboolean create_private(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_mkdir_with_parents(folder, 0700) == 0 &&
        (mknod(path, S_IFREG | 0600, 0) == 0 || errno == EEXIST))
        return TRUE;
    g_set_error_literal(error, DATABASE_ERROR, SQLITE_CANTOPEN, g_strerror(errno));
    return FALSE;
}

static void finalize(gpointer statement)
{
    sqlite3_finalize(statement);
}

Database *database_open(const char *path, GError **error)
{
    g_autoptr(Database) database = g_new0(Database, 1);

    database->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    if (path && !create_private(path, error))
        return NULL;
    if (!check(database, sqlite3_open(path ? path : ":memory:", &database->handle), error))
        return NULL;
    sqlite3_busy_timeout(database->handle, BUSY_TIMEOUT_MS);
    return g_steal_pointer(&database);
}

void database_close(Database *database)
{
    g_hash_table_unref(database->statements);
    sqlite3_close(database->handle);
    g_free(database);
}

gboolean database_script(Database *database, const char *sql, GError **error)
{
    return check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL), error);
}

Cell cell_number(gint64 number)
{
    return (Cell){.number = number};
}

/* Both GLib and SQLite have NULL stand for no bytes. */
static Cell cell_blob(const void *bytes, gsize size)
{
    return (Cell){.bytes = bytes ? bytes : "", .size = size};
}

Cell cell_string(const char *string)
{
    return cell_blob(string, strlen(string));
}

Cell cell_bytes(GBytes *bytes)
{
    return cell_blob(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static int bind(sqlite3_stmt *statement, const Cell *cells)
{
    int status = SQLITE_OK;

    for (int i = 0; cells && status == SQLITE_OK && i < sqlite3_bind_parameter_count(statement);
         i++)
        status = cells[i].bytes ? sqlite3_bind_blob64(statement, i + 1, cells[i].bytes,
                                                      cells[i].size, SQLITE_STATIC)
                                : sqlite3_bind_int64(statement, i + 1, cells[i].number);
    return status;
}

static void read_row(sqlite3_stmt *statement, RowReader read, gpointer data)
{
    Cell row[MAX_COLUMNS] = {0};

    for (int i = 0; i < MIN(sqlite3_column_count(statement), MAX_COLUMNS); i++) {
        if (sqlite3_column_type(statement, i) == SQLITE_INTEGER) {
            row[i] = cell_number(sqlite3_column_int64(statement, i));
        } else {
            const void *bytes = sqlite3_column_blob(statement, i);

            row[i] = cell_blob(bytes, sqlite3_column_bytes(statement, i));
        }
    }
    read(row, data);
}

gboolean database_query(Database *database, const char *sql, const Cell *parameters, RowReader read,
                        gpointer data, GError **error)
{
    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, sql);

    if (!statement) {
        if (!check(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL),
                   error))
            return FALSE;
        g_hash_table_insert(database->statements, (gpointer)sql, statement);
    }

    int status = bind(statement, parameters);

    if (status == SQLITE_OK)
        while ((status = sqlite3_step(statement)) == SQLITE_ROW)
            if (read)
                read_row(statement, read, data);

    const gboolean ok = check(database, status, error);

    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return ok;
}

gboolean database_run(Database *database, const char *sql, const Cell *parameters, GError **error)
{
    return database_query(database, sql, parameters, NULL, NULL, error);
}

static void read_number(const Cell *row, gpointer number)
{
    *(gint64 *)number = row[0].number;
}

gboolean database_number(Database *database, const char *sql, gint64 *number, GError **error)
{
    *number = 0;
    return database_query(database, sql, NULL, read_number, number, error);
}

static gboolean in_transaction(const Database *database)
{
    return !sqlite3_get_autocommit(database->handle);
}

gboolean database_begin(Database *database, GError **error)
{
    return in_transaction(database) || database_run(database, "BEGIN IMMEDIATE", NULL, error);
}

gboolean database_end(Database *database, gboolean ok, GError **error)
{
    if (ok && in_transaction(database))
        ok = database_run(database, "COMMIT", NULL, error);
    if (in_transaction(database))
        database_run(database, "ROLLBACK", NULL, NULL);
    return ok;
}
