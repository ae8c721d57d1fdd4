#include "model/conf.h"

#include "model/error.h"

#include <errno.h>
#include <sys/stat.h>

#define MAX_SIZE (1 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0" /* as text copied from a web page has */
#define SPECIAL ";#\\"

typedef struct {
    ConfVisitor visit;
    gpointer data;
    const char *section; /* NULL before the first */
    guint line;
    GHashTable *lines; /* "section\nkey" to the line that set it */
} Reader;

static char *cut_comment(char *text)
{
    for (char *c = text; *c; c++) {
        if (*c == '#' && (c == text || g_ascii_isspace(c[-1]))) {
            *c = '\0';
            break;
        }
    }
    return g_strchomp(text);
}

static gboolean read_section(Reader *reader, char *line, GError **error)
{
    /* A section may name a folder, and a folder's name may look like a comment. */
    if (!g_str_has_suffix(line, "]") && !g_str_has_suffix(cut_comment(line), "]"))
        return fail(error, DARN_ERROR_INVALID, "a section's line must end with `]`");
    line[strlen(line) - 1] = '\0';
    reader->section = g_strstrip(line + 1);
    return reader->visit(reader->section, NULL, NULL, reader->data, error);
}

static gboolean read_entry(Reader *reader, char *line, GError **error)
{
    char *equals = strchr(line, '=');
    if (!equals || equals == line)
        return fail(error, DARN_ERROR_INVALID,
                    "expected `key = value`, `[section]` or `# comment`");
    *equals = '\0';
    const char *key = g_strchomp(line);
    if (!reader->section)
        return fail(error, DARN_ERROR_INVALID, "`%.80s` needs a `[section]` line above it", key);

    char *id = g_strconcat(reader->section, "\n", key, NULL);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(reader->lines, id));
    g_hash_table_insert(reader->lines, id, GUINT_TO_POINTER(reader->line));
    if (earlier)
        return fail(error, DARN_ERROR_INVALID,
                    "`%s` is already set on line %u; keep one of the two", key, earlier);
    return reader->visit(reader->section, key, g_strchug(equals + 1), reader->data, error);
}

static gboolean read_line(Reader *reader, char *line, GError **error)
{
    if (*line == '\0' || *line == '#')
        return TRUE;
    return *line == '[' ? read_section(reader, line, error) : read_entry(reader, line, error);
}

static gboolean load(const char *path, char **text, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR ||
               fail(error, DARN_ERROR_INVALID, "%s", g_strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_SIZE)
        return fail(error, DARN_ERROR_INVALID, "must be a regular file of at most 1 MiB");

    gsize size;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, text, &size, &cause))
        return fail(error, DARN_ERROR_INVALID, "%s", cause->message);
    if (strlen(*text) != size)
        return fail(error, DARN_ERROR_INVALID, "holds NUL bytes; save it as UTF-8");
    return TRUE;
}

gboolean conf_read(const char *path, const char *name, ConfVisitor visit, gpointer data,
                   GError **error)
{
    g_autofree char *text = NULL;
    if (!load(path, &text, error)) {
        g_prefix_error(error, "%s: ", name);
        return FALSE;
    }

    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.visit = visit, .data = data, .lines = lines};
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\r\n", "\n", 0);
    g_string_replace(plain, "\r", "\n", 0);
    g_string_replace(plain, NO_BREAK_SPACE, " ", 0);

    char *rest = plain->str;
    if (g_str_has_prefix(rest, BYTE_ORDER_MARK))
        rest += strlen(BYTE_ORDER_MARK);
    while (rest) {
        reader.line++;
        if (!read_line(&reader, g_strstrip(strsep(&rest, "\n")), error)) {
            g_prefix_error(error, "%s:%u: ", name, reader.line);
            return FALSE;
        }
    }
    return TRUE;
}

char *conf_strip_comment(const char *value)
{
    return cut_comment(g_strdup(value));
}

GStrv conf_split(const char *value)
{
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    while (*value) {
        const char *end = value;
        while (*end && *end != ';')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        g_autofree char *item = g_strstrip(g_strndup(value, end - value));
        if (*item)
            g_strv_builder_add(items, item);
        value = *end ? end + 1 : end;
    }
    return g_strv_builder_end(items);
}

char *conf_escape(const char *item)
{
    GString *escaped = g_string_new(NULL);
    for (; *item; item++) {
        if (strchr(SPECIAL, *item))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *item);
    }
    return g_string_free(escaped, FALSE);
}

void conf_unescape(char *item)
{
    for (const char *from = item; *from; from++) {
        if (from[0] == '\\' && from[1] && strchr(SPECIAL, from[1]))
            from++;
        *item++ = *from;
    }
    *item = '\0';
}
