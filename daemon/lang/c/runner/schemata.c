#include "lang/c/runner/schemata.h"

#include <string.h>

#include "lang/c/hooks/marks.h"
#include "lang/c/runner/channel.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/snapshot.h"
#include "model/each.h"

/* A lens's expression is marked as a choice whose site is -1 - the lens. */
typedef struct {
    int site;
    guint number;
    gsize start, end;
} Choice;

typedef struct {
    char *path;
    char *given; /* as the daemon wrote it */
    Hash focus;  /* of the text with its lenses, before any cut */
    GString *text;
    GArray *choices;
    GPtrArray *by_line;            /* the index of the innermost Choice plus one, or 0 */
    GHashTable *invalid, *trimmed; /* by choice_key() */
} Switched;

typedef void WriteLens(GString *out, guint lens, const json_t *request);

static GHashTable *files;  /* by path */
static GHashTable *needed; /* by choice_key() */

static gpointer choice_key(gint64 site, gint64 number)
{
    return HASH_KEY(hash_add(site, number));
}

static void switched_free(gpointer data)
{
    Switched *file = data;

    g_free(file->path);
    g_free(file->given);
    g_string_free(file->text, TRUE);
    g_array_unref(file->choices);
    g_ptr_array_unref(file->by_line);
    g_hash_table_unref(file->invalid);
    g_hash_table_unref(file->trimmed);
    g_free(file);
}

static GHashTable *all_files(void)
{
    if (files == NULL)
        files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, switched_free);
    return files;
}

void schemata_refresh(const char *path)
{
    g_autofree char *text = NULL;

    g_hash_table_remove(all_files(), path);
    if (!g_file_get_contents(path, &text, NULL, NULL) || strstr(text, MARK_OPEN) == NULL ||
        strstr(text, "\n" MARK_FILE) == NULL)
        return;

    Switched *file = g_new(Switched, 1);

    *file = (Switched){g_strdup(path),
                       g_steal_pointer(&text),
                       0,
                       g_string_new(NULL),
                       g_array_new(FALSE, FALSE, sizeof(Choice)),
                       g_ptr_array_new(),
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(files, file->path, file);
}

/* A mark opens at the start of a line, and closes at the end of one. */
static void index_choices(Switched *file)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    const char *text = file->text->str;

    g_array_set_size(file->choices, 0);
    g_ptr_array_set_size(file->by_line, 1);
    for (const char *line = text; *line != '\0'; line += *line == '\n') {
        const char *end = strchrnul(line, '\n');
        char *after;

        if (g_str_has_prefix(line, MARK_OPEN)) {
            Choice choice = {.site = (int)g_ascii_strtoll(line + strlen(MARK_OPEN), &after, 10)};

            choice.number = (guint)g_ascii_strtoull(after, &after, 10);
            choice.start = choice.end = after + strlen("*/") - text;
            g_array_append_val(open, file->choices->len);
            g_array_append_val(file->choices, choice);
        }

        guint inner = open->len > 0 ? g_array_index(open, guint, open->len - 1) + 1 : 0;
        const char *close = end - MIN(end - line, (gssize)strlen(MARK_CLOSE));

        g_ptr_array_add(file->by_line, GUINT_TO_POINTER(inner));
        if (inner != 0 && g_str_has_prefix(close, MARK_CLOSE)) {
            g_array_index(file->choices, Choice, inner - 1).end = close - text;
            g_array_set_size(open, open->len - 1);
        }
        line = end;
    }
}

static void write_out(const Switched *file)
{
    snapshot_clear(file->path);
    g_file_set_contents_full(file->path, file->text->str, (gssize)file->text->len,
                             G_FILE_SET_CONTENTS_NONE, 0644, NULL);
    pages_refresh(file->path);
}

static gboolean is_among(gpointer key, gpointer value G_GNUC_UNUSED, gpointer set)
{
    return g_hash_table_contains(set, key);
}

