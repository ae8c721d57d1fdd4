/* What the cache and the decisions both need of SQLite. One thread at a time for each database.
 *
 * Errors are in DATABASE_ERROR, with SQLite's primary result code and its message. */
#pragma once

#include <glib.h>

#define DATABASE_ERROR (database_error_quark())
GQuark database_error_quark(void);

typedef struct Database Database;

/* Opens or creates a file that only the user can read, and its folder. NULL opens one in memory. */
Database *database_open(const char *path, GError **error);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

/* Runs any number of statements that take no parameters. */
gboolean database_script(Database *database, const char *sql, GError **error);

/* A parameter, or a column of a result: `bytes` if that is not NULL, or else `number`. */
typedef struct {
    gint64 number;
    const void *bytes;
    gsize size;
} Cell;

Cell cell_number(gint64 number);
Cell cell_string(const char *string); /* a blob, since paths need not be UTF-8 */
Cell cell_bytes(GBytes *bytes);
#define CELLS(...) ((const Cell[]){__VA_ARGS__})

/* Runs one statement, with a cell for each of its parameters, and hands any rows to `read`; their
 * cells last until it returns. `sql` is a string literal, and is compiled only once. */
typedef void (*RowReader)(const Cell *row, gpointer data);
gboolean database_query(Database *database, const char *sql, const Cell *parameters, RowReader read,
                        gpointer data, GError **error);

gboolean database_run(Database *database, const char *sql, const Cell *parameters, GError **error);

/* For a query that yields one number. */
gboolean database_number(Database *database, const char *sql, gint64 *number, GError **error);

/* Begins a transaction for writing, unless one is open. */
gboolean database_begin(Database *database, GError **error);

/* Commits the open transaction, if any, when `ok`; otherwise or failing that, rolls it back.
 * Returns whether it is committed. */
gboolean database_end(Database *database, gboolean ok, GError **error);
