/* A page: one file as a report speaks of it, beside what the editor now shows.
 *
 * The user may have typed since the report. Its findings then follow their lines, and leave with
 * them. Its fixes leave at once, since each was confirmed on one exact text. */
#pragma once

#include "client/lsp/documents.h"
#include "client/lsp/folders.h"

typedef struct {
    const Folder *folder;
    char *file; /* as the report names it */
    char *uri;
    const Document *document; /* NULL if it is not open */
    Text *text;               /* that the report is about */
    bool is_current;          /* the editor has that text */
    size_t above, below;      /* lines that the editor's text still shares with it */
} Page;

Page *page_open(const Folder *folder, const char *file);

/* While a check of unsaved text is shown, there are two texts that the daemon speaks of. */
typedef enum { PAGE_SHOWN, PAGE_SAVED } PageKind;

/* The page of a request's `textDocument`; NULL if it is in no folder that has a report. */
Page *page_of_request(const json_t *params, PageKind kind);

void page_close(Page **page);
#define AUTO_PAGE __attribute__((cleanup(page_close)))

/* The Range of an item that has a `file`, `line` and `column`. NULL if it is in another file, or
 * its line has been edited. */
json_t *page_range(const Page *page, const json_t *item);

/* The same for a line and column of the page itself, which count from 1. */
json_t *page_range_at(const Page *page, json_int_t line, json_int_t column);

/* The Range of what a fix changes. NULL if it is in another file, or no longer on offer. */
json_t *page_fix_range(const Page *page, const json_t *fix);

json_int_t range_line(const json_t *range); /* of its start */

/* Whether `range`, which this frees and which may be NULL, starts on one of these lines. */
bool range_is_on(json_t *range, json_int_t first, json_int_t last);

/* A fix as a WorkspaceEdit of the versions that the editor has; NULL if any has other text. */
json_t *page_workspace_edit(const Folder *folder, const json_t *fix);
