#include "client/lsp/inquiry.h"

#include "client/lsp/daemon.h"
#include "client/lsp/editor.h"
#include "client/member.h"

enum { REQUEST_FAILED = -32803 };

typedef struct {
    json_t *id, *params;
    InquiryStep next;
} Waiting;

static void take_step(Inquiry inquiry, InquiryStep step)
{
    AUTO_PAGE Page *page = page_of_request(inquiry.params);

    inquiry.page = page;
    step(&inquiry);
}

void inquiry_start(json_t *id, json_t *params, InquiryStep step)
{
    take_step((Inquiry){.id = id, .params = params}, step);
}

static void on_answer(json_t *result, json_t *error, void *data)
{
    AUTO_FREE Waiting *waiting = data;

    take_step((Inquiry){waiting->id, waiting->params, .result = result, .error = error},
              waiting->next);
    json_decref(waiting->id);
    json_decref(waiting->params);
}

static const char *why_not(const Page *page)
{
    if (!page || !member_flag(page->folder->saved, "watched"))
        return "this file is in no folder that darn watches";
    if (json_object_size(page->folder->texts) > 0 || page->folder->checks > 0)
        return "darn is showing a check of unsaved text; save your files first";
    return NULL;
}

void inquiry_ask(const Inquiry *inquiry, const char *method, const char *target, InquiryStep next)
{
    Waiting *waiting = must(malloc(sizeof *waiting));
    json_auto_t *error = NULL;

    *waiting = (Waiting){json_incref(inquiry->id), json_incref(inquiry->params), next};
    if (why_not(inquiry->page)) {
        error_set(&error, RPC_FAILED, "%s", why_not(inquiry->page));
        on_answer(NULL, error, waiting);
        return;
    }

    json_t *params = folder_params(inquiry->page->folder);

    json_object_set_new(params, "targets", json_pack("[s]", target));
    daemon_call(method, params, on_answer, waiting);
}

void inquiry_fail(const Inquiry *inquiry)
{
    editor_refuse(inquiry->id, REQUEST_FAILED, member_text(inquiry->error, "message"));
}
