/* The exam: the part of a job that runs the due tests, and brings the lab's ledger up to date. */
#pragma once

#include "workspace/scout.h"

typedef struct {
    Mission mission; /* but for `likeliest`; its budget is the job's */

    GPtrArray *scope; /* the TestFiles that the job is about; the caller's to free */
    guint ran;
    gboolean cut_short; /* it failed only because the job has the one fix that it wanted */
} Exam;

gboolean exam_take(Exam *exam, GError **error);

/* The report on the whole scope, after the exam. */
Report *exam_verdict(const Exam *exam);
