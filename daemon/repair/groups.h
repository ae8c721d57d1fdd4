/* Divides failing tests by the code that they share, so that each bug gets a search of its own. */
#pragma once

#include "repair/queue.h"

/* A Queue for each group of `failing`, which holds Tests. */
GPtrArray *groups_form(const Case *sought, const Spectrum *spectrum, Pantry *pantry,
                       const GPtrArray *failing);

/* Adds the weightiest suspicions of all the queues to a report. */
void groups_report(const GPtrArray *queues, Report *report);
