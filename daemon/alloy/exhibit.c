#include "alloy/exhibit.h"

#include <string.h>

#include "alloy/print.h"

#define ORDER_SUFFIX "/Ord <: Next"

enum { MOST_TUPLES = 40 };

static const char *atom_at(const json_t *tuples, gsize index, gsize column)
{
    return json_string_value(json_array_get(json_array_get(tuples, index), column));
}

static gboolean is_shown(const Spec *spec, const Goal *goal, const Relation *relation)
{
    return !relation->hidden &&
           (relation->kind != RELATION_WITNESS || &spec->goals[relation->parent] == goal);
}

/* In a scenario, an atom is a variable. */
static void put_atom(GString *out, const char *atom, gboolean as_variable)
{
    for (const char *at = atom; *at != '\0'; at++)
        g_string_append_c(out,
                          as_variable && *atom != '"' && strchr("$/", *at) != NULL ? '_' : *at);
}

static void put_tuples(GString *out, const json_t *tuples, gsize from_column, gboolean as_code)
{
    for (gsize i = 0; i < json_array_size(tuples); i++) {
        g_string_append(out, i == 0 ? "" : as_code ? " + " : ", ");
        if (i == MOST_TUPLES && !as_code) {
            g_string_append(out, "...");
            return;
        }
        for (gsize k = from_column; atom_at(tuples, i, k) != NULL; k++) {
            g_string_append(out, k > from_column ? "->" : "");
            put_atom(out, atom_at(tuples, i, k), as_code);
        }
    }
}

/* After the first state of a trace, only what changes. */
static void put_state(GString *out, const Spec *spec, const Goal *goal, const json_t *state,
                      const json_t *previous)
{
    for (const Relation *relation = spec->relations;
         relation < spec->relations + spec->relation_count; relation++) {
        const json_t *tuples = json_object_get(state, relation->label);

        if (!is_shown(spec, goal, relation) || tuples == NULL ||
            (previous != NULL
                 ? json_equal(tuples, json_object_get(previous, relation->label))
                 : json_array_size(tuples) == 0 && relation->kind != RELATION_WITNESS) ||
            (relation->one && previous == NULL))
            continue;
        g_string_append_printf(out, "%s = {", relation->name);
        put_tuples(out, tuples, 0, FALSE);
        g_string_append(out, "}\n");
    }
}

char *exhibit_text(const Spec *spec, const Goal *goal, const json_t *instance)
{
    const json_t *states = json_object_get(instance, "states"),
                 *loop = json_object_get(instance, "loop");
    GString *out = g_string_new(NULL);

    for (gsize i = 0; i < json_array_size(states); i++) {
        if (loop != NULL)
            g_string_append_printf(
                out, "state %zu%s:\n", i,
                json_integer_value(loop) == (json_int_t)i ? ", which the last leads back to" : "");
        put_state(out, spec, goal, json_array_get(states, i),
                  i > 0 ? json_array_get(states, i - 1) : NULL);
    }
    if (out->len == 0)
        g_string_append(out, "(everything is empty)");
    return g_strchomp(g_string_free(out, FALSE));
}

static void put_equation(GString *out, const Spec *spec, const Relation *relation,
                         const json_t *tuples)
{
    g_autofree char *name = NULL;
    gboolean orders = g_str_has_suffix(relation->label, ORDER_SUFFIX);

    if (orders)
        name = g_strdup_printf("%.*s/next", (int)(strlen(relation->label) - strlen(ORDER_SUFFIX)),
                               relation->label);
    else if (relation->hidden || relation->kind == RELATION_WITNESS)
        return;
    for (guint i = 0; name == NULL && i < spec->relation_count; i++)
        if (relation->kind == RELATION_FIELD && &spec->relations[i] != relation &&
            g_str_equal(spec->relations[i].name, relation->name))
            name =
                g_strdup_printf("%s <: %s", spec->relations[relation->parent].name, relation->name);
    g_string_append_printf(out, json_array_size(tuples) == 0 ? "    no %s" : "    %s = ",
                           name != NULL ? name : relation->name);
    put_tuples(out, tuples, orders, TRUE);
    g_string_append_c(out, '\n');
}

