/* An edition: the codebase with other texts for some of its sources, as an earlier save or a fix
 * has them, and with taps that tell exploration more than probes do.
 *
 * One thread makes it; once its scene has been asked for, any may read it. */
#pragma once

#include "explore/routine.h"

typedef struct Edition Edition;

/* The codebase as it is, which must stay so while the edition lives. */
Edition *edition_new(const Codebase *codebase);
void edition_free(Edition *edition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edition, edition_free)

/* Gives a source another text, whose probes get ids of this edition's own. The codebase need not
 * have the file, and for NULL the edition does not. */
void edition_put(Edition *edition, const char *path, GBytes *text);

/* Has the comparisons under a node of one of its units measured; see Gauge. */
void edition_gauge(Edition *edition, const Unit *unit, const Node *node);

/* The id of a comparison's gauge, or -1. */
int edition_gauge_of(const Edition *edition, const Node *comparison);

/* Has every function report its calls, for recording. */
void edition_tap(Edition *edition);

const Scene *edition_scene(Edition *edition);

const Unit *edition_find(const Edition *edition, const char *path);

/* Whether a name is in the sources that set it apart from another edition, and not in that one's.
 */
gboolean edition_owns_name(const Edition *edition, const Edition *other, Text name);

/* The units with probes that hold no tests, by path. */
const GPtrArray *edition_units(Edition *edition);

/* The routine that a probe is in. Its node is NULL at the top level, and its unit if there is no
 * such probe. */
Routine edition_routine(const Edition *edition, guint32 probe);

/* Whether a run reached a routine. */
gboolean routine_reached(const Routine *routine, Hits *hits);
gboolean routines_reached(const GArray *routines, Hits *hits); /* any of them */
