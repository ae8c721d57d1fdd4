/* An editor's request about a document, where the answer needs the daemon's.
 *
 * It is a chain of steps. Each ends by replying, or by asking the daemon and naming the next. The
 * user may type or close the file meanwhile, so each step gets the page anew. */
#pragma once

#include "client/lsp/page.h"

typedef struct {
    json_t *id, *params;
    const Page *page;     /* NULL if the document is closed, or in no folder that has a report */
    const json_t *result; /* of the last question; NULL if that failed */
    const json_t *error;
} Inquiry;

typedef void (*InquiryStep)(const Inquiry *inquiry);

void inquiry_start(json_t *id, json_t *params, InquiryStep step);

/* Calls a method that takes `targets`, with this one, and no `env`: so nothing runs in a folder
 * that is not watched. While a check of unsaved text is shown, it fails at once. */
void inquiry_ask(const Inquiry *inquiry, const char *method, const char *target, InquiryStep next);

/* Answers with the error of the last question. */
void inquiry_fail(const Inquiry *inquiry);
