#include "client/lsp/page.h"

#include "client/lsp/editor.h"
#include "client/lsp/paths.h"
#include "client/member.h"

static Page *open_kind(const Folder *folder, const char *file, PageKind kind)
{
    AUTO_FREE char *path = format("%s/%s", folder->root, file);
    AUTO_FREE char *spelt = format("%s/%s", folder->alias, file);
    AUTO_FREE char *checked = folder->trial && kind == PAGE_SHOWN
                                  ? protocol_unpack_bytes(json_object_get(folder->texts, file))
                                  : NULL;
    const Document *document = documents_at(path);
    Page *page = must(malloc(sizeof *page));

    *page = (Page){
        .folder = folder,
        .file = format("%s", file),
        .uri = document ? format("%s", document->uri) : path_to_uri(spelt),
        .document = document,
        .text = checked ? text_new(checked) : text_read(path),
    };
    page->is_current =
        document ? text_compare(page->text, document->text, &page->above, &page->below) : !checked;
    return page;
}

Page *page_open(const Folder *folder, const char *file)
{
    return open_kind(folder, file, PAGE_SHOWN);
}

Page *page_of_request(const json_t *params, PageKind kind)
{
    const Document *document =
        documents_find(member_text(json_object_get(params, "textDocument"), "uri"));
    const Folder *folder = document ? folders_around(document->path) : NULL;

    if (!folder || !folder_report(folder))
        return NULL;
    return open_kind(folder, path_below(folder->root, document->path), kind);
}

void page_close(Page **page)
{
    if (!*page)
        return;
    free((*page)->file);
    free((*page)->uri);
    text_free(&(*page)->text);
    free(*page);
    *page = NULL;
}

json_t *page_range_at(const Page *page, json_int_t line, json_int_t column)
{
    const size_t index = line > 0 ? (size_t)line - 1 : 0, count = page->text->count;
    const bool stays = page->is_current || index < page->above;

    if (!stays && (index >= count || index < count - page->below))
        return NULL;
    return text_rest_of_line(page->text, index, (size_t)column,
                             stays ? index : page->document->text->count - (count - index));
}

json_t *page_range(const Page *page, const json_t *item)
{
    return member_is(item, "file", page->file)
               ? page_range_at(page, member_int(item, "line"), member_int(item, "column"))
               : NULL;
}

/* The TextEdit for one of a fix's `edits`, or NULL. */
static json_t *convert_edit(const Page *page, const json_t *edit)
{
    const size_t line = (size_t)member_int(edit, "line") - 1;
    AUTO_FREE char *old_bytes = protocol_unpack_bytes(json_object_get(edit, "old"));
    AUTO_FREE char *new_bytes = protocol_unpack_bytes(json_object_get(edit, "new"));

    if (!page->is_current || !old_bytes || !new_bytes)
        return NULL;

    AUTO_FREE char *old = text_decode(page->text, old_bytes, line == 0);
    AUTO_FREE char *new = text_decode(page->text, new_bytes, line == 0);

    return text_edit(page->text, line, old, new,
                     page->document && !strchr(page->document->text->data, '\r'));
}

/* Appends the TextEdits of `edits` from `*next` on, for as long as they are in one file. */
static bool convert_file(const Folder *folder, const json_t *edits, size_t *next, json_t *changes)
{
    AUTO_PAGE Page *page = page_open(folder, member_text(json_array_get(edits, *next), "file"));
    json_auto_t *converted = must(json_array());

    for (; member_is(json_array_get(edits, *next), "file", page->file); ++*next)
        if (json_array_append_new(converted, convert_edit(page, json_array_get(edits, *next))) != 0)
            return false;
    if (!editor.takes_versions)
        return json_object_set(changes, page->uri, converted) == 0;
    return json_array_append_new(
               changes, json_pack("{s{ss so?} sO}", "textDocument", "uri", page->uri, "version",
                                  page->document ? json_integer(page->document->version) : NULL,
                                  "edits", converted)) == 0;
}

json_t *page_workspace_edit(const Folder *folder, const json_t *fix)
{
    const json_t *edits = json_object_get(fix, "edits");
    json_auto_t *changes = must(editor.takes_versions ? json_array() : json_object());
    size_t next = 0;

    while (next < json_array_size(edits))
        if (!convert_file(folder, edits, &next, changes))
            return NULL;
    return next > 0
               ? json_pack("{sO}", editor.takes_versions ? "documentChanges" : "changes", changes)
               : NULL;
}

json_int_t range_line(const json_t *range)
{
    return member_int(json_object_get(range, "start"), "line");
}

json_t *page_fix_range(const Page *page, const json_t *fix)
{
    json_auto_t *whole =
        member_is(fix, "file", page->file) ? page_workspace_edit(page->folder, fix) : NULL;

    /* The changed characters, where they are on the fix's line and there are any. */
    for (size_t i = 0; whole && i < member_count(fix, "edits"); i++) {
        const json_t *given = member_at(fix, "edits", i);
        json_auto_t *edit = member_is(given, "file", page->file) ? convert_edit(page, given) : NULL;
        json_t *range = json_object_get(edit, "range");

        if (range && range_line(range) + 1 == member_int(fix, "line") &&
            !json_equal(json_object_get(range, "start"), json_object_get(range, "end")))
            return json_incref(range);
    }
    return whole ? page_range(page, fix) : NULL;
}

bool range_is_on(json_t *range, json_int_t first, json_int_t last)
{
    json_auto_t *owned = range;

    return owned && range_line(owned) >= first && range_line(owned) <= last;
}
