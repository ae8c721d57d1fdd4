/* An inquiry into one model: what the Analyzer has said of it, and the instances that candidates
 * are tested on. One thread at a time. */
#pragma once

#include "alloy/analyzer.h"
#include "alloy/evaluate.h"
#include "store/cache.h"

typedef struct {
    guint goal;
    guint scope;     /* the command whose scope is used: the goal itself, unless that is a guard */
    gboolean larger; /* one scope up */
} Query;

/* The instances for one query. Each is a test: where the goal should have no instance it must fail
 * on them all. Where it should have one, no instance is known to be wanted, so each is a
 * hypothesis, and to hold on any of them will do. */
typedef struct {
    Query query;
    gboolean heeded;
    GPtrArray *instances;
    GPtrArray *sheets; /* of those, the best refuters first; none unless the goal is native */
    GHashTable *seen;  /* their hashes */
    json_t *exhibits;  /* those that the Analyzer gave, in its form */
    Draft gathered;    /* the last one that its goal was found to fail on */
} Dossier;

typedef struct {
    Spec *spec;
    Analyzer *analyzer;
    Cache *cache;
    Hash context;    /* what cached answers rest on, beyond the model */
    gboolean forget; /* pay no heed to them */
    Budget budget;
    Machine *machine;
    GRand *random;
    GHashTable *answers;
    GPtrArray *dossiers;
    guint revision;    /* grows when a dossier does */
    gboolean *edited;  /* for each paragraph, since the model was last green */
    GHashTable *green; /* the spec_hash() of each body and formula back then; may be NULL */
    guint64 candidates, evaluations;
    guint solved;
    GError *error; /* why the Analyzer last refused */
} Inquiry;

/* Takes the spec. The caller sets the members from `analyzer` to `budget`. */
Inquiry *inquiry_new(Spec *spec);
void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

/* Time spent so far, in units of about a nanosecond that are the same on every run. */
static inline guint64 inquiry_work(const Inquiry *inquiry)
{
    return inquiry->machine->slab.work;
}

static inline gboolean inquiry_was_green(const Inquiry *inquiry, const Expr *expr)
{
    return inquiry->green != NULL &&
           g_hash_table_contains(inquiry->green, HASH_KEY(spec_hash(inquiry->spec, expr)));
}

#define WORK_MS ((guint64)500 * 1000)

typedef struct {
    enum { ANSWER_MET, ANSWER_UNMET, ANSWER_LATE, ANSWER_REFUSED } kind; /* of the expectation */
    json_t *instance; /* if there is one; it lives as long as the inquiry */
} Answer;

/* `text` is the draft's, or NULL for the model as it was saved. `limit_ms` is processor time. */
Answer inquiry_ask(Inquiry *inquiry, const char *text, Query query, guint limit_ms);

/* The query's dossier, which is heeded from now on. A new one starts with the instances that
 * earlier searches needed. */
Dossier *inquiry_open(Inquiry *inquiry, Query query, Draft draft);

/* Adds an instance of the Analyzer's, and others near it that set the draft's parts apart. */
void inquiry_file(Inquiry *inquiry, Dossier *dossier, Draft draft, json_t *json);

/* The lanes of a sheet in which a formula holds under a draft; none if that is too costly to say.
 */
Lanes inquiry_test(Inquiry *inquiry, Draft draft, const Sheet *sheet, const Expr *formula);

/* The share of some instances on which a formula without parameters differs between two drafts;
 * negative for any other paragraph, or if there are none. */
double inquiry_drift(Inquiry *inquiry, Draft from, Draft to, guint paragraph);

/* Whether a draft passes the tests of every dossier that is heeded. With `lenient`, of those that
 * are reliable. */
gboolean inquiry_holds(Inquiry *inquiry, Draft draft, gboolean lenient);

static inline const Goal *dossier_goal(const Inquiry *inquiry, const Dossier *dossier)
{
    return &inquiry->spec->goals[dossier->query.goal];
}
