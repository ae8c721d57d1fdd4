/* The codebase: every source of one workspace, parsed, with ids for the probes of its code.
 *
 * In a very large workspace most sources start out dormant: they have no unit, and like documents
 * they count only if a run reads them. One wakes when it is saved or asked for.
 *
 * One thread updates it; between updates any number may read it. */
#pragma once

#include "exec/scene.h"
#include "model/hits.h"
#include "store/cache.h"
#include "syntax/source.h"

typedef struct {
    Source *source;
    gboolean is_test; /* tests or their helpers, going by its path */
    guint32 *bases;   /* the first probe of each region; NULL if the file is not instrumented */
} Unit;

/* Where a probe is. */
typedef struct {
    const Unit *unit; /* NULL if its function is no longer in the codebase */
    guint32 region, block;
} Spot;

typedef struct Codebase Codebase;

/* `languages` is NULL-terminated. */
Codebase *codebase_new(const char *root, const Language *const *languages, Cache *cache);
void codebase_free(Codebase *codebase);

/* Where tests get probes, leaves unparsed those that the settings do not select, which then count
 * as data. The settings must be the same for every update. */
void codebase_narrow(Codebase *codebase, const Settings *settings);

/* Takes in what changed. DARN_ERROR_STALE if a newer save got in the way; the next update makes
 * up for that. */
gboolean codebase_update(Codebase *codebase, Version *version, GError **error);

gboolean codebase_is_drowsy(const Codebase *codebase); /* whether any source may be dormant */
gboolean codebase_is_dormant(const Codebase *codebase, const char *path);

/* Gives units to the dormant sources among these paths, or of a project. Errors as for an update.
 */
gboolean codebase_wake(Codebase *codebase, const GPtrArray *paths, GError **error);
gboolean codebase_wake_project(Codebase *codebase, const Project *project, GError **error);

/* Takes the probes out of a unit, for as long as its text stands. Errors as for an update. */
gboolean codebase_shun(Codebase *codebase, const char *path, GError **error);
gboolean codebase_shuns_any(const Codebase *codebase);

const Unit *codebase_find(const Codebase *codebase, const char *path);

/* All of them, by path. The caller frees the array. */
GPtrArray *codebase_units(const Codebase *codebase);

/* The workspace as the user has it, and with probes. */
const Scene *codebase_plain_scene(const Codebase *codebase);
const Scene *codebase_probed_scene(const Codebase *codebase);

guint32 codebase_probe_limit(const Codebase *codebase); /* above every id in use */
const Spot *codebase_spot(const Codebase *codebase, guint32 probe);
const ProbeSet *codebase_live_probes(const Codebase *codebase);
const ProbeSet *codebase_module_probes(const Codebase *codebase); /* those outside functions */

static inline guint32 unit_probe(const Unit *unit, const Node *node)
{
    return unit->bases[node->region] + node->block;
}

/* A patched copy of a unit with probes, which keep their ids in the functions that are unchanged.
 */
GBytes *codebase_instrument_patched(const Codebase *codebase, const Unit *unit, GBytes *patched);

/* A sum over all that coverage cannot see: which files there are, and the content of those that are
 * neither instrumented nor documents. codebase_backdrop_of() is one file's content's part in it. */
Hash codebase_backdrop(const Codebase *codebase);
Hash codebase_backdrop_of(const Codebase *codebase, const char *path);

/* Whether a file is, by its name, only for people to read. */
gboolean codebase_is_document(const char *path);

/* Whether a change to this file would show in neither the probes nor the backdrop. */
gboolean codebase_overlooks(const Codebase *codebase, const char *path);

/* The ids that have been given out and the sources that are awake, to be restored before the first
 * update. */
#define CODEBASE_VARIANT "(ttbaaya(tuu)at)"
GVariant *codebase_save(const Codebase *codebase); /* floating */
void codebase_restore(Codebase *codebase, GVariant *variant);

/* Whether most ids belong to functions that are gone, and a new codebase would be leaner. */
gboolean codebase_is_cluttered(const Codebase *codebase);
