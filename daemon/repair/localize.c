#include "repair/localize.h"

#include <math.h>
#include <string.h>

#include "model/each.h"
#include "model/namesake.h"
#include "model/path.h"
#include "repair/edited.h"
#include "repair/spread.h"
#include "repair/terms.h"

/* How much each kind of evidence multiplies the odds. */
#define EDITED_LINE 200.0
#define EDITED_FUNCTION 8.0
#define THREW_HERE 5.0
#define ON_STACK 1.5
#define HINTED 8.0
#define NAMESAKE_FILE 4.0
#define NAMESAKE_FUNCTION 2.0
#define UNREAD 0.15
#define ONLY_AT_LOAD 0.3

/* How much better a probe must explain most failures than any explains them all. */
#define CRUCIAL 1.5

struct Spectrum {
    const Case *sought;
    guint32 *passing; /* by probe */
    guint all_passing;
    GHashTable *edited; /* from a Unit to its Alterations */
};

/* One call of localize(). */
typedef struct {
    const Spectrum *spectrum;
    const Test *lead;
    guint failures;
    guint32 *failing; /* by probe */
    GPtrArray *suspicions;
} Inquiry;

const Node *suspicion_next_own(const Node *statement, const Node *own)
{
    const Node *next = own + 1;

    while (node_holds(statement, next) &&
           (node_has(next, NODE_STATEMENT | NODE_FROZEN) || node_is(next, IS(BLOCK)) ||
            next->region != statement->region))
        next += next->size;
    return node_holds(statement, next) ? next : NULL;
}

static void count_reach(guint32 *counts, guint32 limit, const TestFile *file,
                        const GPtrArray *tests)
{
    guint32 probe;

    for (HitCursor at = hits_walk(file->loaded); hits_next(&at, &probe) && probe < limit;)
        counts[probe] += tests->len;
    EACH (const Test, test, tests) {
        g_autoptr(GBytes) own = hits_without(test->hits, file->loaded);

        for (HitCursor at = hits_walk(own); hits_next(&at, &probe) && probe < limit;)
            counts[probe]++;
    }
}

Spectrum *spectrum_new(const Case *sought)
{
    Spectrum *spectrum = g_new0(Spectrum, 1);
    guint32 limit = codebase_probe_limit(sought->codebase);
    GHashTableIter iter;
    gpointer path;
    gpointer green;

    spectrum->sought = sought;
    spectrum->passing = g_new0(guint32, limit);
    EACH (const TestFile, file, sought->scope) {
        g_autoptr(GPtrArray) passing = g_ptr_array_new();

        EACH (Test, test, file->tests)
            if (test->status == STATUS_PASSED)
                g_ptr_array_add(passing, test);
        count_reach(spectrum->passing, limit, file, passing);
        spectrum->all_passing += passing->len;
    }

    spectrum->edited = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_hash_table_iter_init(&iter, sought->green);
    while (g_hash_table_iter_next(&iter, &path, &green)) {
        const Unit *unit = codebase_find(sought->codebase, path);

        g_hash_table_insert(spectrum->edited, (gpointer)unit, edited_lines(unit->source, green));
    }
    return spectrum;
}

void spectrum_free(Spectrum *spectrum)
{
    g_free(spectrum->passing);
    g_hash_table_unref(spectrum->edited);
    g_free(spectrum);
}

/* Where a statement's own text ends: before the first statement inside it. */
static guint own_end(const Node *statement)
{
    EACH_UNDER (inner, statement)
        if (inner != statement && (node_has(inner, NODE_STATEMENT) || node_is(inner, IS(BLOCK))))
            return inner->start;
    return statement->end;
}

static gboolean was_edited(const Inquiry *inquiry, const Unit *unit, guint start, guint end)
{
    const GArray *alterations = g_hash_table_lookup(inquiry->spectrum->edited, unit);

    /* Whole lines, so that a deleted line counts against its neighbours. */
    start = source_line_start(unit->source, start);
    end = source_line_end(unit->source, end);
    for (guint i = 0; alterations != NULL && i < alterations->len; i++) {
        const Alteration *lines = &g_array_index(alterations, Alteration, i);

        if (lines->start == lines->end ? lines->start >= start && lines->start <= end + 2
                                       : lines->start <= end && lines->end > start)
            return TRUE;
    }
    return FALSE;
}

static double stack_odds(const Test *lead, const Source *source, const Node *statement)
{
    for (guint i = 0; i < lead->frames->len; i++) {
        const Place *frame = &g_array_index(lead->frames, Place, i);

        if (g_str_equal(frame->file, source->path) &&
            frame->line >= source_line(source, statement->start) &&
            frame->line <= source_line(source, own_end(statement)))
            return i == 0 ? THREW_HERE : ON_STACK;
    }
    return 1;
}

