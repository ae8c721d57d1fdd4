#include "amplify/refine.h"

#include "explore/shrink.h"
#include "model/each.h"
#include "syntax/scripting.h"

enum {
    MOST_OBSERVERS = 64,
    OBSERVER_DEPTH = 2, /* as in `builder.build().toString()` */
    SHRINK_MS = 1500,
    NAMED_SHRINK_MS = 5000,
};

typedef struct {
    Easel *easel;
    const Study *model;
} Trimmer;

static gboolean is_good(const Easel *easel, const Study *study)
{
    return study != NULL && study->score >= study_good_score(easel);
}

static void keep_best(Easel *easel, const GPtrArray *studies, Study **best)
{
    EACH (Study, study, studies) {
        if (*best != NULL && (*best)->score > study_good_score(easel))
            break;
        if (study_appraise(easel, study) > (*best != NULL ? (*best)->score : 0)) {
            g_clear_pointer(best, study_unref);
            *best = study_ref(study);
        }
    }
}

static gboolean needs_arguments(const Easel *easel, const json_t *callable)
{
    const json_t *parameters = json_object_get(callable, "parameters");
    Routine routine =
        parameters == NULL && json_object_get(callable, "probe") != NULL
            ? edition_routine(stage_edition(easel->stage), runner_number(callable, "probe"))
            : (Routine){0};
    const Node *declared = node_child(routine.node, SLOT_PARAMETERS);

    if (parameters == NULL)
        return declared == NULL || declared->size > 1 || node_is(declared, IS(NAME));
    return json_array_size(parameters) > 0 &&
           !json_is_true(json_object_get(json_array_get(parameters, 0), "optional"));
}

/* Adds the script followed by each method of one of its results that takes no arguments. */
static void add_observers(const Easel *easel, const Study *study, guint step, GPtrArray *scripts)
{
    const char *type = json_string_value(json_array_get(study->take->types, step));

    EACH_JSON (callable, type != NULL ? stage_methods(easel->stage, type) : NULL) {
        if (scripts->len >= MOST_OBSERVERS || needs_arguments(easel, callable))
            continue;

        Script *script = json_deep_copy(study->script);
        json_t *call = json_deep_copy(json_object_get(callable, "step"));

        json_object_set_new(call, "on", value_of_step(step));
        json_object_set_new(call, "args", json_array());
        json_array_append_new(script, call);
        g_ptr_array_add(scripts, script);
    }
}

/* The effect of a call may only show in what its objects say afterwards. */
static void observe(Easel *easel, const GPtrArray *studies, guint depth, Study **best)
{
    g_autoptr(GPtrArray) scripts = scripts_new();

    EACH (const Study, study, studies) {
        guint steps = study->take->ending == ENDING_RETURNED ? study->take->steps : 0;

        for (guint step = steps; step-- > 0 && (depth == 0 || step + 1 == steps);)
            add_observers(easel, study, step, scripts);
    }

    g_autoptr(GPtrArray) observed = studies_new(easel, scripts);

    /* That an observer throws says more about the observer. */
    for (guint i = observed->len; i-- > 0;)
        if (((const Study *)observed->pdata[i])->take->ending != ENDING_RETURNED)
            g_ptr_array_remove_index(observed, i);
    keep_best(easel, observed, best);
    if (!is_good(easel, *best) && depth + 1 < OBSERVER_DEPTH)
        observe(easel, observed, depth + 1, best);
}

static void add_prefixes(GPtrArray *scripts, const Script *script)
{
    for (guint steps = 1; steps <= json_array_size(script); steps++)
        g_ptr_array_add(scripts, script_prefix(script, steps));
}

static Study *choose(Easel *easel)
{
    g_autoptr(GPtrArray) scripts = scripts_new();
    Study *best = NULL;

    EACH (const Find, find, easel->quest->finds)
        add_prefixes(scripts, find->script);

    g_autoptr(GPtrArray) studies = studies_new(easel, scripts);

    keep_best(easel, studies, &best);
    if (!is_good(easel, best))
        observe(easel, studies, 0, &best);
    return best;
}

/* Most do not even take the goal, and the first that does is most often the one. */
static int first_as_good(const GPtrArray *scripts, gpointer data)
{
    const Trimmer *trimmer = data;
    Easel *easel = trimmer->easel;
    g_autoptr(GPtrArray) takes =
        stage_perform(easel->stage, scripts, (Manner){.blind = TRUE}, NULL);

    for (guint i = 0; takes != NULL && i < takes->len; i++) {
        const Take *take = takes->pdata[i];
        g_autoptr(Study) study =
            quest_is_taken(easel->quest, take) && take->ending <= trimmer->model->take->ending
                ? study_new(easel, scripts->pdata[i], FALSE)
                : NULL;

        if (study != NULL && study_appraise(easel, study) >= trimmer->model->score)
            return (int)i;
    }
    return -1;
}

static Script *trim(const Easel *easel, const Study *chosen)
{
    const Source *source = easel->quest->goal->unit->source;
    GTimeSpan ms = easel->quest->goal->named ? NAMED_SHRINK_MS : SHRINK_MS;
    json_auto_t *script = json_deep_copy(chosen->script);
    Easel trimming = *easel;

    /* Where the rival made no difference, there is none to keep. */
    if (!study_tells(chosen))
        trimming.rival = NULL;
    trimming.trouble = NULL;
    EACH_JSON (step, script)
        if (source->language->scripting->oddities != NULL && !source->dialect->typed &&
            !g_str_equal(runner_text(step, "do"), "set"))
            json_object_set_new(step, "least", json_integer(0));

    Script *least = shrink(script, first_as_good, &(Trimmer){&trimming, chosen},
                           g_get_monotonic_time() + ms * G_TIME_SPAN_MILLISECOND);

    g_free(trimming.trouble);
    return least;
}

