/* The evaluator, the printer and the walk, each held to the Analyzer. DARN_SEED draws others. */
#include "fixture.h"

#include "alloy/exhibit.h"
#include "alloy/mutate.h"
#include "alloy/print.h"
#include "model/each.h"

enum { FORMULAS_COMPARED = 400, FORMULAS_PRINTED = 150, PRINTING_ROUNDS = 5 };

static GRand *seeded(void)
{
    const char *seed = g_getenv("DARN_SEED");

    return g_rand_new_with_seed(seed != NULL ? g_ascii_strtoull(seed, NULL, 10) : 1);
}

/* An instance of each command. */
static json_t *solve_all(const Spec *spec, gboolean evaluate)
{
    json_t *instances = json_array();

    for (guint i = 0; i < spec->command_count; i++) {
        json_auto_t *answer =
            fixture_call(spec->manuscript->text, json_pack("{ss si si sb}", "op", "solve", "goal",
                                                           i, "scope", i, "evaluate", evaluate));

        assert_int_equal(json_array_append(instances, json_object_get(answer, "instance")), 0);
    }
    return instances;
}

static Sheet *sheet_of(Spec *spec, const json_t *instances)
{
    Instance *read[LANES];

    for (guint i = 0; i < json_array_size(instances); i++)
        read[i] = instance_read(&spec->arena, spec, &spec->goals[i], json_array_get(instances, i));
    return sheet_new(spec, spec->goals[0].bitwidth, read, json_array_size(instances), 0);
}

static gboolean is_random(const Spec *spec, guint paragraph)
{
    return g_regex_match_simple("^p\\d+$", spec->paragraphs[paragraph].name, 0, 0);
}

void evaluator_agrees_with_the_analyzer(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = seeded();
    g_autofree char *text = generate_model(random, FORMULAS_COMPARED);
    g_autoptr(Inquiry) inquiry = fixture_read(text);
    Spec *spec = inquiry->spec;
    json_auto_t *instances = solve_all(spec, TRUE);
    g_autoptr(Sheet) sheet = sheet_of(spec, instances);
    guint varied = 0;

    for (guint p = 0; p < spec->paragraph_count; p++) {
        if (!is_random(spec, p))
            continue;
        assert_true(spec_is_native(spec, spec->original, spec->original[p]));

        Lanes truth = inquiry_test(inquiry, spec->original, sheet, spec->original[p]);

        varied += truth != 0 && truth != sheet->all;
        for (guint lane = 0; lane < sheet->count; lane++) {
            const json_t *instance = json_array_get(instances, lane);
            const json_t *value =
                json_object_get(json_object_get(instance, "values"), spec->paragraphs[p].name);

            assert_true(json_is_boolean(value));
            if (json_is_true(value) != ((truth & LANE(lane)) != 0))
                fail_msg("%s should be %d on\n%s", print_body(spec, p, spec->original[p]),
                         json_is_true(value), exhibit_text(spec, &spec->goals[lane], instance));
        }
    }
    assert_in_range(varied, FORMULAS_COMPARED / 3, FORMULAS_COMPARED);
}

typedef struct {
    Stock *stock;
    GRand *random;
    const Expr *chosen;
    int seen;
} Draw;

static void draw_replacement(const Mutation *mutation, const Expr *replacement, guint cost)
{
    Draw *draw = mutation->data;

    /* The costly ones are so many that they would crowd out the rest. */
    if ((cost == 1 || g_rand_int_range(draw->random, 0, 16) == 0) &&
        g_rand_int_range(draw->random, 0, ++draw->seen) == 0)
        draw->chosen = cursor_replace(mutation->arena, mutation->cursor, replacement);
}

static gboolean draw_at(const Cursor *cursor, gpointer data)
{
    Draw *draw = data;

    mutate_node(
        &(Mutation){draw->stock, &draw->stock->spec->arena, cursor, 2, draw_replacement, draw});
    return TRUE;
}

/* So that it is printed with only the parentheses that it needs. */
static const Expr *without_text(Arena *arena, const Expr *expr)
{
    Expr *copy = expr_as(arena, expr, expr->op);

    copy->origin = NULL;
    for (guint i = 0; i < expr->count; i++)
        copy->args[i] = without_text(arena, expr->args[i]);
    return copy;
}

static const Expr **change_all(Spec *spec, GRand *random, gboolean mutate)
{
    const Expr **draft =
        arena_copy(&spec->arena, spec->original, spec->paragraph_count * sizeof *draft);
    g_autoptr(Stock) stock = stock_new(spec, spec->original, fixture_paragraph(spec, "p0"));

    for (guint p = 0; p < spec->paragraph_count; p++) {
        Draw draw = {stock, random, draft[p], 0};

        if (is_random(spec, p) && mutate)
            cursor_walk(draft[p], draw_at, &draw);
        else if (is_random(spec, p))
            draw.chosen =
                expr_with(&spec->arena, draft[p], 0, without_text(&spec->arena, draft[p]->args[0]));
        draft[p] = draw.chosen;
    }
    return draft;
}

