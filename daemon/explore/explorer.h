/* The explorer: proposes scripts that reach some code, and learns from how they did.
 *
 * It starts from recorded calls, and from calls that it invents out of types and constants. A
 * script that takes a new branch, or brings the two sides of a comparison closer, is varied
 * further. The same code and the same takes give the same proposals. Its user performs them and
 * judges them:
 *
 *     edition_gauge(edition, unit, function);
 *     stage = stage_new(pool, USE_EXPLORE, edition, budget);
 *     explorer = explorer_new(grounds, stage, &(Aim){routines, .wanted = probes}, error);
 *     while (...) {
 *         scripts = explorer_propose(explorer, 64);
 *         takes = stage_perform(stage, scripts, (Manner){0}, error);
 *         for (...)
 *             explorer_learn(explorer, script, take, FALSE);
 *     }
 *
 * One thread at a time. */
#pragma once

#include "explore/grounds.h"
#include "explore/stage.h"

typedef struct {
    const GArray *routines; /* of Routine, in the stage's edition */
    const GArray *wanted;   /* of guint32: probes that matter most; may be NULL */

    /* Routines of another edition, whose constants and uses of parameters count too; or NULL. */
    const GArray *others;
    const GPtrArray *seeds; /* of Seed, in place of the repertoire's; may be NULL */

    /* It is after code that no seed reaches. It spends less on the seeds, and once ordinary inputs
     * have had their chance, tries values of other kinds; see script_is_odd(). */
    gboolean ventures;
} Aim;

typedef struct Explorer Explorer;

/* Fails if the routines' modules do not load. The aim's arrays must outlive it, like the stage. */
Explorer *explorer_new(const Grounds *grounds, Stage *stage, const Aim *aim, GError **error);
void explorer_free(Explorer *explorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explorer, explorer_free)

/* Up to `count` Scripts that it has not proposed before. None if it has run out. */
GPtrArray *explorer_propose(Explorer *explorer, guint count);

/* Returns whether it showed anything new in the aim. `promising` has it varied even if not. */
gboolean explorer_learn(Explorer *explorer, Script *script, const Take *take, gboolean promising);

/* Why it knows no call that leads to the aim, or NULL if it does. It may yet come upon one. */
const char *explorer_obstacle(const Explorer *explorer);

/* The Scripts that reached a routine in ways of their own, the best first. */
GPtrArray *explorer_best(const Explorer *explorer, const Routine *routine);
