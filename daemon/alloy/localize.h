/* Where a model is most likely wrong. A formula is suspect for each failing instance that would
 * pass if the formula were true there, or false, and cleared by each passing one that needs it as
 * it is. */
#pragma once

#include "alloy/mend.h"

/* Adds Suspects for each formula of suspicion, in no order. */
void localize_model(Inquiry *inquiry, const Remedy *saved, Report *report);

/* Adds the line at an offset, as the surest of suspects. */
void localize_at(Inquiry *inquiry, const Remedy *saved, guint paragraph, guint offset,
                 Report *report);
