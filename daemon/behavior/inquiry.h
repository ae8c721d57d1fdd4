/* An inquiry: runs generated inputs on two editions, to learn which alterations changed behaviour.
 */
#pragma once

#include "behavior/alteration.h"

typedef struct {
    const Grounds *grounds;
    Edition *editions[SIDES];
    GPtrArray *alterations;
    GTimeSpan patience; /* for each file; 0 for the usual, which ends once nothing new turns up */
    gint64 until;       /* monotonic time after which no more inputs are tried */
    gboolean quick;     /* one witness will do, and it need not be small */

    /* Hears of each new witness. May be NULL. */
    void (*found)(gpointer data);
    gpointer data;
} Inquiry;

/* Gives each alteration a witness, a reason, or else inputs on which the sides agreed. FALSE if it
 * was cut short, so that another try might say more. */
gboolean inquire(const Inquiry *inquiry);