/* The first step by which the goal is taken. */
static guint main_step(const Easel *easel, const Script *script)
{
    g_autoptr(GPtrArray) prefixes = scripts_new();
    guint step = 0;

    add_prefixes(prefixes, script);
    g_ptr_array_set_size(prefixes, (int)prefixes->len - 1);

    g_autoptr(GPtrArray) takes =
        easel->quest->goal->probes != NULL
            ? stage_perform(easel->stage, prefixes, (Manner){.blind = TRUE}, NULL)
            : NULL;

    while (step < prefixes->len &&
           (takes == NULL || !quest_is_taken(easel->quest, takes->pdata[step])))
        step++;
    return step;
}

/* With the first branch that sets an alternative apart. */
static char *words_for(const Easel *easel, Hits *hits)
{
    const Goal *goal = easel->quest->goal;
    g_autofree char *words = goal_circumstance(goal);
    g_autoptr(GBytes) part = quest_part(easel->quest, hits);
    g_autoptr(GBytes) news = easel->covered != NULL ? hits_without(part, easel->covered) : NULL;

    EACH_BRANCH (branch, goal->unit->source) {
        if (!hits_has(news, branch_probe(goal->unit, branch)))
            continue;

        g_autofree char *more = goal_circumstance(&(Goal){.unit = goal->unit,
                                                          .node = branch->node,
                                                          .branch = branch,
                                                          .outcome = branch->outcome});

        return g_strconcat(words, *words != '\0' ? " and " : "", more, NULL);
    }
    return g_steal_pointer(&words);
}

static char *circumstance_of(const Easel *easel, const Study *study, guint main)
{
    const Quest *quest = easel->quest;
    const json_t *step = json_array_get(study->script, main);
    g_autofree char *words = words_for(easel, study->take->hits);
    Text name = routine_called(quest->routine.unit->source, quest->routine.node);
    gboolean is_direct =
        name.size == 0 || text_is(name, sketch_callee(quest->routine.unit->source->language, step));

    if (is_direct)
        return g_steal_pointer(&words);
    return g_strdup_printf("%s%s%.*s", words, *words != '\0' ? " in " : "through ",
                           TEXT_ARGS(name));
}

/* Each later sketch asks less of the assertion library or of the compiler. */
static void add_sketches(Draft *draft, Sitting sitting)
{
    Grip grip;
    json_auto_t *whole = sketch_new(&sitting, &draft->grip);

    sitting.wary = TRUE;

    json_auto_t *wary = sketch_new(&sitting, &grip);
    json_t *loose = draft->quest->goal->unit->source->dialect->typed ? json_copy(whole) : NULL;

    json_array_append(draft->sketches, whole);
    json_object_set_new(loose, "loose", json_true());
    json_array_append_new(draft->sketches, loose);
    if (grip >= draft->grip && !json_equal(wary, whole))
        json_array_append(draft->sketches, wary);
}

static Draft *make_draft(Easel *easel, Quest *quest, const Study *chosen)
{
    json_auto_t *script = trim(easel, chosen);

    /* What other scripts have left in the modules will not be there for a test, and may be all
     * that sets the rival apart. */
    g_autoptr(Study) study = study_new(easel, script, quest->goal->named || study_tells(chosen));

    if (study == NULL || study_appraise(easel, study) == 0)
        return NULL;

    Draft *draft = g_new(Draft, 1);
    Sitting sitting = study_sitting(easel, study);

    sitting.main = main_step(easel, study->script);

    g_autofree char *circumstance = circumstance_of(easel, study, sitting.main);

    sitting.circumstance = circumstance;
    *draft = (Draft){quest, json_incref(study->script), g_bytes_ref(study->take->hits),
                     .has_rival = study->rival != NULL, .sketches = json_array()};
    add_sketches(draft, sitting);
    return draft;
}

/* Drops the find that a study was made from. */
static void use_up(Quest *quest, const Study *study)
{
    EACH (Find, find, quest->finds) {
        gsize shared = MIN(json_array_size(find->script), json_array_size(study->script));
        gsize same = 0;

        while (same < shared &&
               json_equal(json_array_get(find->script, same), json_array_get(study->script, same)))
            same++;
        if (same == shared && g_ptr_array_remove(quest->finds, find))
            return;
    }
    g_ptr_array_remove_index(quest->finds, 0);
}

void easel_draft(Easel *easel, Quest *quest, guint most, GPtrArray *drafts)
{
    guint least = 0; /* an alternative is no use if it is a weaker test */

    while (drafts->len < most && quest->finds->len > 0 && !budget_spent(&easel->sought->budget)) {
        g_autoptr(Study) chosen = choose(easel);

        if (chosen == NULL || chosen->score < least) {
            if (drafts->len == 0)
                g_ptr_array_set_size(quest->finds, 0);
            return;
        }

        Draft *draft = make_draft(easel, quest, chosen);

        use_up(quest, chosen);
        if (draft == NULL)
            continue;

        g_autoptr(GBytes) part = quest_part(quest, draft->hits);

        least = MIN(chosen->score, study_good_score(easel));
        hits_add(&easel->covered, part);
        easel->most_steps = MAX(easel->most_steps, json_array_size(draft->script));
        g_ptr_array_add(drafts, draft);
    }
}
