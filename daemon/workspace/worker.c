#include "workspace/worker.h"

#include <malloc.h>

#define REST_AFTER (15 * G_TIME_SPAN_MINUTE)

struct Worker {
    Loop *loop;
    Lane *lane;
    Pipeline *pipeline;
    Task *preparing;
    struct event *rest_timer; /* pending while there may be runners */
    Report *standing;
    Hash standing_version;
};

struct Task {
    Worker *worker;
    Job job;
    gint begun;
    const TaskHandlers *handlers; /* NULL once nobody listens */
    gpointer data;
};

typedef struct {
    Task *task;
    Report *report;
} Publication;

static Task *task_new(Worker *worker)
{
    Task *task = g_new0(Task, 1);

    task->worker = worker;
    task->job.cancel = cancel_new();
    return task;
}

static void end_task(gpointer data)
{
    Task *task = data;

    if (task->worker->preparing == task)
        task->worker->preparing = NULL;
    if (task->handlers)
        task->handlers->ended(task->data);
    g_clear_pointer(&task->job.version, version_unref);
    g_clear_pointer(&task->job.saved, version_unref);
    g_clear_pointer(&task->job.errand, errand_unref);
    g_strfreev(task->job.env);
    g_strfreev(task->job.lost_env);
    g_strfreev(task->job.paths);
    g_strfreev(task->job.dismissed);
    g_free(task->job.rerun);
    cancel_free(task->job.cancel);
    g_free(task);
}

gboolean task_has_begun(const Task *task)
{
    return g_atomic_int_get(&task->begun);
}

void task_cancel(Task *task)
{
    task->handlers = NULL;
    cancel_request(task->job.cancel);
}

static void keep_awake(Worker *worker)
{
    timer_set(worker->rest_timer, REST_AFTER);
}

static void receive(gpointer data)
{
    g_autofree Publication *publication = data;
    g_autoptr(Report) report = publication->report;
    Task *task = publication->task;
    Worker *worker = task->worker;
    const TaskHandlers *handlers = task->handlers;
    gboolean last = report->phase == PHASE_IDLE;

    if (handlers && task->job.kind != JOB_RECALL)
        keep_awake(worker);
    /* A job that was cancelled too late to notice has finished, as far as the pipeline knows. */
    if (last && task->job.kind != JOB_RECALL && !task->job.paths) {
        g_clear_pointer(&worker->standing, report_unref);
        worker->standing = report_ref(report);
        worker->standing_version = version_digest(task->job.version);
    }
    if (last)
        task->handlers = NULL;
    if (handlers)
        handlers->published(report, task->data);
}

static void publish(Report *report, gpointer data)
{
    Publication publication = {data, report};

    loop_post(publication.task->worker->loop, receive, g_memdup2(&publication, sizeof publication));
}

static void run_job(gpointer data)
{
    Task *task = data;

    g_atomic_int_set(&task->begun, TRUE);
    if (!cancel_requested(task->job.cancel))
        pipeline_run(task->worker->pipeline, &task->job);
}

static void stop_preparing(Worker *worker)
{
    g_clear_pointer(&worker->preparing, task_cancel);
}

Task *worker_submit(Worker *worker, const Job *job, const TaskHandlers *handlers, gpointer data)
{
    Task *task = task_new(worker);
    Cancel *cancel = task->job.cancel;

    task->handlers = handlers;
    task->data = data;
    task->job = *job;
    task->job.version = version_ref(job->version);
    task->job.saved = job->saved ? version_ref(job->saved) : NULL;
    task->job.errand = job->errand ? errand_ref(job->errand) : NULL;
    task->job.env = g_strdupv(job->env);
    task->job.lost_env = g_strdupv(job->lost_env);
    task->job.paths = g_strdupv(job->paths);
    task->job.dismissed = g_strdupv(job->dismissed);
    task->job.rerun = g_strdup(job->rerun);
    task->job.cancel = cancel;
    task->job.publish = publish;
    task->job.data = task;
    stop_preparing(worker);
    loop_offload(worker->loop, worker->lane, run_job, end_task, task);
    if (job->kind == JOB_REPAIR || job->kind == JOB_ERRAND || job->rerun)
        keep_awake(worker);
    return task;
}

Pipeline *worker_pipeline(const Worker *worker)
{
    return worker->pipeline;
}

Report *worker_standing_report(const Worker *worker, const Version *version)
{
    return version && version_digest(version) == worker->standing_version ? worker->standing : NULL;
}

static void prepare(gpointer data)
{
    Task *task = data;

    if (!cancel_requested(task->job.cancel))
        pipeline_prepare(task->worker->pipeline, task->job.cancel);
    if (!cancel_requested(task->job.cancel))
        malloc_trim(0);
}

void worker_prepare(Worker *worker)
{
    if (worker->preparing || !evtimer_pending(worker->rest_timer, NULL))
        return;
    worker->preparing = task_new(worker);
    loop_offload(worker->loop, worker->lane, prepare, end_task, worker->preparing);
}

static void rest(gpointer data)
{
    pipeline_rest(((Task *)data)->worker->pipeline);
    malloc_trim(0);
}

void worker_rest(Worker *worker)
{
    stop_preparing(worker);
    evtimer_del(worker->rest_timer);
    loop_offload(worker->loop, worker->lane, rest, end_task, task_new(worker));
}

static void on_quiet(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short what, void *worker)
{
    worker_rest(worker);
}

Worker *worker_new(const Services *services, const char *root)
{
    Worker *worker = g_new0(Worker, 1);

    worker->loop = services->loop;
    worker->lane = lane_new();
    worker->pipeline = pipeline_new(root, services->cache, services->data_dir, services->cache_dir);
    worker->rest_timer = evtimer_new(services->base, on_quiet, worker);
    return worker;
}

static void free_pipeline(gpointer data)
{
    pipeline_unref(((Worker *)data)->pipeline);
}

static void free_worker(gpointer data)
{
    Worker *worker = data;

    lane_free(worker->lane);
    g_clear_pointer(&worker->standing, report_unref);
    g_free(worker);
}

void worker_close(Worker *worker)
{
    stop_preparing(worker);
    g_clear_pointer(&worker->rest_timer, event_free);
    loop_offload(worker->loop, worker->lane, free_pipeline, free_worker, worker);
}
