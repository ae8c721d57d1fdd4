#include "repair/observe.h"

#include "model/each.h"
#include "repair/propose.h"
#include "repair/schemata.h"
#include "repair/technique.h"
#include "repair/trial.h"

enum { PATIENCE_MS = 5000 };

/* A lens that captures what the questions name, and whose own value counts for nothing. */
static Candidate *propose_looking(Suspicion *suspicion, const Test *lead, Pantry *pantry,
                                  const GPtrArray *questions, GPtrArray *out)
{
    const Node *node = terms_viewpoint(suspicion);
    g_autoptr(GString) all = g_string_new("0");
    g_auto(Proposer) proposer;

    proposer_init(&proposer, suspicion, lead, pantry, out);
    EACH (const char, question, questions)
        g_string_append_printf(all, " %s", question);

    Expression lens = expression_hole(&proposer, expression_atom(all->str, 0));
    Edit edit = {suspicion->unit, node->start, node->start, .anchor = node, .kind = SITE_BEFORE};

    if (site_fits(node, SITE_BEFORE)) {
        edit.text = (char *)statement_text(&proposer, lens.text);
    } else if (site_fits(node, SITE_AFTER)) {
        edit = edit_inserting(&proposer, node, SITE_AFTER, statement_text(&proposer, lens.text));
    } else if (site_fits(node, SITE_VALUE)) {
        edit.end = node->end;
        edit.kind = SITE_VALUE;
        edit.text = (char *)format(&proposer, "%s %s (%s)", lens.text, proposer.words->or,
                                   expression_of(&proposer, node).text);
    } else {
        return NULL;
    }
    return propose_edit(&proposer, &edit, TRAITS, 1);
}

static guint be_patient(const char *event, json_t *message G_GNUC_UNUSED, gpointer trial)
{
    return g_str_equal(event, "trying") ? PATIENCE_MS + trial_patience_ms(trial) : 0;
}

static json_t *ask(const Case *sought, const Test *lead, const Schemata *schemata,
                   const GPtrArray *asked)
{
    json_auto_t *trial = trial_new(lead);
    json_t *sites = json_array();
    json_t *lenses = schemata_lenses(schemata);
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < asked->len; i++) {
        json_t *variant = json_array_get(schemata_variants(schemata), i);
        json_t *expressions = json_array();

        EACH (const char, question, (GPtrArray *)asked->pdata[i])
            json_array_append_new(expressions, runner_string(question));
        json_array_extend(sites, json_object_get(variant, "sites"));
        json_object_set_new(json_array_get(lenses, runner_number(variant, "lens")), "expressions",
                            expressions);
    }
    json_object_set_new(trial, "ms", json_integer(PATIENCE_MS / 5 + runner_number(trial, "ms")));

    json_t *done = pool_call(trial_pool(sought, lead), USE_SCREEN, schemata_scene(schemata),
                             json_pack("{s:s,s:o,s:o,s:O,s:O}", "op", "observe", "support",
                                       trial_support(sought, lead), "sites", sites, "lenses",
                                       lenses, "trial", trial),
                             be_patient, trial, &sought->budget, &error);

    if (done == NULL)
        g_debug("could not observe values: %s", error->message);
    return done;
}

static void learn(Terms *terms, const GPtrArray *questions, const json_t *values,
                  const json_t *shapes)
{
    for (guint i = 0; i < MIN(questions->len, json_array_size(values)); i++) {
        const json_t *value = json_array_get(values, i);
        guint kinds = json_integer_value(json_array_get(value, 0));

        if (kinds != 0)
            terms_learn(terms, questions->pdata[i], kinds,
                        json_array_get(shapes, json_integer_value(json_array_get(value, 1))));
    }
}

void observe(const Case *sought, const Test *lead, Pantry *pantry, const GPtrArray *suspicions)
{
    g_autoptr(GPtrArray) lookers = g_ptr_array_new_with_free_func((GDestroyNotify)candidate_unref);
    g_autoptr(GPtrArray) asked = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    EACH (Suspicion, suspicion, suspicions) {
        if (budget_spent(&sought->budget))
            return;

        g_autoptr(GPtrArray) questions =
            suspicion->unit->source->language->vocabulary->types != NULL
                ? typing_questions(suspicion)
                : terms_questions(suspicion);

        if (propose_looking(suspicion, lead, pantry, questions, lookers) != NULL)
            g_ptr_array_add(asked, g_steal_pointer(&questions));
    }
    if (lookers->len > 0 && technique_is_on("observation")) {
        g_autoptr(Schemata) schemata =
            schemata_new(sought->codebase, (Candidate *const *)lookers->pdata, lookers->len);
        json_auto_t *done = ask(sought, lead, schemata, asked);
        g_autoptr(Catalogue) catalogue = catalogue_new(done);

        for (guint i = 0; i < lookers->len; i++) {
            guint lens = runner_number(json_array_get(schemata_variants(schemata), i), "lens");
            Suspicion *suspicion = ((Candidate *)lookers->pdata[i])->suspicion;
            json_t *values = json_array_get(json_object_get(done, "values"), lens);
            json_t *place = json_array_get(json_object_get(done, "places"), lens);

            if (catalogue != NULL && json_object_size(place) > 0)
                typing_learn(suspicion, lead, catalogue, asked->pdata[i], values, place);
            else if (catalogue == NULL)
                learn(suspicion->terms, asked->pdata[i], values, json_object_get(done, "shapes"));
        }
    }
    EACH (Suspicion, suspicion, suspicions)
        terms_conclude(suspicion->terms);
}
