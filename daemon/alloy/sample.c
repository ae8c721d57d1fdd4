#include "alloy/sample.h"

#include "model/each.h"

enum {
    MOST_VISITS = 160, /* on one sheet */
    MOST_POINTS = 18,  /* for one test */
    FEW_POINTS = 3,    /* of those that each stand alone */
    ALWAYS_STUDIED = 3,
    POINT_WORK = 600,
};

/* One binding at which the evaluator came to the hole. */
typedef struct {
    Hash key;
    Lanes care, must;
    Rel values[MAX_SCOPE];
} Visit;

/* One mesh, with the hole forced. */
typedef struct {
    Sample *sample;
    Mesh mesh;
    GArray *visits;
    Lanes forced;  /* the hole's value */
    int flipped;   /* but the opposite at this visit */
    Lanes crowded; /* lanes with visits that there was no room for */
    Lanes telling; /* lanes that pass with just one of true and false throughout */
    Lanes wanted;  /* which of them */
} Study;

/* One test that could join the sample. */
typedef struct {
    const Study *study;
    guint lane, visits, musts;
    guint rank;
} Entrant;

static Visit *visit_at(const Study *study, guint index)
{
    return &g_array_index(study->visits, Visit, index);
}

static Lanes force(Machine *machine, Lanes care, gpointer data)
{
    Study *study = data;
    const Surroundings *surroundings = &study->sample->surroundings;
    Visit visit = {0};
    guint index = 0;

    for (guint i = 0; i < surroundings->count; i++) {
        Rel value = visit.values[i] = machine->variables[surroundings->variables[i]->value];

        visit.key = hash_add_data(hash_add(visit.key, i), value.cells, value.count * sizeof(Cell));
    }
    while (index < study->visits->len && visit_at(study, index)->key != visit.key)
        index++;
    machine->slab.work += 16 * (surroundings->count + 1) + index / 2;
    if (index == MOST_VISITS) {
        study->crowded |= care;
        return study->forced;
    }
    if (index == study->visits->len) {
        for (Rel *value = visit.values; value < visit.values + surroundings->count; value++)
            value->cells =
                arena_copy(&study->sample->arena, value->cells, value->count * sizeof(Cell));
        g_array_append_val(study->visits, visit);
    }
    visit_at(study, index)->care |= care;
    return (int)index == study->flipped ? ~study->forced : study->forced;
}

static Lanes failures(Sieve *sieve, Study *study, const Expr *body, Lanes forced, int flipped,
                      Lanes care)
{
    sieve->inquiry->machine->hole = force;
    sieve->inquiry->machine->data = study;
    study->forced = forced;
    study->flipped = flipped;
    return sieve_test(sieve, &study->mesh, body, care);
}

/* FALSE if a required test fails either way. With several visits a mix of values might pass, since
 * the hole may count for and against; with one it is certain. */
static gboolean study_mesh(Sieve *sieve, Study *study, const Expr *body)
{
    Lanes care = study->mesh.required | study->mesh.hoped;
    Lanes if_true = failures(sieve, study, body, ALL_LANES, -1, care);
    Lanes if_false = failures(sieve, study, body, 0, -1, care);
    Tally visited = {0};

    for (guint i = 0; i < study->visits->len; i++)
        tally_add(&visited, visit_at(study, i)->care);
    if ((if_true & if_false & study->mesh.required & ~visited.many & ~study->crowded) != 0)
        return FALSE;
    study->telling = (if_true ^ if_false) & ~study->crowded;
    study->wanted = if_false;
    for (guint i = 0, count = study->visits->len; i < count; i++) {
        Lanes lanes = visit_at(study, i)->care & study->telling;
        Lanes must = (lanes & visited.many) == 0
                         ? lanes
                         : failures(sieve, study, body, study->wanted, (int)i, lanes);

        visit_at(study, i)->must = must;
    }
    return TRUE;
}

static gboolean has_refuter(const Sheet *sheet)
{
    for (guint i = 0; i < sheet->count; i++)
        if (sheet->instances[i]->kills > 0)
            return TRUE;
    return FALSE;
}