/* A mutant may have a type that the Analyzer refuses, and is then undone. It must parse, though. */
static char *print_well_typed(const Spec *spec, const Expr **draft)
{
    for (guint undone = 0;; undone++) {
        g_autofree char *text = print_model(spec, draft, TRUE);
        g_autofree char *line = fixture_find_type_error(text);

        if (line == NULL)
            return g_steal_pointer(&text);
        assert_in_range(undone, 0, FORMULAS_PRINTED / 8);

        g_auto(GStrv) words = g_strsplit(line, " ", 3);
        guint p = fixture_paragraph(spec, words[1]);

        draft[p] = spec->original[p];
    }
}

void printed_mutants_mean_what_their_trees_do(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = seeded();
    g_autofree char *first = generate_model(random, FORMULAS_PRINTED);
    g_autoptr(Inquiry) inquiry = fixture_read(first);
    json_auto_t *instances = solve_all(inquiry->spec, FALSE);
    g_autoptr(Sheet) sheet = sheet_of(inquiry->spec, instances);

    for (int round = 0; round < PRINTING_ROUNDS; round++) {
        g_autoptr(Inquiry) before = inquiry;
        const Expr **draft = change_all(before->spec, random, round != 1);
        g_autofree char *text = print_well_typed(before->spec, draft);

        inquiry = fixture_read(text);
        for (guint p = 0; p < before->spec->paragraph_count; p++)
            if (is_random(before->spec, p) && inquiry_test(before, draft, sheet, draft[p]) !=
                                                  inquiry_test(inquiry, inquiry->spec->original,
                                                               sheet, inquiry->spec->original[p]))
                fail_msg("a change to\n%s\nwas misprinted as\n%s",
                         print_body(before->spec, p, before->spec->original[p]),
                         print_body(before->spec, p, draft[p]));
    }
}

static json_t *to_json(const Spec *spec, const Instance *instance)
{
    json_t *state = json_object();

    for (const Entry *entry = instance->entries; entry < instance->entries + instance->count;
         entry++) {
        const Relation *relation = &spec->relations[entry->relation];
        json_t *tuple = json_array();

        for (guint k = relation->leaf->type.arity; k-- > 0;) {
            int atom = (int)((entry->tuple >> k * ATOM_BITS) % ATOMS);

            json_array_append_new(tuple, atom < INT_ATOMS ? json_sprintf("%d", INT_OF_ATOM(atom))
                                                          : json_sprintf("a$%d", atom));
        }
        if (json_object_get(state, relation->label) == NULL)
            json_object_set_new(state, relation->label, json_array());
        json_array_append_new(json_object_get(state, relation->label), tuple);
    }
    return json_pack("{s[o]}", "states", state);
}

void walked_instances_are_instances(void **state G_GNUC_UNUSED)
{
    enum { EVERY = 12 };
    g_autoptr(GString) text =
        g_string_new("open util/ordering[Day]\n"
                     "sig Day {}\n"
                     "abstract sig Room { keys: disj some Key, disj left, right: lone Room, "
                     "open_on: Day -> lone Key }\n"
                     "sig Office extends Room { floor: one Int }\n"
                     "lone sig Hall extends Room {}\n"
                     "some sig Key {}\n"
                     "sig Spare in Key {}\n"
                     "check { all r: Room | r not in r.^left } for 3 but 2 Day, 4 Key\n");
    g_autoptr(Inquiry) inquiry = fixture_read(text->str);
    const Spec *spec = inquiry->spec;
    Dossier *dossier = inquiry_open(inquiry, (Query){0, 0, FALSE}, spec->original);

    inquiry_file(inquiry, dossier, spec->original,
                 inquiry_ask(inquiry, NULL, dossier->query, 0).instance);
    assert_in_range(dossier->instances->len, LANES, 8 * LANES);
    for (guint i = 0; i < dossier->instances->len; i += EVERY) {
        json_auto_t *instance = to_json(spec, dossier->instances->pdata[i]);
        json_auto_t *exhibit = exhibit_encode(spec, &spec->goals[0], instance, FALSE);

        g_string_append_printf(text, "run %s\n", runner_text(exhibit, "scenario"));
    }

    g_autoptr(Inquiry) stated = fixture_read(text->str);

    json_decref(solve_all(stated->spec, FALSE));
}