static void fill(WriteLens *write_lens, const json_t *request)
{
    GHashTableIter iter;
    Switched *file;

    g_hash_table_iter_init(&iter, all_files());
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&file)) {
        g_autoptr(GString) text = g_string_new(NULL);
        char *copied = file->given;

        for (char *call; (call = strstr(copied, MARK_LENS)) != NULL; copied++) {
            g_string_append_len(text, copied, call - copied);
            write_lens(text, (guint)g_ascii_strtoull(call + strlen(MARK_LENS), &copied, 10),
                       request);
        }
        g_string_append(text, copied);
        if (file->focus == hash_data(text->str, text->len) &&
            g_hash_table_find(file->trimmed, is_among, needed) == NULL)
            continue;
        file->focus = hash_data(text->str, text->len);
        g_string_assign(file->text, text->str);
        g_hash_table_remove_all(file->invalid);
        g_hash_table_remove_all(file->trimmed);
        index_choices(file);
        write_out(file);
    }
}

static void write_convoy(GString *out, guint lens, const json_t *variants)
{
    size_t i;
    json_t *variant;

    g_string_append(out, "({int darn_n;darn_catch(darn_visit());"
                         "while((darn_n=darn_next())>=0)switch(darn_n){\n");
    json_array_foreach (variants, i, variant)
        if (json_object_get(variant, "lens") != NULL && member_number(variant, "lens") == lens)
            g_string_append_printf(
                out, MARK_OPEN "%d %zu*/case %zu:darn_tell(!!(%s\n));break;" MARK_CLOSE "\n",
                -1 - (int)lens, i, i, member_text(variant, "expression"));
    g_string_append(out, "}darn_value();})");
}

/* Adds the choice_key() of each choice that a variant makes. */
static void add_choices(GHashTable *keys, const json_t *variant, gint64 index)
{
    const json_t *sites = json_object_get(variant, "sites");

    if (json_object_get(variant, "lens") != NULL)
        g_hash_table_add(keys, choice_key(-1 - member_number(variant, "lens"), index));
    for (size_t i = 0; i + 1 < json_array_size(sites); i += 2)
        g_hash_table_add(keys, choice_key(json_integer_value(json_array_get(sites, i)),
                                          json_integer_value(json_array_get(sites, i + 1))));
}

void schemata_focus(const json_t *request)
{
    const json_t *variants = json_object_get(request, "variants");
    size_t i;
    json_t *trial;

    g_clear_pointer(&needed, g_hash_table_unref);
    needed = g_hash_table_new(NULL, NULL);
    json_array_foreach (json_object_get(request, "trials"), i, trial) {
        const json_t *listed = json_object_get(trial, "variants");

        for (size_t at = 0; at < json_array_size(listed != NULL ? listed : variants); at++) {
            gint64 index =
                listed != NULL ? json_integer_value(json_array_get(listed, at)) : (gint64)at;

            add_choices(needed, json_array_get(variants, index), index);
        }
    }
    fill(write_convoy, variants);
}

static void write_questions(GString *out, guint lens, const json_t *lenses)
{
    size_t i;
    json_t *expression;

    g_string_append(out, "({struct darn_asks{char c;}darn_asks;\n");
    json_array_foreach (json_object_get(json_array_get(lenses, lens), "expressions"), i, expression)
        g_string_append_printf(out, MARK_OPEN "%d %zu*/darn_asks=(%s\n);" MARK_CLOSE "\n",
                               -1 - (int)lens, i, json_string_value(expression));
    g_string_append(out, "0;})");
}

void schemata_question(const json_t *lenses)
{
    fill(write_questions, lenses);
}

static Choice *choice_at(const Diagnostic *diagnostic, Switched **file)
{
    *file = g_hash_table_lookup(all_files(), diagnostic->path);

    guint found = *file != NULL ? GPOINTER_TO_UINT(each_at((*file)->by_line, diagnostic->line)) : 0;

    return found != 0 ? &g_array_index((*file)->choices, Choice, found - 1) : NULL;
}