/* Those that have refuted candidates come first, and then those that say most for each point. */
static void list_entrants(const Study *study, GRand *random, GArray *entrants)
{
    for (guint lane = 0; lane < study->mesh.sheet->count; lane++) {
        Entrant entrant = {study, lane, 0, 0, 0};
        guint kills = study->mesh.sheet->instances[lane]->kills;

        for (guint i = 0; i < study->visits->len; i++) {
            entrant.visits += (visit_at(study, i)->care & LANE(lane)) != 0;
            entrant.musts += (visit_at(study, i)->must & LANE(lane)) != 0;
        }
        entrant.rank = !(study->telling & LANE(lane)) ? 2000
                       : kills > 0                    ? 100 - MIN(kills, 100)
                       : entrant.musts > 0            ? 200
                                                      : 200 + 10 * MIN(entrant.visits, 100);
        entrant.rank += g_rand_int(random) % (kills > 0 ? 4 : 40);
        if (entrant.visits > 0)
            g_array_append_val(entrants, entrant);
    }
}

static int by_rank(const void *a, const void *b)
{
    return (int)((const Entrant *)a)->rank - (int)((const Entrant *)b)->rank;
}

typedef struct {
    Sample *sample;
    const Spec *spec;
    GRand *random;
    GArray *entries;
    Instance *points[LANES];
    guint count;
    guint taken[2]; /* by the value that is wanted */
} Layout;

static Lanes add_point(Layout *layout, const Entrant *entrant, const Visit *visit)
{
    const Instance *instance = entrant->study->mesh.sheet->instances[entrant->lane];

    g_array_set_size(layout->entries, 0);
    g_array_append_vals(layout->entries, instance->entries, instance->count);
    for (guint i = 0; i < layout->sample->surroundings.count; i++)
        for (gsize k = 0; k < visit->values[i].count; k++) {
            Entry entry = {visit->values[i].cells[k].tuple, layout->spec->relation_count + i};

            if (visit->values[i].cells[k].lanes & LANE(entrant->lane))
                g_array_append_val(layout->entries, entry);
        }
    layout->points[layout->count] = instance_new(&layout->sample->arena, layout->entries);
    return LANE(layout->count++);
}

static guint points_for(const Entrant *entrant)
{
    const Study *study = entrant->study;
    Lanes lane = LANE(entrant->lane);

    if (!(study->telling & lane))
        return 1;
    if (entrant->musts == 0)
        return entrant->visits;

    gboolean whole =
        (study->mesh.hoped & lane) || study->mesh.sheet->instances[entrant->lane]->kills > 0;

    return MIN(entrant->musts, whole ? MOST_POINTS : FEW_POINTS);
}

static void admit(Layout *layout, const Entrant *entrant)
{
    Sample *sample = layout->sample;
    const Study *study = entrant->study;
    Lanes lane = LANE(entrant->lane), points = 0;
    gboolean telling = (study->telling & lane) != 0, truth = (study->wanted & lane) != 0;
    guint wanted = points_for(entrant),
          left = entrant->musts > 0 ? entrant->musts : entrant->visits;

    if (wanted > MOST_POINTS || layout->count + wanted > LANES ||
        (telling && layout->taken[truth] + wanted > LANES * 9 / 16))
        return;
    layout->taken[truth] += telling ? wanted : 0;
    for (guint i = 0; i < study->visits->len && wanted > 0; i++) {
        const Visit *visit = visit_at(study, i);

        if (((entrant->musts > 0 ? visit->must : visit->care) & lane) &&
            g_rand_int(layout->random) % left-- < wanted) {
            points |= add_point(layout, entrant, visit);
            wanted--;
        }
    }

    Demand demand = {entrant->musts > 0 ? points : 0, points, truth};

    if (telling && (study->mesh.hoped & lane))
        sample->hopes[sample->hope_count++] = demand;
    else if (telling && entrant->musts > 0)
        sample->must[truth] |= points;
    else if (telling)
        sample->demands[sample->demand_count++] = demand;
}

