#include "model/patch.h"

#include "model/diff.h"
#include "model/each.h"

#include <string.h>
#include <zlib.h>

enum {
    CONTEXT_LINES = 3,
    BINARY_LINE_BYTES = 52, /* the most that a line's length letter can say */
};

static void change_free(gpointer data)
{
    Change *change = data;

    g_free(change->path);
    g_bytes_unref(change->before);
    g_bytes_unref(change->after);
    g_free(change);
}

Patch *patch_new(void)
{
    return g_ptr_array_new_with_free_func(change_free);
}

void patch_add(Patch *patch, const char *path, GBytes *before, GBytes *after)
{
    Change *change = g_new(Change, 1);

    *change =
        (Change){g_strdup(path), before != NULL ? g_bytes_ref(before) : g_bytes_new_static("", 0),
                 g_bytes_ref(after), before == NULL};
    g_ptr_array_add(patch, change);
}

static gboolean needs_quotes(const char *path)
{
    for (const char *c = path; *c; c++)
        if (g_ascii_iscntrl(*c))
            return TRUE;
    return !g_utf8_validate(path, -1, NULL);
}

/* Git reads C string syntax, which is what g_strescape() writes. */
static void append_quoted(GString *out, char side, const char *path)
{
    g_autofree char *escaped = g_strescape(path, NULL);

    g_string_append_printf(out, "\"%c/%s\"", side, escaped);
}

static void append_file_line(GString *out, const char *marker, char side, const char *path)
{
    g_string_append(out, marker);
    if (needs_quotes(path))
        append_quoted(out, side, path);
    else /* The tab shows where a name with spaces ends. */
        g_string_append_printf(out, "%c/%s%s", side, path, strchr(path, ' ') ? "\t" : "");
    g_string_append_c(out, '\n');
}

static void append_range(GString *out, char sign, guint start, guint end)
{
    /* An empty range is named after the line before it. */
    g_string_append_printf(out, " %c%u,%u", sign, start < end ? start + 1 : start, end - start);
}

static void append_marked(GString *out, char mark, const Lines *lines, guint start, guint end)
{
    for (guint i = start; i < end; i++) {
        g_string_append_c(out, mark);
        lines_append(lines, i, i + 1, out);
        if (out->str[out->len - 1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
}

/* One `@@` section, for the hunks from `first` to `last`. */
static void append_section(GString *out, const Lines *old, const Lines *new, const Hunk *first,
                           const Hunk *last)
{
    const guint above = MIN(first->old_start, CONTEXT_LINES);
    const guint below = MIN(old->count - last->old_end, CONTEXT_LINES);
    guint shown = first->old_start - above;

    g_string_append(out, "@@");
    append_range(out, '-', shown, last->old_end + below);
    append_range(out, '+', first->new_start - above, last->new_end + below);
    g_string_append(out, " @@\n");
    for (const Hunk *hunk = first; hunk <= last; hunk++) {
        append_marked(out, ' ', old, shown, hunk->old_start);
        append_marked(out, '-', old, hunk->old_start, hunk->old_end);
        append_marked(out, '+', new, hunk->new_start, hunk->new_end);
        shown = hunk->old_end;
    }
    append_marked(out, ' ', old, shown, shown + below);
}

static void append_unified(GString *out, const Change *change)
{
    g_autoptr(Lines) old = lines_new(change->before);
    g_autoptr(Lines) new = lines_new(change->after);
    g_autoptr(GArray) array = diff_lines(old, new);
    const Hunk *hunks = (const Hunk *)array->data;

    if (array->len == 0)
        return;
    if (change->creates)
        g_string_append(out, "--- /dev/null\n");
    else
        append_file_line(out, "--- ", 'a', change->path);
    append_file_line(out, "+++ ", 'b', change->path);
    for (guint first = 0, i = 0; i < array->len; i++) {
        if (i + 1 == array->len || hunks[i + 1].old_start - hunks[i].old_end > 2 * CONTEXT_LINES) {
            append_section(out, old, new, &hunks[first], &hunks[i]);
            first = i + 1;
        }
    }
}

static void append_blob_id(GString *out, GBytes *content)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_autofree char *header = g_strdup_printf("blob %zu", g_bytes_get_size(content));

    g_checksum_update(checksum, (const guchar *)header, (gssize)strlen(header) + 1);
    g_checksum_update(checksum, g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content));
    g_string_append(out, g_checksum_get_string(checksum));
}

/* A letter for the length, then five digits of base 85 for every four bytes. */
static void append_binary_line(GString *out, const guchar *data, gsize size)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                 "!#$%&()*+-;<=>?@^_`{|}~";
    const guint base = sizeof digits - 1;

    g_string_append_c(out, strchr(digits, 'A')[size - 1]);
    for (gsize at = 0; at < size; at += sizeof(guint32)) {
        guint32 word = 0;
        char group[5];

        memcpy(&word, data + at, MIN(sizeof word, size - at));
        word = GUINT32_FROM_BE(word);
        for (gsize i = sizeof group; i-- > 0; word /= base)
            group[i] = digits[word % base];
        g_string_append_len(out, group, sizeof group);
    }
    g_string_append_c(out, '\n');
}

