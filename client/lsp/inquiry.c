#include "client/lsp/inquiry.h"

#include "client/lsp/daemon.h"
#include "client/lsp/editor.h"
#include "client/member.h"

enum { REQUEST_FAILED = -32803 };

typedef struct {
    json_t *id, *params, *found;
    InquiryStep next;
} Waiting;

static void on_answer(json_t *result, json_t *error, void *data)
{
    AUTO_FREE Waiting *waiting = data;
    AUTO_PAGE Page *page = page_of_request(waiting->params, PAGE_SAVED);

    waiting->next(&(Inquiry){waiting->id, waiting->params, waiting->found, page, result, error});
    json_decref(waiting->id);
    json_decref(waiting->params);
    json_decref(waiting->found);
}

static Waiting *wait_for(json_t *id, json_t *params, json_t *found, InquiryStep next)
{
    Waiting *waiting = must(malloc(sizeof *waiting));

    *waiting = (Waiting){json_incref(id), json_incref(params), json_incref(found), next};
    return waiting;
}

void inquiry_start(json_t *id, json_t *params, InquiryStep step)
{
    json_auto_t *found = must(json_array());

    on_answer(NULL, NULL, wait_for(id, params, found, step));
}

static void refuse(const Inquiry *inquiry, const char *reason, InquiryStep next)
{
    json_auto_t *error = NULL;

    error_set(&error, RPC_FAILED, "%s", reason);
    on_answer(NULL, error, wait_for(inquiry->id, inquiry->params, inquiry->found, next));
}

void inquiry_ask(const Inquiry *inquiry, const char *method, json_t *params, InquiryStep next)
{
    json_auto_t *owned = must(params);

    if (!inquiry->page || !member_flag(inquiry->page->folder->saved, "watched")) {
        refuse(inquiry, "this file is in no folder that darn watches", next);
        return;
    }
    json_object_update_new(owned, folder_params(inquiry->page->folder));
    daemon_call(method, json_incref(owned), on_answer,
                wait_for(inquiry->id, inquiry->params, inquiry->found, next));
}

void inquiry_look_up(const Inquiry *inquiry, const char *method, InquiryStep next)
{
    const Page *page = inquiry->page;

    if (!page || member_is(page->folder->saved, "phase", "testing"))
        refuse(inquiry, "the tests have no verdict on this file yet", next);
    else
        inquiry_ask(inquiry, method,
                    json_pack("{s[o]}", "targets", protocol_pack_bytes(page->file)), next);
}

void inquiry_reply(const Inquiry *inquiry)
{
    editor_reply(inquiry->id, json_incref(inquiry->found));
}

void inquiry_fail(const Inquiry *inquiry)
{
    editor_refuse(inquiry->id, REQUEST_FAILED, member_text(inquiry->error, "message"));
}
