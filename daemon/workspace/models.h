/* A workspace's models, beside its code. Each job runs on both at once, and publishes one report.
 */
#pragma once

#include "workspace/lab.h"

typedef struct Models Models;

Models *models_new(void);
void models_free(Models *models);

/* Calls `run_code` with the job, or with a copy that publishes through this. Of the lab it reads
 * only what never changes. */
typedef void (*RunCode)(const Job *job, gpointer data);
void models_run(Models *models, const Lab *lab, const Job *job, RunCode run_code, gpointer data);

void models_prepare(Models *models, Cancel *cancel);
void models_rest(Models *models);

/* A patch that says in its model whether an instance is wanted: the one, among those that the
 * report's fixes rest on, whose id starts so. For any thread. */
Patch *models_mark(const Report *report, const char *id, gboolean wanted, GError **error);

/* Adds Checks, and returns whether the workspace has any models. */
gboolean models_diagnose(const Survey *survey, GPtrArray *checks);
