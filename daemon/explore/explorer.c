#include "explore/explorer.h"

#include <math.h>

#include "explore/catalog.h"
#include "explore/repertoire.h"
#include "model/each.h"
#include "syntax/scripting.h"

enum { MOST_SEEDS = 600, MOST_PARENTS = 400, CONTESTANTS = 4, MOST_BEST = 12, TRIES = 6 };

/* Scripts after which it also draws on calls that go nowhere near the aim. */
enum { NARROW_SCRIPTS = 150, WIDE_SEEDS = 300 };

/* For an aim that ventures. */
enum { FEW_SEEDS = 200, EAGER_SEEDS = 64, ORDINARY_SCRIPTS = 192 };

/* A script that is worth varying. */
typedef struct {
    Script *script;
    json_t *types, *gauges;
    Hits *hits;
    double merit;
    guint children;
} Parent;

struct Explorer {
    Grounds grounds;
    Aim aim;
    Muse muse;
    Catalog *catalog;
    json_t *oddities;
    GPtrArray *seeds; /* of Script */
    guint next_seed;
    guint own_seeds;  /* the first so many reach the aim or its callers */
    gboolean widened; /* it has the others too */
    GPtrArray *parents;
    GHashTable *proposed; /* hashes of scripts */
    GHashTable *features; /* what some take has shown */
    GArray *distances;    /* of double, by gauge: the least so far, or 0 */
    gboolean reached;     /* a routine of the aim, without a fault */
};

static void parent_free(gpointer data)
{
    Parent *parent = data;

    json_decref(parent->script);
    json_decref(parent->types);
    json_decref(parent->gauges);
    g_bytes_unref(parent->hits);
    g_free(parent);
}

static void read_constants(Explorer *explorer, const GArray *routines)
{
    for (guint i = 0; routines != NULL && i < routines->len; i++)
        lexicon_read(explorer->muse.lexicon, &g_array_index(routines, Routine, i),
                     explorer->muse.chance);
}

static void stress_edits(Explorer *explorer)
{
    const Aim *aim = &explorer->aim;

    for (guint i = 0; aim->others != NULL && i < aim->routines->len; i++) {
        const Routine *routine = &g_array_index(aim->routines, Routine, i);

        for (guint j = 0; j < aim->others->len; j++) {
            const Routine *other = &g_array_index(aim->others, Routine, j);

            if (routine_key(routine->unit->source, routine->node) !=
                routine_key(other->unit->source, other->node))
                continue;
            lexicon_stress(explorer->muse.lexicon, routine, other, explorer->muse.chance);
            lexicon_stress(explorer->muse.lexicon, other, routine, explorer->muse.chance);
        }
    }
}

static void add_seeds(Explorer *explorer, const GPtrArray *seeds)
{
    if (seeds == NULL)
        return;
    EACH (const Seed, seed, seeds) {
        g_ptr_array_add(explorer->seeds, json_incref(seed->script));
        if (seed->recorded)
            catalog_study(explorer->catalog, seed->script);
    }
}

/* Other calls hold options and texts that the aim's own lack, and its callers hold constants. */
static void widen(Explorer *explorer)
{
    const GArray *routines = catalog_routines(explorer->catalog);
    const Unit *unit = g_array_index(routines, Routine, 0).unit;
    g_autoptr(GPtrArray) found = explorer->aim.seeds == NULL
                                     ? repertoire_around(&explorer->grounds, unit, WIDE_SEEDS)
                                     : NULL;

    explorer->widened = TRUE;
    add_seeds(explorer, found);
    for (guint i = 0; i < routines->len; i++) {
        const Routine *routine = &g_array_index(routines, Routine, i);

        if (!explorer->reached && i <= explorer->aim.routines->len)
            lexicon_read(explorer->muse.lexicon, routine, explorer->muse.chance);
        lexicon_skim(explorer->muse.lexicon, routine->unit->source, explorer->muse.chance);
    }
}

