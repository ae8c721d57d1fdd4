/* An editor's request about a document, where the answer needs the daemon's.
 *
 * It is a chain of steps. Each ends by replying, or by asking the daemon and naming the next. The
 * user may type or close the file meanwhile, so each step gets the page anew. */
#pragma once

#include "client/lsp/page.h"

typedef struct {
    json_t *id, *params;
    json_t *found; /* an array, for the steps to fill */

    /* On the saved text, which is what the daemon's answers are about. NULL if the document is
     * closed, or in no folder that has a report. */
    const Page *page;

    const json_t *result; /* of the last question; NULL if that failed */
    const json_t *error;
} Inquiry;

typedef void (*InquiryStep)(const Inquiry *inquiry);

void inquiry_start(json_t *id, json_t *params, InquiryStep step);

/* Calls a method in the page's folder, if that is watched. It takes `params`, and adds `dir`. */
void inquiry_ask(const Inquiry *inquiry, const char *method, json_t *params, InquiryStep next);

/* The same with the page's file as the target. It fails at once where it would wait for tests. */
void inquiry_look_up(const Inquiry *inquiry, const char *method, InquiryStep next);

/* Each answers the editor: with what was found, or with the error of the last question. */
void inquiry_reply(const Inquiry *inquiry);
void inquiry_fail(const Inquiry *inquiry);
