/* The files that the editor has open. */
#pragma once

#include "client/lsp/text.h"

typedef struct Document Document;

struct Document {
    char *uri;
    char *path; /* resolved */
    json_int_t version;
    Text *text;
    Document *next;
};

/* The one that was last opened or changed comes first. */
extern Document *documents;

/* Opens a document, or replaces its text. NULL, and it counts as closed, for one that is not a
 * local file or not text. `identifier` has the URI and the version. */
Document *documents_put(const json_t *identifier, const json_t *text);

Document *documents_find(const char *uri);
Document *documents_at(const char *path);

/* The bytes that saving it would write, to be freed; NULL if the disk has that text already. */
char *document_unsaved(const Document *document);