/* A title may name its function as {name} or {Class.name}. */
static gboolean is_hinted(const Test *lead, const Source *source, const Node *statement)
{
    for (const Node *function = node_ancestor(statement, IS(FUNCTION));
         function != NULL && strchr(lead->name, '{') != NULL;
         function = node_ancestor(function, IS(FUNCTION))) {
        Text name = source_function_name(source, function);
        Text owner = source_text(source, node_child(node_ancestor(function, IS(CLASS)), SLOT_NAME));
        g_autofree char *alone = g_strdup_printf("{%.*s}", TEXT_ARGS(name));
        g_autofree char *dotted = g_strdup_printf("%s%.*s.%.*s}", owner.size > 0 ? "{" : "",
                                                  TEXT_ARGS(owner), TEXT_ARGS(name));

        if (name.size > 0 && (strstr(lead->name, alone) || strstr(lead->name, dotted)))
            return TRUE;
    }
    return FALSE;
}

/* A test is mostly named after what it tests. Its file's name is no part of that. */
static gboolean is_namesake(const Test *lead, const Source *source, const Node *function)
{
    enum { SHORTEST = 4 };
    g_autofree char *name =
        function != NULL ? text_copy(source_function_name(source, function)) : NULL;

    return name != NULL && strlen(name) >= SHORTEST && strcasestr(lead->name, name) != NULL &&
           strcasestr(lead->file->path, name) == NULL;
}

/* Faults are likelier in some types of statement than in others. */
static double type_odds(const Node *statement)
{
    if (node_is(statement, IS(IF) | IS(LOOP) | IS(RETURN)) || !node_has(statement, NODE_STATEMENT))
        return 1;
    return node_is(statement, IS(THROW) | IS(TRY)) ? 0.4 : 0.8;
}

static void suspicion_free(gpointer data)
{
    Suspicion *suspicion = data;

    g_clear_pointer(&suspicion->terms, terms_free);
    g_free(suspicion);
}

static void suspect(Inquiry *inquiry, const Unit *unit, const Node *node, double file_odds)
{
    const Source *source = unit->source;
    const Test *lead = inquiry->lead;
    const Node *function = node_ancestor(node, IS(FUNCTION));
    guint32 probe = unit_probe(unit, node);
    Suspicion *suspicion = g_new(Suspicion, 1);
    double on_stack = stack_odds(lead, source, node);

    *suspicion = (Suspicion){
        .unit = unit,
        .node = node,
        .failing = inquiry->failing[probe],
        .passing = inquiry->spectrum->passing[probe],
        .edited = was_edited(inquiry, unit, node->start, own_end(node)),
        .on_stack = on_stack > 1,
        .hinted = is_hinted(lead, source, node),
        .at_load = hits_has(lead->file->loaded, probe),
        .in_test = hits_has(lead->hits, probe) && node->region != 0,
    };
    for (Formula formula = 0; formula < FORMULAS; formula++)
        suspicion->spectrum[formula] =
            formula_apply(formula, suspicion->failing, inquiry->failures, suspicion->passing,
                          inquiry->spectrum->all_passing);

    /* One cause must be reached by all its failures, and Ochiai alone is too lenient about that. */
    double weight = suspicion->spectrum[FORMULA_OCHIAI] *
                    pow((double)suspicion->failing / inquiry->failures, 1.5);

    if (suspicion->edited)
        weight = MAX(weight * EDITED_LINE, 2) * NAMESAKE_FILE;
    else if (function != NULL && was_edited(inquiry, unit, function->start, function->end))
        weight *= EDITED_FUNCTION * file_odds;
    else
        weight *= file_odds * (is_namesake(lead, source, function) ? NAMESAKE_FUNCTION : 1);
    if (!suspicion->in_test && !suspicion->edited && *lead->name != '\0')
        weight *= node->region == 0 ? UNREAD : ONLY_AT_LOAD;
    suspicion->weight = weight * on_stack * (suspicion->hinted ? HINTED : 1) * type_odds(node);
    g_ptr_array_add(inquiry->suspicions, suspicion);
}

static gboolean asserts(const Node *function)
{
    EACH_UNDER (node, function)
        if (node_is(node, IS(CALL)) && node_has(node, NODE_FROZEN))
            return TRUE;
    return FALSE;
}

gboolean is_editable(const Unit *unit, const Node *node)
{
    return !node_has(node, NODE_FROZEN) &&
           (!unit->is_test ||
            (node->region != 0 && !asserts(source_region(unit->source, node)->node)));
}

static gboolean has_values(const Node *statement)
{
    EACH_OWN (node, statement)
        if (node_has(node, NODE_VALUE) && !node_is(node, IS(FUNCTION) | IS(CLASS)) &&
            node->slot != SLOT_OBJECT)
            return TRUE;
    return FALSE;
}

