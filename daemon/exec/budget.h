/* When work must stop: on a newer save, or at a deadline. */
#pragma once

#include "model/cancel.h"

typedef struct {
    Cancel *cancel;
    gint64 deadline; /* monotonic time; 0 for none */
} Budget;

static inline gboolean budget_spent(const Budget *budget)
{
    return cancel_requested(budget->cancel) ||
           (budget->deadline != 0 && g_get_monotonic_time() >= budget->deadline);
}
