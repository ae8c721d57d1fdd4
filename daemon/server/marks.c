#include "server/marks.h"

#include "server/encode.h"
#include "workspace/apply.h"
#include "workspace/models.h"

static void write_mark(Request *request)
{
    const Params *params = &request->params;
    g_autoptr(GPtrArray) patch =
        models_mark(request->report, params->id, params->wanted, &request->error);

    if (patch == NULL)
        return;

    g_autofree char *label =
        g_strdup_printf("%s mark it as %s", params->id, params->wanted ? "wanted" : "unwanted");
    g_autofree char *display = patch_to_display(patch);

    if (apply_patch(request->services->decisions, request->root, label, patch, &request->error))
        request->result = json_pack("{so so so}", "root", encode_text(request->root), "file",
                                    encode_text(((const Change *)patch->pdata[0])->path), "display",
                                    encode_text(display));
}

static void mark(Request *request)
{
    request->report = report_ref(agenda_board(request->workspace->agenda)->report);
    request_offload(request, write_mark, request_reply_written);
}

void marks_start(Request *request)
{
    request_await(request, UNTIL_RECALLED, mark);
}
