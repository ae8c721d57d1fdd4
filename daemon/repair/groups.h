/* Divides failing tests by the code that they share, so that each bug gets a search of its own. */
#pragma once

#include "repair/queue.h"

/* A Queue for each group of `failing`, which holds Tests. */
GPtrArray *groups_form(const Case *sought, const Spectrum *spectrum, Pantry *pantry,
                       const GPtrArray *failing);

/* Failures that share only a utility are one group, and yet may each have a bug of their own. For
 * when the common cause has not turned up: adds a Queue for each part of such a group. */
void groups_divide(const Case *sought, const Spectrum *spectrum, Pantry *pantry,
                   const GPtrArray *unfixed, GPtrArray *queues);

/* Adds the weightiest suspicions of all the queues to a report. */
void groups_report(const GPtrArray *queues, Report *report);