static gboolean lay_out(Sample *sample, Inquiry *inquiry, const GPtrArray *studies)
{
    g_autoptr(GArray) entrants = g_array_new(FALSE, FALSE, sizeof(Entrant));
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    Layout layout = {sample, inquiry->spec, inquiry->random, entries, {0}, 0, {0}};
    int bitwidth = ((const Study *)studies->pdata[0])->mesh.sheet->bitwidth;

    EACH (const Study, study, studies)
        if (study->mesh.sheet->bitwidth == bitwidth)
            list_entrants(study, inquiry->random, entrants);
    g_array_sort(entrants, by_rank);
    for (guint i = 0; i < entrants->len && layout.count < LANES; i++)
        admit(&layout, &g_array_index(entrants, Entrant, i));
    inquiry->machine->slab.work += POINT_WORK * layout.count + 50 * entrants->len;
    if (layout.count > 0)
        sample->sheet = sheet_new(inquiry->spec, bitwidth, layout.points, layout.count,
                                  sample->surroundings.count);
    return layout.count > 0;
}

typedef struct {
    const Stock *stock;
    Sample *sample;
    gboolean is_formula;
} Locating;

static gboolean locate_hole(const Cursor *cursor, gpointer data)
{
    Locating *locating = data;

    if (cursor->expr->op == OP_HOLE) {
        stock_surroundings(locating->stock, cursor, &locating->sample->surroundings);
        locating->is_formula = expr_is_formula(cursor->expr);
    }
    return TRUE;
}

static void study_free(gpointer data)
{
    g_array_unref(((Study *)data)->visits);
    g_free(data);
}

static Study *add_study(GPtrArray *studies, Sample *sample, const Mesh *mesh)
{
    Study *study = g_new0(Study, 1);

    *study = (Study){sample, *mesh, .visits = g_array_new(FALSE, FALSE, sizeof(Visit))};
    g_ptr_array_add(studies, study);
    return study;
}

Sample *sample_new(Sieve *sieve, const Stock *stock, const Expr *body)
{
    g_autoptr(Sample) sample = g_new0(Sample, 1);
    g_autoptr(GPtrArray) studies = g_ptr_array_new_with_free_func(study_free);
    Locating locating = {stock, sample, FALSE};

    arena_init(&sample->arena);
    cursor_walk(body, locate_hole, &locating);
    for (guint i = 0; i < sieve->meshes->len; i++) {
        const Mesh *mesh = &g_array_index(sieve->meshes, Mesh, i);

        if (i >= ALWAYS_STUDIED && !has_refuter(mesh->sheet))
            continue;

        Study *study = add_study(studies, sample, mesh);

        if (!locating.is_formula)
            failures(sieve, study, body, 0, -1, mesh->required | mesh->hoped);
        else if (!study_mesh(sieve, study, body))
            return NULL;
    }
    /* A hypothesis demands nothing, but its points tell expressions apart. */
    EACH (const GArray, meshes, sieve->hypotheses)
        for (guint i = 0; i < MIN(meshes->len, 1); i++)
            failures(sieve, add_study(studies, sample, &g_array_index(meshes, Mesh, i)), body,
                     ALL_LANES, -1, g_array_index(meshes, Mesh, i).sheet->all);
    return studies->len > 0 && lay_out(sample, sieve->inquiry, studies) ? g_steal_pointer(&sample)
                                                                        : NULL;
}

void sample_free(Sample *sample)
{
    g_clear_pointer(&sample->sheet, sheet_free);
    arena_clear(&sample->arena);
    g_free(sample);
}

void sample_load(const Sample *sample, Sieve *sieve)
{
    Machine *machine = sieve->inquiry->machine;

    machine->sheet = sample->sheet;
    machine->draft = sieve->draft;
    for (guint i = 0; i < sample->surroundings.count; i++)
        machine->variables[sample->surroundings.variables[i]->value] =
            sample->sheet->relations[machine->spec->relation_count + i];
}

guint sample_gain(const Sample *sample, Lanes truth)
{
    guint gain = 0;

    for (const Demand *hope = sample->hopes; hope < sample->hopes + sample->hope_count; hope++) {
        Lanes right = hope->truth ? truth : ~truth;

        gain += (hope->each & ~right) == 0 && (hope->any & right) != 0;
    }
    return gain;
}