static void gather_seeds(Explorer *explorer, const Grounds *grounds)
{
    const Aim *aim = &explorer->aim;
    guint most = aim->ventures ? FEW_SEEDS : MOST_SEEDS;
    g_autoptr(GPtrArray) found =
        aim->seeds == NULL ? repertoire_seeds(grounds, aim->routines, most) : NULL;

    /* No call has reached it yet, but one that reached its callers may be made to. */
    if (found != NULL && found->len == 0) {
        g_ptr_array_unref(found);
        found = repertoire_seeds(grounds, catalog_routines(explorer->catalog), most);
    }
    add_seeds(explorer, found != NULL ? found : aim->seeds);
    explorer->own_seeds = explorer->seeds->len;
}

Explorer *explorer_new(const Grounds *grounds, Stage *stage, const Aim *aim, GError **error)
{
    g_autoptr(Explorer) explorer = g_new0(Explorer, 1);

    const char *oddities =
        g_array_index(aim->routines, Routine, 0).unit->source->language->scripting->oddities;

    explorer->grounds = *grounds;
    explorer->aim = *aim;
    explorer->oddities = oddities != NULL ? json_loads(oddities, 0, NULL) : NULL;
    muse_init(&explorer->muse);
    explorer->seeds = scripts_new();
    explorer->parents = g_ptr_array_new_with_free_func(parent_free);
    explorer->proposed = g_hash_table_new(NULL, NULL);
    explorer->features = g_hash_table_new(NULL, NULL);
    explorer->distances = g_array_new(FALSE, TRUE, sizeof(double));
    explorer->catalog = catalog_new(grounds, stage, &explorer->aim, &explorer->muse, error);
    if (explorer->catalog == NULL)
        return NULL;
    read_constants(explorer, aim->routines);
    read_constants(explorer, aim->others);
    stress_edits(explorer);
    gather_seeds(explorer, grounds);
    return g_steal_pointer(&explorer);
}

void explorer_free(Explorer *explorer)
{
    g_clear_pointer(&explorer->catalog, catalog_free);
    muse_clear(&explorer->muse);
    json_decref(explorer->oddities);
    g_ptr_array_unref(explorer->seeds);
    g_ptr_array_unref(explorer->parents);
    g_hash_table_unref(explorer->proposed);
    g_hash_table_unref(explorer->features);
    g_array_unref(explorer->distances);
    g_free(explorer);
}

static double appeal(const Parent *parent)
{
    return parent->merit / (4 + parent->children);
}

static Parent *choose_parent(const Explorer *explorer)
{
    Parent *best = explorer->parents->pdata[muse_below(&explorer->muse, explorer->parents->len)];

    for (guint i = 1; i < CONTESTANTS + explorer->parents->len / 16; i++) {
        Parent *parent =
            explorer->parents->pdata[muse_below(&explorer->muse, explorer->parents->len)];

        if (appeal(parent) > appeal(best))
            best = parent;
    }
    best->children++;
    return best;
}

static gboolean drop_step(const Muse *muse, Script **script)
{
    gboolean kept[SCRIPT_MAX_STEPS];
    guint count = json_array_size(*script);
    guint gone = muse_below(muse, count);
    json_auto_t *whole = *script;

    for (guint i = 0; i < count; i++)
        kept[i] = i != gone;
    *script = script_keep(whole, kept);
    return TRUE;
}

static gboolean repeat_step(const Muse *muse, Script *script)
{
    json_t *step = json_array_get(script, muse_below(muse, json_array_size(script)));

    return value_is_bound(step) && json_array_append_new(script, json_deep_copy(step)) == 0;
}

