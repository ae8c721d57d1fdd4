/* A workspace's pipeline, on a thread of its own. Jobs run in the order given, and one that is
 * waiting starts without the loop's help. Between jobs the worker keeps runners warm, and it stops
 * them after a quiet quarter of an hour.
 *
 * These functions are for the loop's thread, and the handlers are called there. */
#pragma once

#include "workspace/pipeline.h"
#include "workspace/services.h"

typedef struct Worker Worker;
typedef struct Task Task;

/* A task's handle is good until it is cancelled, publishes a PHASE_IDLE report or has `ended`. */
typedef struct {
    void (*published)(Report *report, gpointer data);
    void (*ended)(gpointer data); /* without a PHASE_IDLE report */
} TaskHandlers;

Worker *worker_new(const Services *services, const char *root);

/* Cancel its tasks first. The pipeline is freed in the background. */
void worker_close(Worker *worker);

/* Copies the job, and supplies its `cancel`, `publish` and `data`. */
Task *worker_submit(Worker *worker, const Job *job, const TaskHandlers *handlers, gpointer data);

gboolean task_has_begun(const Task *task);
void task_cancel(Task *task); /* no handler is called afterwards */

/* For pipeline_consult() only. */
Pipeline *worker_pipeline(const Worker *worker);

/* The last report of the last job that ran all the tests, if that was on this version. It is the
 * one that stands when a JOB_SAVE publishes nothing. */
Report *worker_standing_report(const Worker *worker, const Version *version);

/* Warms runners for the next job, which interrupts that. Does nothing while they are resting. */
void worker_prepare(Worker *worker);

/* Stops the runners, after the jobs already submitted. */
void worker_rest(Worker *worker);
