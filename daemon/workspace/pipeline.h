/* The pipeline: from a version of one workspace to its verdict and its fixes.
 *
 * It is straight-line, blocking code that runs off the loop's thread, and it keeps what makes the
 * next save fast: syntax trees, coverage and warm runners. One call at a time for each pipeline,
 * from any thread. */
#pragma once

#include "model/cancel.h"
#include "model/report.h"
#include "model/version.h"
#include "store/cache.h"
#include "workspace/errand.h"

/* How the problem starts of a report that has no verdict only because nobody has asked for one. */
#define UNTESTED_NOTE "no tests have run on these files"

/* How the problem starts where a job names tests that there are none of. */
#define NO_SUCH_PATH_NOTE "no test file lies in "
#define NO_SUCH_TEST_NOTE "no test's name contains "

typedef enum {
    JOB_SAVE,   /* a watched folder changed: test, then search within the background budget */
    JOB_REPAIR, /* the user asked: test, then search until the deadline */
    JOB_ERRAND, /* the user asked a question: test, then answer it, and search for nothing */
    JOB_RECALL, /* run nothing: publish the report that the cache holds for this version, if any */
} JobKind;

typedef struct {
    JobKind kind;
    Errand *errand; /* of a JOB_ERRAND */
    Version *version;
    Version *saved; /* in a rehearsal, where `version` has unsaved files, the disk's; else NULL */
    GStrv env;
    GStrv lost_env;  /* names of variables that a restart lost; NULL if none */
    GStrv paths;     /* test files or folders to keep to, relative to the root; NULL for all */
    char *rerun;     /* run again the tests whose names contain this, "" for all; NULL for none */
    GStrv dismissed; /* ids of fixes never to offer; may be NULL */
    gboolean with_models; /* so that `rerun` may well name none of the code's tests */
    gboolean search_on;   /* a dismissal has left a failure without a fix */
    gboolean first;       /* stop at the first fix */
    gboolean thrifty;     /* CPU time in all counts for more than the time to any one result */
    gboolean hint;        /* withhold the fixes of models */
    gint64 started;       /* monotonic time of the save or the request */
    gint64 deadline; /* monotonic time at which to publish what there is and return; 0 for none */
    Cancel *cancel;

    /* Called on any of the job's threads, one call at a time. It takes the reference. */
    void (*publish)(Report *report, gpointer data);
    gpointer data;
} Job;

/* Whether the last report answers it, if nothing has changed. */
static inline gboolean job_may_stand(const Job *job)
{
    return job->kind == JOB_SAVE && job->rerun == NULL && !job->search_on;
}

/* The files that a new runner starts out seeing. */
static inline Version *job_on_disk(const Job *job)
{
    return job->saved != NULL ? job->saved : job->version;
}

typedef struct Pipeline Pipeline;

/* Cheap. `data_dir` is where the runners are installed, and `cache_dir` darn's cache folder. */
Pipeline *pipeline_new(const char *root, Cache *cache, const char *data_dir, const char *cache_dir);
Pipeline *pipeline_ref(Pipeline *pipeline);
void pipeline_unref(Pipeline *pipeline);

/* Before its first job, makes it one whose jobs are all rehearsals. */
void pipeline_rehearse(Pipeline *pipeline);

/* Publishes reports as the work goes on. The last one is PHASE_IDLE, unless the job is cancelled.
 * A JOB_SAVE that finds nothing changed since the last finished job, not even among the ignored
 * files that tests read, publishes nothing, and that job's report stands. */
void pipeline_run(Pipeline *pipeline, const Job *job);

/* Runs an errand that needs no runners, if all the tests have a verdict on this version. Unlike the
 * other calls it may overlap with a job, and does not wait for a search. */
void pipeline_consult(Pipeline *pipeline, const Version *version, Errand *errand);

/* Starts and warms runners for the next job. For a watched folder, when a job has finished. */
void pipeline_prepare(Pipeline *pipeline, Cancel *cancel);

/* Stops the runners, for a workspace that has been quiet for long. */
void pipeline_rest(Pipeline *pipeline);

/* The Checks of `darn doctor`, for any thread. It runs none of the workspace's code. `report` is
 * the latest, or NULL. */
GPtrArray *pipeline_diagnose(const char *root, const Version *version, const char *const *env,
                             const char *data_dir, const Report *report);
