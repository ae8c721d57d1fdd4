#include "explore/catalog.h"

#include "explore/callers.h"
#include "model/each.h"
#include "syntax/scripting.h"

enum { MOST_DEPTH = 3 }; /* of objects that are made in order to make others */

struct Catalog {
    Stage *stage;
    const Aim *aim;
    Muse *muse;
    GArray *routines;
    GPtrArray *sources;
    json_t *callables;
    json_t *aimed;      /* the callables of the aim's own routines, or else of their callers */
    json_t *leading;    /* those of all `routines` */
    GHashTable *values; /* by argument_key(): an array of those that real calls passed */
    json_t *leads;      /* by type: those of its methods that are among `routines` */
    char *obstacle;
};

/* A script under construction. New steps go before `at`. */
typedef struct {
    Catalog *catalog;
    Script *script;
    guint at;
    const json_t *types; /* of the steps that it started with; may be NULL */
    guint depth;
} Draft;

static const Node *constructor_of(const Source *source, const Node *class)
{
    EACH_UNDER (member, class)
        if (routine_constructs(source, member, class))
            return member;
    return NULL;
}

static const char *callable_name(const json_t *callable)
{
    return step_name(json_object_get(callable, "step"));
}

static gboolean constructs(const json_t *callable)
{
    return g_str_equal(runner_text(json_object_get(callable, "step"), "do"), "new");
}

/* A runner gives a probe in the callable's text if it can, and otherwise the name must do. */
static gboolean calls(const Catalog *catalog, const json_t *callable, const Routine *routine)
{
    const Source *source = routine->unit->source;
    const json_t *probe = json_object_get(callable, "probe");

    if (probe != NULL && !json_is_true(json_object_get(callable, "class")))
        return edition_routine(stage_edition(catalog->stage), json_integer_value(probe)).node ==
               routine->node;
    return text_is(routine_called(source, routine->node), constructs(callable)
                                                              ? runner_text(callable, "called")
                                                              : callable_name(callable));
}

static const Routine *find_routine(const Catalog *catalog, const json_t *callable)
{
    for (guint i = 0; i < catalog->routines->len; i++)
        if (calls(catalog, callable, &g_array_index(catalog->routines, Routine, i)))
            return &g_array_index(catalog->routines, Routine, i);
    return NULL;
}

static void add_other_version(const Catalog *catalog, Clues *clues)
{
    const GArray *others = catalog->aim->others;
    Hash key = routine_key(clues->sources[0], clues->functions[0]);

    for (guint i = 0; others != NULL && i < others->len; i++) {
        const Routine *other = &g_array_index(others, Routine, i);

        if (routine_key(other->unit->source, other->node) == key) {
            clues->sources[1] = other->unit->source;
            clues->functions[1] = other->node;
        }
    }
}

/* Gives a callable its `parameters`, if the runner has not. */
static const json_t *parameters_of(const Catalog *catalog, json_t *callable)
{
    const json_t *probe = json_object_get(callable, "probe");

    if (json_object_get(callable, "parameters") != NULL)
        return json_object_get(callable, "parameters");

    const Routine *named = probe == NULL ? find_routine(catalog, callable) : NULL;
    Routine routine =
        probe != NULL   ? edition_routine(stage_edition(catalog->stage), json_integer_value(probe))
        : named != NULL ? *named
                        : (Routine){0};

    json_object_set_new(callable, "parameters", json_array());
    if (routine.node == NULL || routine.unit->source->language->scripting->infer_parameters == NULL)
        return json_object_get(callable, "parameters");

    const Source *source = routine.unit->source;
    const Node *class = json_is_true(json_object_get(callable, "class"))
                            ? node_ancestor(routine.node, IS(CLASS))
                            : NULL;
    Clues clues = {
        {source}, {class != NULL ? constructor_of(source, class) : routine.node}, catalog->sources};

    if (clues.functions[0] != NULL) {
        add_other_version(catalog, &clues);
        source->language->scripting->infer_parameters(&clues, callable);
    }
    if (class != NULL)
        source->language->scripting->infer_abstracts(&clues, class, callable);
    EACH_JSON (parameter, json_object_get(callable, "parameters"))
        muse_study_samples(catalog->muse, json_object_get(parameter, "samples"));
    return json_object_get(callable, "parameters");
}