static void append_literal(GString *out, GBytes *content)
{
    const gsize size = g_bytes_get_size(content);
    uLongf packed_size = compressBound(size);
    g_autofree guchar *packed = g_malloc(packed_size);

    if (compress(packed, &packed_size, g_bytes_get_data(content, NULL), size) != Z_OK)
        g_error("out of memory while compressing a patch");
    g_string_append_printf(out, "literal %zu\n", size);
    for (gsize at = 0; at < packed_size; at += BINARY_LINE_BYTES)
        append_binary_line(out, packed + at, MIN(packed_size - at, BINARY_LINE_BYTES));
    g_string_append_c(out, '\n');
}

static void append_binary(GString *out, const Change *change)
{
    g_string_append(out, "diff --git ");
    append_quoted(out, 'a', change->path);
    g_string_append_c(out, ' ');
    append_quoted(out, 'b', change->path);
    g_string_append(out, "\nindex ");
    append_blob_id(out, change->before);
    g_string_append(out, "..");
    append_blob_id(out, change->after);
    g_string_append(out, "\nGIT binary patch\n");
    append_literal(out, change->after);
    append_literal(out, change->before); /* for `git apply --reverse` */
}

char *patch_to_diff(const Patch *patch)
{
    GString *out = g_string_new(NULL);

    EACH (const Change, change, patch) {
        const gsize start = out->len;

        append_unified(out, change);
        if (!g_utf8_validate_len(out->str + start, out->len - start, NULL))
            append_binary(g_string_truncate(out, start), change);
    }
    return g_string_free(out, FALSE);
}

char *patch_to_display(const Patch *patch)
{
    g_autoptr(GString) out = g_string_new(NULL);

    EACH (const Change, change, patch)
        append_unified(out, change);
    return g_utf8_make_valid(out->str, (gssize)out->len);
}

/* Paths are relative, so a slash before one is free to mark a new file. */
GVariant *patch_to_variant(const Patch *patch)
{
    GVariantBuilder builder;

    g_variant_builder_init(&builder, G_VARIANT_TYPE(PATCH_VARIANT));
    EACH (const Change, change, patch) {
        g_autofree char *path = g_strconcat(change->creates ? "/" : "", change->path, NULL);

        g_variant_builder_add(
            &builder, "(^ay@ay@ay)", path,
            g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, change->before, TRUE),
            g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, change->after, TRUE));
    }
    return g_variant_builder_end(&builder);
}

Patch *patch_from_variant(GVariant *variant)
{
    Patch *patch = patch_new();
    GVariantIter iter;
    const char *path;
    GVariant *before, *after;

    g_variant_iter_init(&iter, variant);
    while (g_variant_iter_next(&iter, "(^&ay@ay@ay)", &path, &before, &after)) {
        g_autoptr(GBytes) before_bytes = g_variant_get_data_as_bytes(before);
        g_autoptr(GBytes) after_bytes = g_variant_get_data_as_bytes(after);

        patch_add(patch, path + (*path == '/'), *path == '/' ? NULL : before_bytes, after_bytes);
        g_variant_unref(before);
        g_variant_unref(after);
    }
    return patch;
}