gboolean schemata_find_question(const Diagnostic *diagnostic, guint *lens, guint *expression)
{
    Switched *file;
    const Choice *choice = choice_at(diagnostic, &file);

    if (choice == NULL || choice->site >= 0)
        return FALSE;
    *lens = -1 - choice->site;
    *expression = choice->number;
    return TRUE;
}

static void blank(Switched *file, const Choice *choice)
{
    for (char *at = file->text->str + choice->start; at < file->text->str + choice->end; at++)
        *at = *at == '\n' ? '\n' : ' ';
}

static void cut(Switched *file, const Choice *choice)
{
    g_hash_table_add(file->invalid, choice_key(choice->site, choice->number));
    blank(file, choice);
}

gboolean schemata_trim(void)
{
    gboolean any = FALSE;
    GHashTableIter iter;
    Switched *file;

    g_hash_table_iter_init(&iter, all_files());
    while (needed != NULL && g_hash_table_iter_next(&iter, NULL, (gpointer *)&file)) {
        guint before = g_hash_table_size(file->trimmed);

        for (guint i = 0; i < file->choices->len; i++) {
            const Choice *choice = &g_array_index(file->choices, Choice, i);
            gpointer key = choice_key(choice->site, choice->number);

            if (!g_hash_table_contains(needed, key) && g_hash_table_add(file->trimmed, key))
                blank(file, choice);
        }
        if (g_hash_table_size(file->trimmed) > before)
            write_out(file);
        any |= g_hash_table_size(file->trimmed) > before;
    }
    return any;
}

/* GCC names an undeclared identifier once for each function, however many choices use it. */
static void cut_users(Switched *file, const Choice *culprit, const char *message)
{
    const char *end = *message == '\'' ? strstr(message, "' undeclared") : NULL;
    g_autofree char *pattern =
        end != NULL ? g_strdup_printf("(?<![\\w.>])%.*s\\b", (int)(end - message - 1), message + 1)
                    : NULL;
    g_autoptr(GRegex) use = pattern != NULL ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;

    for (guint i = 0; use != NULL && i < file->choices->len; i++) {
        const Choice *other = &g_array_index(file->choices, Choice, i);

        if (other->site == culprit->site &&
            g_regex_match_full(use, file->text->str + other->start,
                               (gssize)(other->end - other->start), 0, 0, NULL, NULL))
            cut(file, other);
    }
}

gboolean schemata_mend(const GPtrArray *diagnostics, gboolean failed)
{
    g_autoptr(GHashTable) usual = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cut_files = g_hash_table_new(NULL, NULL);
    Switched *file;

    EACH (const Diagnostic, diagnostic, diagnostics)
        if (choice_at(diagnostic, &file) == NULL)
            g_hash_table_add(usual, diagnostic->message);
    EACH (const Diagnostic, diagnostic, diagnostics) {
        const Choice *choice = choice_at(diagnostic, &file);

        if (choice == NULL ||
            (!diagnostic->is_error && g_hash_table_contains(usual, diagnostic->message)))
            continue;
        g_hash_table_add(file->invalid, choice_key(choice->site, choice->number));
        if (failed) {
            cut(file, choice);
            cut_users(file, choice, diagnostic->message);
            g_hash_table_add(cut_files, file);
        }
    }

    GHashTableIter iter;

    g_hash_table_iter_init(&iter, cut_files);
    while (g_hash_table_iter_next(&iter, (gpointer *)&file, NULL))
        write_out(file);
    return g_hash_table_size(cut_files) > 0;
}

gboolean schemata_is_invalid(const json_t *variant, guint index)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    GHashTableIter iter;
    const Switched *file;

    add_choices(keys, variant, index);
    g_hash_table_iter_init(&iter, all_files());
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&file))
        if (g_hash_table_find(keys, is_among, file->invalid) != NULL)
            return TRUE;
    return FALSE;
}