static gpointer argument_key(const json_t *step, guint position)
{
    Hash key = hash_add_string(value_hash(json_object_get(step, "types")), step_name(step));

    if (json_object_get(step, "name") == NULL)
        key = hash_add_string(key, runner_text(json_object_get(step, "on"), "module"));
    return HASH_KEY(hash_add(key, position));
}

void catalog_study(Catalog *catalog, Script *script)
{
    muse_study(catalog->muse, script);
    EACH_JSON (step, script) {
        const json_t *arguments = json_object_get(step, "args");

        for (guint i = 0; i < json_array_size(arguments); i++) {
            gpointer key = argument_key(step, i);

            if (value_is_bound(json_array_get(arguments, i)))
                continue;
            if (!g_hash_table_contains(catalog->values, key))
                g_hash_table_insert(catalog->values, key, json_array());
            muse_remember(catalog->muse, g_hash_table_lookup(catalog->values, key),
                          json_array_get(arguments, i));
        }
    }
}

static gboolean lists(const json_t *array, const char *name)
{
    EACH_JSON (item, array)
        if (g_strcmp0(json_string_value(item), name) == 0)
            return TRUE;
    return FALSE;
}

static int add_call(Draft *draft, json_t *callable, int receiver);

/* The step that gives an object of a type, or -1. */
static int provide(Draft *draft, const char *type, gboolean may_share)
{
    const Muse *muse = draft->catalog->muse;
    json_auto_t *makers = json_array();
    json_auto_t *plain = json_array();
    int made = -1;

    for (guint i = 0; may_share && i < MIN(json_array_size(draft->types), draft->at); i++)
        if (g_strcmp0(json_string_value(json_array_get(draft->types, i)), type) == 0 &&
            muse_one_in(muse, 2))
            return (int)i;
    EACH_JSON (callable, draft->catalog->callables) {
        if (!lists(json_object_get(callable, "gives"), type))
            continue;
        json_array_append(makers, callable);
        if (*runner_text(callable, "owner") == '\0')
            json_array_append(plain, callable);
    }

    json_t *maker =
        muse_pick(muse, json_array_size(plain) > 0 && !muse_one_in(muse, 6) ? plain : makers);

    if (maker != NULL && draft->depth < MOST_DEPTH) {
        draft->depth++;
        made = add_call(draft, maker, -1);
        draft->depth--;
    }
    return made;
}

/* A copy of a sample, with an object made for each that it wants. */
static json_t *realize(Draft *draft, json_t *sample)
{
    const char *key;
    json_t *member;

    if (value_is(sample, "wanted")) {
        int made = provide(draft, runner_text(sample, "type"), TRUE);
        const json_t *otherwise = json_object_get(sample, "otherwise");

        return made >= 0           ? value_of_step(made)
               : otherwise != NULL ? json_deep_copy(otherwise)
                                   : json_null();
    }

    json_t *copy = json_copy(sample);

    for (gsize i = 0; i < json_array_size(sample); i++)
        json_array_set_new(copy, i, realize(draft, json_array_get(sample, i)));
    json_object_foreach (sample, key, member)
        json_object_set_new(copy, key, realize(draft, member));
    return copy;
}

/* NULL if nothing is known of the parameter. */
static json_t *argument(Draft *draft, const json_t *step, const json_t *parameter, guint position)
{
    const Muse *muse = draft->catalog->muse;
    const json_t *real = g_hash_table_lookup(draft->catalog->values, argument_key(step, position));
    const json_t *samples = json_object_get(parameter, "samples");
    gboolean trusted = !json_is_true(json_object_get(parameter, "guessed"));

    if (real != NULL && (json_array_size(samples) == 0 || !muse_one_in(muse, trusted ? 2 : 4)))
        return json_deep_copy(muse_pick(muse, real));
    return json_array_size(samples) > 0 ? realize(draft, muse_pick(muse, samples)) : NULL;
}

