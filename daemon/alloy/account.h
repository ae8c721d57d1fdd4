/* What a report says of one model: its verdict, and its fixes with their evidence. */
#pragma once

#include "alloy/mend.h"

/* Sets the state and the counts, and adds failures and problems. `refusals` has the Analyzer's
 * reason for each command that it refused. */
void account_for_verdict(const Spec *spec, const Remedy *saved, char *const *refusals,
                         Report *report);

/* `started` is the monotonic time of the save or the request. */
void account_for_remedy(const Inquiry *inquiry, const Remedy *saved, const Remedy *remedy,
                        gint64 started, Report *report);
