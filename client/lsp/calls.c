#include "client/lsp/calls.h"

#include "client/member.h"
#include "client/memory.h"

struct Call {
    json_int_t id;
    Answered answered;
    void *data;
    Call *next;
};

void calls_add(Call **calls, json_int_t id, Answered answered, void *data)
{
    Call *call = must(malloc(sizeof *call));

    *call = (Call){id, answered, data, *calls};
    *calls = call;
}

static void finish(Call **place, json_t *result, json_t *error)
{
    AUTO_FREE Call *call = *place;

    *place = call->next;
    if (call->answered)
        call->answered(result, error, call->data);
}

void calls_answer(Call **calls, const json_t *response)
{
    json_t *error = json_object_get(response, "error");

    while (*calls && (*calls)->id != member_int(response, "id"))
        calls = &(*calls)->next;
    if (*calls)
        finish(calls, error ? NULL : json_object_get(response, "result"), error);
}

void calls_fail_all(Call **calls, json_t *error)
{
    while (*calls)
        finish(calls, NULL, error);
}