static Script *breed(Explorer *explorer)
{
    const Muse *muse = &explorer->muse;
    const Parent *parent = choose_parent(explorer);
    Script *child = json_deep_copy(parent->script);

    if (explorer->aim.ventures && g_hash_table_size(explorer->proposed) > ORDINARY_SCRIPTS &&
        muse_one_in(muse, 5) && vary_kind(muse, child, explorer->oddities))
        return child;

    guint roll = muse_below(muse, 20);
    gboolean changed = roll < 4    ? vary_toward(muse, child, parent->gauges)
                       : roll < 8  ? catalog_extend(explorer->catalog, child, parent->types)
                       : roll < 10 ? catalog_reargue(explorer->catalog, child, parent->types)
                       : roll < 11 ? repeat_step(muse, child)
                       : roll < 12 ? json_array_size(child) > 2 && drop_step(muse, &child)
                                   : FALSE;

    if (!changed && !vary_value(muse, child))
        catalog_extend(explorer->catalog, child, parent->types);
    while (muse_one_in(muse, 3))
        vary_value(muse, child);
    return child;
}

/* The first ones keep to the samples, which make the plainest examples. */
static Script *invent(Explorer *explorer)
{
    enum { PLAIN = 12 };
    Script *script = catalog_invent(explorer->catalog,
                                    explorer->widened &&
                                        muse_one_in(&explorer->muse, explorer->reached ? 8 : 2));

    while (script != NULL && g_hash_table_size(explorer->proposed) > PLAIN &&
           muse_one_in(&explorer->muse, 2))
        vary_value(&explorer->muse, script);
    return script;
}

static Script *next_script(Explorer *explorer, guint position)
{
    const Muse *muse = &explorer->muse;
    gboolean has_parents = explorer->parents->len > 0;
    gboolean is_eager = explorer->aim.ventures
                            ? explorer->next_seed < EAGER_SEEDS
                            : explorer->next_seed < explorer->own_seeds || !explorer->reached;

    /* Varying the seeds that did well does not wait for all the others. */
    if (explorer->next_seed < explorer->seeds->len &&
        (!has_parents || (is_eager ? position % 3 != 0 : position % 8 == 0)))
        return json_incref(explorer->seeds->pdata[explorer->next_seed++]);
    if (!has_parents || muse_one_in(muse, explorer->reached ? 8 : 2))
        return invent(explorer);
    return breed(explorer);
}

GPtrArray *explorer_propose(Explorer *explorer, guint count)
{
    GPtrArray *scripts = scripts_new();

    if (!explorer->widened &&
        (explorer->own_seeds == 0 || g_hash_table_size(explorer->proposed) >= NARROW_SCRIPTS))
        widen(explorer);
    for (guint i = 0; scripts->len < count && i < TRIES * count; i++) {
        json_auto_t *script = next_script(explorer, i);

        if (json_array_size(script) > 0 && json_array_size(script) <= SCRIPT_MAX_STEPS &&
            g_hash_table_add(explorer->proposed, HASH_KEY(value_hash(script))))
            g_ptr_array_add(scripts, json_incref(script));
    }
    return scripts;
}

static gboolean is_new(Explorer *explorer, Hash feature)
{
    return g_hash_table_add(explorer->features, HASH_KEY(feature));
}

/* Whether a comparison came out in a new way, or its sides came closer than ever. */
static gboolean gauges_advance(Explorer *explorer, const json_t *gauges)
{
    enum { MOST_IDS = 1024 };
    gboolean advanced = FALSE;

    EACH_JSON (gauge, gauges) {
        guint id = (guint)json_integer_value(json_array_get(gauge, 0)) % MOST_IDS;
        double distance = json_number_value(json_array_get(gauge, 2));

        g_array_set_size(explorer->distances, MAX(explorer->distances->len, id + 1));

        double *least = &g_array_index(explorer->distances, double, id);

        advanced |= is_new(explorer, hash_add(id, json_integer_value(json_array_get(gauge, 1))));
        if (distance > 0 && (*least == 0 || distance < *least)) {
            *least = distance;
            advanced = TRUE;
        }
    }
    return advanced;
}