static void put_witness(GString *out, const Relation *witness, const json_t *tuples)
{
    g_string_append_printf(out, "let %s = ", witness->name);
    for (guint i = 0; json_array_size(tuples) == 0 && i < witness->leaf->type.arity; i++)
        g_string_append(out, i == 0 ? "none" : "->none");
    put_tuples(out, tuples, 0, TRUE);
    g_string_append(out, " | ");
}

/* A command's block that has this instance and no other. A counterexample is only asked to meet the
 * facts, and any other instance its goal too. */
static char *scenario_of(const Spec *spec, const Goal *goal, const json_t *state)
{
    const Relation *end = spec->relations + spec->relation_count;
    GString *out = g_string_new("{\n  ");

    for (const Relation *sig = spec->relations; sig < end; sig++) {
        const json_t *atoms = json_object_get(state, sig->label);

        if (sig->top < 0 || sig->hidden || json_array_size(atoms) == 0)
            continue;
        g_string_append(out, out->len > strlen("{\n  ") ? ", " : "some ");
        g_string_append(out, json_array_size(atoms) > 1 ? "disj " : "");
        for (gsize i = 0; i < json_array_size(atoms); i++) {
            put_atom(out, atom_at(atoms, i, 0), TRUE);
            g_string_append(out, i + 1 < json_array_size(atoms) ? ", " : ": ");
        }
        g_string_append(out, sig->name);
    }
    g_string_append(out, out->len > strlen("{\n  ") ? " {\n" : "{\n");
    for (const Relation *relation = spec->relations; relation < end; relation++)
        put_equation(out, spec, relation, json_object_get(state, relation->label));
    if (!goal->check && goal->body->size > 1 - (goal->body->op == OP_CALL)) {
        g_autofree char *body = print_conjunct(spec, goal->body);

        g_string_append(out, "    ");
        for (const Relation *witness = spec->relations; witness < end; witness++)
            if (witness->kind == RELATION_WITNESS && is_shown(spec, goal, witness))
                put_witness(out, witness, json_object_get(state, witness->label));
        g_string_append_printf(out, "%s\n", body);
    }
    g_string_append_printf(out, "  }\n}%s%s", *goal->scope != '\0' ? " " : "", goal->scope);
    return g_string_free(out, FALSE);
}

static json_t *encode_state(const Spec *spec, const Goal *goal, const json_t *state)
{
    json_t *relations = json_array();

    for (const Relation *relation = spec->relations;
         relation < spec->relations + spec->relation_count; relation++) {
        json_t *tuples = json_object_get(state, relation->label);

        if (is_shown(spec, goal, relation) && json_array_size(tuples) > 0)
            json_array_append_new(relations,
                                  json_pack("{ss sb sO}", "name", relation->name, "signature",
                                            relation->kind == RELATION_SIG, "tuples", tuples));
    }
    return relations;
}

json_t *exhibit_encode(const Spec *spec, const Goal *goal, const json_t *instance, gboolean assumed)
{
    const json_t *states = json_object_get(instance, "states");
    json_t *loop = json_object_get(instance, "loop"), *encoded = json_array();
    g_autofree char *text = exhibit_text(spec, goal, instance);
    g_autofree char *scenario =
        loop == NULL ? scenario_of(spec, goal, json_array_get(states, 0)) : NULL;
    g_autofree char *id = g_strdup_printf(
        "i%05x",
        (guint)(hash_add_string(
                    hash_add_string(hash_add_string(0, spec->manuscript->path), goal->name), text) &
                0xFFFFF));

    for (gsize i = 0; i < json_array_size(states); i++)
        json_array_append_new(encoded, encode_state(spec, goal, json_array_get(states, i)));
    return json_pack("{ss ss sb sb ss so sO? ss?}", "id", id, "command", goal->name,
                     "counterexample", !goal->satisfiable, "assumed", assumed, "text", text,
                     "states", encoded, "loop", loop, "scenario", scenario);
}
