#include "client/lsp/documents.h"

#include "client/lsp/paths.h"
#include "client/member.h"
#include "client/memory.h"

Document *documents;

static Document **place_of(const char *uri)
{
    Document **place = &documents;

    while (*place && strcmp((*place)->uri, uri) != 0)
        place = &(*place)->next;
    return place;
}

Document *documents_find(const char *uri)
{
    return *place_of(uri);
}

Document *documents_at(const char *path)
{
    Document *document = documents;

    while (document && strcmp(document->path, path) != 0)
        document = document->next;
    return document;
}

static void documents_close(const char *uri)
{
    Document **place = place_of(uri);
    AUTO_FREE Document *document = *place;

    if (!document)
        return;
    *place = document->next;
    free(document->uri);
    free(document->path);
    text_free(&document->text);
}

Document *documents_put(const json_t *identifier, const json_t *text)
{
    const char *uri = member_text(identifier, "uri"), *content = json_string_value(text);
    AUTO_FREE char *path = path_from_uri(uri);

    documents_close(uri);
    if (!path || !content || strlen(content) != json_string_length(text))
        return NULL;

    Document *document = must(malloc(sizeof *document));

    *document = (Document){
        .uri = format("%s", uri),
        .path = path_resolve(path),
        .version = member_int(identifier, "version"),
        .text = text_new(content),
        .next = documents,
    };
    return documents = document;
}

char *document_unsaved(const Document *document)
{
    AUTO_TEXT Text *saved = text_read(document->path);
    size_t above, below;

    return text_compare(saved, document->text, &above, &below) ? NULL
                                                               : text_encode(document->text, saved);
}