static gboolean may_edit(const Unit *unit, const Node *node)
{
    gboolean stands_alone = node_has(node, NODE_STATEMENT) ||
                            (node->slot == SLOT_BODY && node_is(node_parent(node), IS(FUNCTION)));

    if (!stands_alone || node_is(node, IS(BLOCK)) || (node->region == 0 && !has_values(node)))
        return FALSE;
    return is_editable(unit, node);
}

static gboolean is_under_test(const Case *sought, const Test *lead, const Unit *unit)
{
    const Pool *pool = sought->pools != NULL ? sought->pools->pdata[lead->file->project] : NULL;

    if (unit == NULL || unit->is_test)
        return FALSE;
    return pool == NULL || pool_project(pool)->frozen == NULL ||
           (path_under(unit->source->path, pool_project(pool)->frozen) == NULL &&
            ledger_find(sought->ledger, lead->file->project, unit->source->path) == NULL);
}

static GPtrArray *reached_units(const Case *sought, const Test *lead)
{
    const Codebase *codebase = sought->codebase;
    GPtrArray *units = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GBytes) reach = NULL;
    gboolean runs_other_code = FALSE;
    guint32 probe;

    hits_add(&reach, lead->hits);
    hits_add(&reach, lead->file->loaded);
    for (HitCursor at = hits_walk(reach); hits_next(&at, &probe);) {
        const Unit *unit = codebase_spot(codebase, probe)->unit;

        if (g_hash_table_add(seen, (gpointer)unit) && is_under_test(sought, lead, unit))
            g_ptr_array_add(units, (gpointer)unit);
        runs_other_code |= unit != NULL && !unit->is_test && hits_has(lead->hits, probe);
    }

    /* A test file's functions are the code under test only if the test runs no other. */
    const Unit *own = codebase_find(codebase, lead->file->path);

    if (own != NULL && own->is_test && own->bases != NULL && !runs_other_code &&
        !own->source->language->probes_tests)
        g_ptr_array_add(units, (gpointer)own);
    return units;
}

static int by_weight(const void *a, const void *b)
{
    double first = (*(const Suspicion *const *)a)->weight;
    double second = (*(const Suspicion *const *)b)->weight;

    return (first < second) - (first > second);
}

/* By probe. */
static guint32 *count_failing(const Spectrum *spectrum, const GPtrArray *failing)
{
    guint32 limit = codebase_probe_limit(spectrum->sought->codebase);
    guint32 *counts = g_new0(guint32, limit);
    g_autoptr(GPtrArray) one = g_ptr_array_new();

    g_ptr_array_set_size(one, 1);
    EACH (Test, test, failing) {
        one->pdata[0] = test;
        count_reach(counts, limit, test->file, one);
    }
    return counts;
}

guint32 spectrum_crux(const Spectrum *spectrum, const GPtrArray *failing)
{
    g_autofree guint32 *counts = count_failing(spectrum, failing);
    guint32 limit = codebase_probe_limit(spectrum->sought->codebase), crux = G_MAXUINT32;
    double best = 0, common = 0;

    for (guint32 probe = 0; probe < limit; probe++) {
        double ochiai = 2 * counts[probe] > failing->len
                            ? formula_apply(FORMULA_OCHIAI, counts[probe], failing->len,
                                            spectrum->passing[probe], spectrum->all_passing)
                            : 0;

        crux = ochiai > best ? probe : crux;
        best = MAX(best, ochiai);
        common = counts[probe] == failing->len ? MAX(common, ochiai) : common;
    }
    return best >= CRUCIAL * common ? crux : G_MAXUINT32;
}

GPtrArray *localize(const Spectrum *spectrum, const Test *lead, const GPtrArray *failing)
{
    g_autofree guint32 *counts = count_failing(spectrum, failing);
    g_autoptr(GPtrArray) units = reached_units(spectrum->sought, lead);
    Inquiry inquiry = {spectrum, lead, failing->len, counts,
                       g_ptr_array_new_with_free_func(suspicion_free)};
    GPtrArray *suspicions = inquiry.suspicions;

    EACH (const Unit, unit, units) {
        gboolean is_subject = namesake_of(lead->file->path, unit->source->path) == NAMESAKE_EXACTLY;

        EACH_UNDER (node, unit->source->root)
            if (may_edit(unit, node) && test_reaches(lead, unit_probe(unit, node)))
                suspect(&inquiry, unit, node, is_subject ? NAMESAKE_FILE : 1);
    }

    spread_suspicion(suspicions);
    g_ptr_array_sort(suspicions, by_weight);
    for (guint i = suspicions->len; i-- > 0;)
        ((Suspicion *)suspicions->pdata[i])->weight /= ((Suspicion *)suspicions->pdata[0])->weight;
    return suspicions;
}