/* Which blocks of the aim's routines it ran, as a whole. */
static Hash path_of(const Aim *aim, Hits *hits)
{
    Hash path = 0;

    for (guint i = 0; i < aim->routines->len; i++) {
        const Routine *routine = &g_array_index(aim->routines, Routine, i);
        const Node *body = node_child(routine->node, SLOT_BODY);
        guint probes =
            routine_reached(routine, hits) ? source_region(routine->unit->source, body)->probes : 0;

        for (guint j = 0; j < probes; j++)
            path = hash_add(path, hits_has(hits, routine->unit->bases[body->region] + j));
    }
    return path;
}

static void adopt(Explorer *explorer, Script *script, const Take *take, double merit)
{
    Parent *parent = g_new(Parent, 1);
    guint worst = 0;

    /* What comes after a step that did not return never runs. */
    *parent = (Parent){script_prefix(script, take->steps + 1),
                       json_incref(take->types),
                       json_incref(take->gauges),
                       g_bytes_ref(take->hits),
                       merit,
                       0};
    g_ptr_array_add(explorer->parents, parent);
    if (explorer->parents->len <= MOST_PARENTS)
        return;
    for (guint i = 0; i < explorer->parents->len; i++)
        if (appeal(explorer->parents->pdata[i]) < appeal(explorer->parents->pdata[worst]))
            worst = i;
    g_ptr_array_remove_index_fast(explorer->parents, worst);
}

/* The nearer to the aim, the sounder and the lighter, the better. */
static double merit_of(const Explorer *explorer, const Script *script, const Take *take)
{
    double merit = 1;

    if (routines_reached(explorer->aim.routines, take->hits))
        merit = 8;
    else if (routines_reached(catalog_routines(explorer->catalog), take->hits) ||
             catalog_has_lead(explorer->catalog, take->types))
        merit = 3;
    return merit * (take->ending <= ENDING_THREW ? 1 : 0.2) * (script_is_odd(script) ? 0.5 : 1) /
           sqrt(value_weight(script) + take->fuel / 20.0);
}

gboolean explorer_learn(Explorer *explorer, Script *script, const Take *take, gboolean promising)
{
    const Aim *aim = &explorer->aim;
    gboolean sound = take->ending <= ENDING_THREW;
    gboolean reaches = routines_reached(aim->routines, take->hits);
    gboolean wanted = FALSE;
    guint32 probe;

    if (take->ending > ENDING_FAULTED)
        return FALSE;

    /* A path that one script found by a fault is still news when another finds it without. */
    gboolean turns = is_new(explorer, hash_add(path_of(aim, take->hits), sound));
    gboolean novel = turns;

    for (guint i = 0; aim->wanted != NULL && i < aim->wanted->len; i++)
        wanted |= hits_has(take->hits, g_array_index(aim->wanted, guint32, i));
    for (HitCursor at = hits_walk(take->hits); hits_next(&at, &probe);)
        novel |= is_new(explorer, 8 * (Hash)probe + 4 * wanted + 2 * reaches + sound);
    EACH_JSON (type, take->types)
        novel |= is_new(explorer, value_hash(type));
    turns |= sound && gauges_advance(explorer, take->gauges);
    novel |= turns;
    explorer->reached |= reaches && sound;
    if (novel || promising)
        adopt(explorer, script, take,
              merit_of(explorer, script, take) * (turns ? 3 : 1) * (wanted ? 4 : 1) *
                  (promising ? 3 : 1));
    return turns || (novel && wanted);
}

const char *explorer_obstacle(const Explorer *explorer)
{
    return explorer->own_seeds == 0 && !explorer->reached ? catalog_obstacle(explorer->catalog)
                                                          : NULL;
}

static int by_merit(const void *a, const void *b)
{
    double left = (*(Parent *const *)a)->merit;
    double right = (*(Parent *const *)b)->merit;

    return (left < right) - (left > right);
}

GPtrArray *explorer_best(const Explorer *explorer, const Routine *routine)
{
    GPtrArray *best = scripts_new();

    g_ptr_array_sort(explorer->parents, by_merit);
    EACH (const Parent, parent, explorer->parents)
        if (best->len < MOST_BEST && routine_reached(routine, parent->hits))
            g_ptr_array_add(best, json_incref(parent->script));
    return best;
}