static void add_arguments(Draft *draft, json_t *step, json_t *callable)
{
    const Muse *muse = draft->catalog->muse;
    const json_t *parameters = parameters_of(draft->catalog, callable);
    json_t *arguments = json_array();
    const char *name;
    json_t *samples;
    guint least = 0;

    EACH_JSON (parameter, parameters) {
        gboolean optional = json_is_true(json_object_get(parameter, "optional"));

        least += !optional;
        if (optional && muse_one_in(muse, 3))
            break;
        do
            json_array_append_new(arguments,
                                  argument(draft, step, parameter, json_array_size(arguments)));
        while (json_is_true(json_object_get(parameter, "rest")) && muse_one_in(muse, 2));
    }
    if (least < json_array_size(parameters))
        json_object_set_new(step, "least", json_integer(least));
    json_object_set_new(step, "args", arguments);
    json_object_foreach (json_object_get(callable, "abstracts"), name, samples) {
        if (json_object_get(step, "with") == NULL)
            json_object_set_new(step, "with", json_object());
        json_object_set_new(json_object_get(step, "with"), name,
                            realize(draft, muse_pick(muse, samples)));
    }
}

/* Returns the step's index, or -1 if it has no receiver and none can be made. */
static int add_call(Draft *draft, json_t *callable, int receiver)
{
    json_auto_t *step = json_deep_copy(json_object_get(callable, "step"));
    json_auto_t *room = json_pack("[{}]");

    if (json_object_get(step, "on") == NULL) {
        if (receiver < 0)
            receiver = provide(draft, runner_text(callable, "owner"), FALSE);
        if (receiver < 0)
            return -1;
        json_object_set_new(step, "on", value_of_step(receiver));
    }
    add_arguments(draft, step, callable);
    script_insert(draft->script, draft->at, room);
    json_array_set(draft->script, draft->at, step);
    return (int)draft->at++;
}

Script *catalog_invent(Catalog *catalog, gboolean astray)
{
    json_auto_t *script = json_array();
    Draft draft = {.catalog = catalog, .script = script};
    gboolean direct = json_array_size(catalog->aimed) > 0 && !muse_one_in(catalog->muse, 3);
    json_t *callable = muse_pick(catalog->muse, astray || json_array_size(catalog->leading) == 0
                                                    ? catalog->callables
                                                : direct ? catalog->aimed
                                                         : catalog->leading);

    return callable != NULL && add_call(&draft, callable, -1) >= 0 ? g_steal_pointer(&script)
                                                                   : NULL;
}

static json_t *methods_of(const Catalog *catalog, const json_t *types, int step)
{
    const char *type = json_string_value(json_array_get(types, step));

    return type != NULL ? stage_methods(catalog->stage, type) : NULL;
}

static json_t *leads_of(const Catalog *catalog, const json_t *types, int step)
{
    const char *type = json_string_value(json_array_get(types, step));
    json_t *methods = methods_of(catalog, types, step);

    if (methods != NULL && json_object_get(catalog->leads, type) == NULL) {
        json_object_set_new(catalog->leads, type, json_array());
        EACH_JSON (method, methods)
            if (find_routine(catalog, method) != NULL)
                json_array_append(json_object_get(catalog->leads, type), method);
    }
    return methods != NULL ? json_object_get(catalog->leads, type) : NULL;
}

gboolean catalog_has_lead(const Catalog *catalog, const json_t *types)
{
    for (int i = 0; i < (int)json_array_size(types); i++)
        if (json_array_size(leads_of(catalog, types, i)) > 0)
            return TRUE;
    return FALSE;
}

gboolean catalog_extend(Catalog *catalog, Script *script, const json_t *types)
{
    const Muse *muse = catalog->muse;
    json_auto_t *objects = json_array();
    guint count = MIN(json_array_size(types), json_array_size(script));

    for (guint i = 0; i < count; i++)
        if (json_array_size(methods_of(catalog, types, (int)i)) > 0)
            json_array_append_new(objects, json_integer(i));
    if (json_array_size(objects) == 0)
        return FALSE;

    guint receiver = json_integer_value(muse_pick(muse, objects));
    json_t *methods = methods_of(catalog, types, (int)receiver);
    json_t *leading = muse_one_in(muse, 2) ? leads_of(catalog, types, (int)receiver) : NULL;
    Draft draft = {catalog, script, count, types, 0};

    if (muse_one_in(muse, 2))
        draft.at = receiver + 1 + muse_below(muse, count - receiver);
    return add_call(&draft, muse_pick(muse, json_array_size(leading) > 0 ? leading : methods),
                    (int)receiver) >= 0;
}

