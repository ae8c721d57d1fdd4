#include "workspace/rehearsal.h"

#include "workspace/worker.h"

struct Rehearsal {
    const Services *services;
    const Subject *subject;
    Worker *worker;
    gboolean is_in_use; /* it has had a job since the last save */

    /* Of the running job. */
    Task *task;
    Version *version;
    GStrv dismissed;
    Audience audience;
    gpointer data;
};

static void stop(Rehearsal *rehearsal)
{
    g_clear_pointer(&rehearsal->task, task_cancel);
    g_clear_pointer(&rehearsal->version, version_unref);
    g_clear_pointer(&rehearsal->dismissed, g_strfreev);
    rehearsal->audience = NULL;
    rehearsal->data = NULL;
}

static void tell(Rehearsal *rehearsal, Report *report)
{
    Audience audience = rehearsal->audience;
    gpointer data = rehearsal->data;
    Board board = {0};

    if (report)
        board_show(&board, report, rehearsal->dismissed);
    if (!report || report->phase == PHASE_IDLE)
        stop(rehearsal);
    if (audience)
        audience(board.report, data);
    board_clear(&board);
}

static void finish(Rehearsal *rehearsal, Report *report)
{
    rehearsal->task = NULL;
    worker_prepare(rehearsal->worker);
    tell(rehearsal, report);
}

static void on_published(Report *report, gpointer rehearsal)
{
    (report->phase == PHASE_IDLE ? finish : tell)(rehearsal, report);
}

static void on_ended(gpointer data)
{
    Rehearsal *rehearsal = data;

    finish(rehearsal, worker_standing_report(rehearsal->worker, rehearsal->version));
}

void rehearsal_start(Rehearsal *rehearsal, const Job *job, Audience audience, gpointer data)
{
    static const TaskHandlers handlers = {on_published, on_ended};
    const Subject *subject = rehearsal->subject;
    g_autoptr(Report) blank = report_new();
    Job whole = *job;

    tell(rehearsal, NULL);
    rehearsal->version = version_ref(job->version);
    rehearsal->dismissed = decisions_dismissed(rehearsal->services->decisions, subject->root);
    rehearsal->audience = audience;
    rehearsal->data = data;
    rehearsal->is_in_use = TRUE;
    whole.saved = subject->version;
    whole.env = subject->env;
    whole.lost_env = subject->lost_env;
    whole.dismissed = rehearsal->dismissed;
    rehearsal->task = worker_submit(rehearsal->worker, &whole, &handlers, rehearsal);
    blank->phase = PHASE_TESTING;
    tell(rehearsal, blank);
}

void rehearsal_abandon(Rehearsal *rehearsal, gconstpointer data)
{
    if (rehearsal->data == data)
        stop(rehearsal);
}

gboolean rehearsal_hear_save(Rehearsal *rehearsal)
{
    gboolean was_in_use = rehearsal->is_in_use;

    rehearsal->is_in_use = FALSE;
    if (rehearsal->task) {
        task_cancel(rehearsal->task);
        finish(rehearsal, NULL);
    }
    return was_in_use;
}

Rehearsal *rehearsal_new(const Services *services, const Subject *subject)
{
    Rehearsal *rehearsal = g_new(Rehearsal, 1);

    *rehearsal = (Rehearsal){services, subject, .worker = worker_new(services, subject->root)};
    pipeline_rehearse(worker_pipeline(rehearsal->worker));
    return rehearsal;
}

void rehearsal_free(Rehearsal *rehearsal)
{
    tell(rehearsal, NULL);
    worker_close(rehearsal->worker);
    g_free(rehearsal);
}
