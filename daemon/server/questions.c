#include "server/questions.h"

#include "server/encode.h"
#include "server/offers.h"

static void prepare(Request *request, Answerer answerer)
{
    request_resolve_test(request);

    const Params *params = &request->params;
    Question question = {request->root,    request->location.folder,
                         params->targets,  params->test,
                         params->id,       params->since,
                         params->timeline, params->timeout,
                         params->anyway,   params->together,
                         params->sort,     params->brief};

    request->errand = errand_new(answerer, &question);
}

static gboolean is_watched(const Request *request)
{
    return request->workspace->subject.mode == MODE_WATCHED;
}

/* With the report's own account of why the tests have no verdict. */
static void refuse_unanswered(Request *request)
{
    const Report *report = agenda_board(request->workspace->agenda)->report;
    const Problem *problem = report->problems->len > 0 ? report->problems->pdata[0] : NULL;
    g_autoptr(GString) message = g_string_new(NULL);

    if (problem != NULL && problem->place.file != NULL)
        g_string_printf(message, "%s:%u: ", problem->place.file, problem->place.line);
    g_string_append(message, problem != NULL ? problem->message
                                             : UNTESTED_NOTE
                                 "; run `darn coverage` or `darn watch`");
    request_refuse(request, RPC_FAILED, message->str);
}

static void reply_answer(Request *request)
{
    g_autoptr(GError) error = NULL;

    if (!errand_is_done(request->errand)) {
        refuse_unanswered(request);
        return;
    }

    json_t *answer = errand_finish(request->errand, &error);

    if (answer == NULL) {
        request_fail(request, error);
        return;
    }
    json_object_set_new(answer, "root", encode_text(request->root));
    json_object_set_new(answer, "generation", json_integer((json_int_t)request->generation));
    request->result = answer;
    if (request->answered != NULL) {
        request->answered(request);
    } else if (request->params.write && json_object_get(answer, "written") != NULL) {
        request->version = version_ref(request->workspace->subject.version);
        request_offload(request, offers_write_best, request_reply_written);
    } else {
        request_reply_result(request);
    }
}

static void reply_ordered(Request *request)
{
    request->generation = agenda_board(request->workspace->agenda)->generation;
    reply_answer(request);
}

static void order(Request *request)
{
    Job job = {.kind = JOB_ERRAND,
               .errand = request->errand,
               .thrifty = g_str_equal(request->method->name, METHOD_MUTANTS),
               .started = request->arrived};

    request_order(request, &job, UNTIL_IDLE, reply_ordered);
}

static void start_errand(Request *request)
{
    if (request->params.env && !is_watched(request))
        workspace_set_env(request->workspace, request->params.env);
    request_await(request, UNTIL_NOW, order);
}

static void consult(Request *request)
{
    pipeline_consult(request->pipeline, request->version, request->errand);
}

static void look_up(Request *request);

static void after_look_up(Request *request)
{
    const Workspace *workspace = request->workspace;

    /* A save, or another job on the same files, may have come in between. */
    if (!errand_is_done(request->errand) && is_watched(request) &&
        agenda_board(workspace->agenda)->generation != request->generation)
        request_await(request, UNTIL_TESTS, look_up);
    else
        reply_answer(request);
}

static void look_up(Request *request)
{
    const Workspace *workspace = request->workspace;

    if (!workspace->subject.version) {
        refuse_unanswered(request);
        return;
    }
    g_clear_pointer(&request->version, version_unref);
    request->version = version_ref(workspace->subject.version);
    request->generation = agenda_board(workspace->agenda)->generation;
    if (!request->pipeline)
        request->pipeline = pipeline_ref(agenda_pipeline(workspace->agenda));
    request_offload(request, consult, after_look_up);
}

/* In a watched folder this displaces no search. Elsewhere, to send `env` is to ask for a run. */
static void start_look_up(Request *request, Answerer answerer)
{
    prepare(request, answerer);
    if (request->params.env && !is_watched(request))
        start_errand(request);
    else
        request_await(request, UNTIL_TESTS, look_up);
}

void questions_start_tests(Request *request)
{
    start_look_up(request, answer_tests);
}

void questions_start_coverage(Request *request)
{
    start_look_up(request, answer_coverage);
}

void questions_start_cfg(Request *request)
{
    start_look_up(request, answer_graph);
}

void questions_ask(Request *request, Answerer answerer)
{
    prepare(request, answerer);
    start_errand(request);
}

void questions_start_amplify(Request *request)
{
    questions_ask(request, answer_amplify);
}

void questions_start_mutants(Request *request)
{
    questions_ask(request, answer_mutants);
}