static gboolean is_step_of(const json_t *step, const json_t *callable)
{
    const json_t *pattern = json_object_get(callable, "step");

    return argument_key(step, 0) == argument_key(pattern, 0) &&
           g_str_equal(runner_text(step, "do"), runner_text(pattern, "do"));
}

static json_t *callable_of(const Catalog *catalog, const json_t *step, const json_t *types)
{
    int receiver = value_step(json_object_get(step, "on"));

    EACH_JSON (callable, receiver >= 0 ? methods_of(catalog, types, receiver) : catalog->callables)
        if (is_step_of(step, callable))
            return callable;
    return NULL;
}

gboolean catalog_reargue(Catalog *catalog, Script *script, const json_t *types)
{
    const Muse *muse = catalog->muse;
    guint count = json_array_size(script);
    Draft draft = {catalog, script, muse_one_in(muse, 2) ? count - 1 : muse_below(muse, count),
                   types, 0};
    json_t *step = json_array_get(script, draft.at);
    json_t *arguments = json_object_get(step, "args");
    json_t *callable = callable_of(catalog, step, types);
    const json_t *parameters = callable != NULL ? parameters_of(catalog, callable) : NULL;
    guint position = muse_below(muse, json_array_size(arguments) + 1);
    json_t *value = arguments != NULL
                        ? argument(&draft, step, json_array_get(parameters, position), position)
                        : NULL;

    if (value == NULL)
        return FALSE;
    if (position < json_array_size(arguments))
        return json_array_set_new(arguments, position, value) == 0;
    if (json_object_get(step, "least") == NULL)
        json_object_set_new(step, "least", json_integer(position));
    return json_array_append_new(arguments, value) == 0;
}

static void sort_callables(Catalog *catalog)
{
    EACH_JSON (callable, catalog->callables) {
        const Routine *routine = find_routine(catalog, callable);

        if (routine == NULL)
            continue;
        json_array_append(catalog->leading, callable);
        if (routines_have(catalog->aim->routines, routine->node))
            json_array_append(catalog->aimed, callable);
    }
}

static char *explain(const Catalog *catalog, const json_t *survey)
{
    const Routine *first = &g_array_index(catalog->routines, Routine, 0);
    const char *failure = runner_text(json_object_get(survey, "errors"), first->unit->source->path);

    if (json_array_size(catalog->leading) > 0)
        return NULL;
    return *failure != '\0' ? g_strdup_printf("its module does not load by itself: %s", failure)
                            : g_strdup("nothing that can be called from outside leads to it");
}

Catalog *catalog_new(const Grounds *grounds, Stage *stage, const Aim *aim, Muse *muse,
                     GError **error)
{
    Edition *edition = stage_edition(stage);
    g_autoptr(GArray) routines = callers_gather(grounds, edition, aim->routines);
    json_auto_t *survey = stage_survey(stage, callers_modules(edition, routines),
                                       callers_tests(grounds, routines), error);

    if (survey == NULL)
        return NULL;

    Catalog *catalog = g_new(Catalog, 1);

    *catalog = (Catalog){
        .stage = stage,
        .aim = aim,
        .muse = muse,
        .routines = g_steal_pointer(&routines),
        .sources = g_ptr_array_new(),
        .callables = json_incref(json_object_get(survey, "callables")),
        .aimed = json_array(),
        .leading = json_array(),
        .leads = json_object(),
        .values = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref),
    };
    EACH (const Unit, unit, edition_units(edition))
        g_ptr_array_add(catalog->sources, unit->source);
    sort_callables(catalog);
    catalog->obstacle = explain(catalog, survey);
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    g_array_unref(catalog->routines);
    g_ptr_array_unref(catalog->sources);
    json_decref(catalog->callables);
    json_decref(catalog->aimed);
    json_decref(catalog->leading);
    json_decref(catalog->leads);
    g_hash_table_unref(catalog->values);
    g_free(catalog->obstacle);
    g_free(catalog);
}

const GArray *catalog_routines(const Catalog *catalog)
{
    return catalog->routines;
}

const char *catalog_obstacle(const Catalog *catalog)
{
    return catalog->obstacle;
}
