#include "model/glob.h"

#include "model/error.h"

/* A glob on its way to a regular expression. */
typedef struct {
    const char *start, *next;
    guint braces; /* open */
    GString *regex;
} Translation;

static gboolean take(Translation *t, char expected)
{
    if (*t->next != expected)
        return FALSE;
    t->next++;
    return TRUE;
}

static void translate_literal(Translation *t)
{
    if (t->next[0] == '\\' && t->next[1])
        t->next++;
    g_string_append_printf(t->regex, "\\x{%x}", g_utf8_get_char(t->next));
    t->next = g_utf8_next_char(t->next);
}

static void translate_stars(Translation *t)
{
    const char *first = t->next;
    t->next += strspn(first, "*");

    gboolean starts_name = first == t->start || strchr(t->braces ? "/{," : "/", first[-1]);
    gboolean ends_pattern = !*t->next || (t->braces && strchr(",}", *t->next));
    gboolean deep = starts_name && t->next - first > 1;
    if (deep && take(t, '/'))
        g_string_append(t->regex, "(?:[^/]+/)*");
    else
        g_string_append(t->regex, deep && ends_pattern ? ".*" : "[^/]*");
}

/* FALSE if the class never closes. */
static gboolean translate_class(Translation *t)
{
    g_string_append(t->regex, take(t, '!') || take(t, '^') ? "(?!/)[^" : "(?!/)[");
    do {
        if (!*t->next)
            return FALSE;
        translate_literal(t);
        if (t->next[0] == '-' && t->next[1] && t->next[1] != ']') {
            g_string_append_c(t->regex, *t->next++);
            translate_literal(t);
        }
    } while (!take(t, ']'));
    g_string_append_c(t->regex, ']');
    return TRUE;
}

/* NULL, or what is wrong with the glob. */
static const char *translate(Translation *t)
{
    while (*t->next) {
        if (*t->next == '*') {
            translate_stars(t);
        } else if (take(t, '?')) {
            g_string_append(t->regex, "[^/]");
        } else if (take(t, '[')) {
            if (!translate_class(t))
                return "has a `[` without its `]`; write `\\[` for the character itself";
        } else if (take(t, '{')) {
            t->braces++;
            g_string_append(t->regex, "(?:");
        } else if (t->braces && take(t, ',')) {
            g_string_append_c(t->regex, '|');
        } else if (t->braces && take(t, '}')) {
            t->braces--;
            g_string_append_c(t->regex, ')');
        } else {
            translate_literal(t);
        }
    }
    return t->braces ? "has a `{` without its `}`; write `\\{` for the character itself" : NULL;
}

static GRegex *compile(const char *pattern, GError **error)
{
    g_autofree char *glob =
        g_utf8_make_valid(pattern + (g_str_has_prefix(pattern, "./") ? 2 : 0), -1);
    if (g_str_has_suffix(glob, "/"))
        glob[strlen(glob) - 1] = '\0';

    g_autoptr(GString) source = g_string_new("\\A");
    const char *fault = translate(&(Translation){.start = glob, .next = glob, .regex = source});
    g_string_append(source, "\\z");

    GRegex *regex = fault ? NULL : g_regex_new(source->str, G_REGEX_DOTALL, 0, NULL);
    if (!regex)
        fail(error, DARN_ERROR_INVALID, "the glob `%.80s` %s", pattern,
             fault ? fault : "has a range that runs backwards, or is too complex");
    return regex;
}

gboolean glob_check(const char *pattern, GError **error)
{
    g_autoptr(GRegex) regex = compile(pattern, error);
    return regex != NULL;
}

/* Patterns are few and paths many, so each pattern is compiled once and kept. */
static const GRegex *compiled(const char *pattern)
{
    static GMutex lock;
    static GHashTable *kept;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    gpointer regex;

    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_lookup_extended(kept, pattern, NULL, &regex))
        g_hash_table_insert(kept, g_strdup(pattern), regex = compile(pattern, NULL));
    return regex;
}

gboolean glob_match(const char *pattern, const char *path)
{
    const GRegex *regex = compiled(pattern);
    g_autofree char *text = g_utf8_make_valid(path, -1);
    return regex && g_regex_match(regex, text, 0, NULL);
}

gboolean glob_match_any(const char *const *patterns, const char *path)
{
    while (*patterns != NULL && !glob_match(*patterns, path))
        patterns++;
    return *patterns != NULL;
}
