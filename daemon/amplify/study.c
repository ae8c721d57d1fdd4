#include "amplify/study.h"

#include <string.h>

#include "amplify/offer.h"
#include "syntax/scripting.h"

static void study_clear(gpointer data)
{
    Study *study = data;

    json_decref(study->script);
    take_free(study->take);
    g_clear_pointer(&study->rival, take_free);
    for (guint i = 0; i < SKETCH_ECHOES; i++)
        g_clear_pointer(&study->echoes[i], take_free);
}

Study *study_ref(Study *study)
{
    return g_rc_box_acquire(study);
}

void study_unref(Study *study)
{
    g_rc_box_release_full(study, study_clear);
}

Sitting study_sitting(const Easel *easel, const Study *study)
{
    Sitting sitting = {easel->quest->goal->unit->source->language, easel->sought->codebase,
                       study->script, study->take, .rival = study->rival};

    for (guint i = 0; i < SKETCH_ECHOES; i++)
        sitting.echoes[i] = study->echoes[i];
    return sitting;
}

static gboolean qualifies(Easel *easel, const Script *script, const Take *take)
{
    const char *const *dismissed = easel->sought->dismissed;

    if (!quest_is_taken(easel->quest, take) ||
        take->steps + (take->ending == ENDING_THREW) != json_array_size(script))
        return FALSE;

    g_autofree char *id = offer_id(script);
    g_autoptr(GBytes) part = quest_part(easel->quest, take->hits);
    g_autoptr(GBytes) news = hits_without(part, easel->covered);

    if (dismissed != NULL && g_strv_contains(dismissed, id)) {
        easel->refusal = "you have dismissed the only test that darn found";
        return FALSE;
    }
    return easel->covered == NULL ||
           (hits_count(news) > 0 && json_array_size(script) <= easel->most_steps);
}

static GPtrArray *study_all(Easel *easel, const GPtrArray *scripts, gboolean fresh)
{
    GPtrArray *studies = g_ptr_array_new_with_free_func((GDestroyNotify)study_unref);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) fit = g_ptr_array_new();
    g_autoptr(GPtrArray) takes =
        stage_perform(easel->stage, scripts, (Manner){.describe = TRUE, .fresh = fresh}, &error);

    if (takes == NULL) {
        g_free(easel->trouble);
        easel->trouble = g_strdup(error->message);
    }
    for (guint i = 0; takes != NULL && i < scripts->len; i++) {
        g_autoptr(Study) study = g_rc_box_new0(Study);

        study->script = json_incref(scripts->pdata[i]);
        study->take = g_ptr_array_steal_index(takes, 0);
        if (qualifies(easel, study->script, study->take)) {
            g_ptr_array_add(fit, study->script);
            g_ptr_array_add(studies, g_steal_pointer(&study));
        }
    }

    g_autoptr(GPtrArray) others =
        easel->rival != NULL
            ? stage_perform(easel->rival, fit, (Manner){.describe = TRUE, .fresh = fresh}, NULL)
            : NULL;

    if (others == NULL)
        easel->rival = NULL;
    for (guint i = 0; others != NULL && i < studies->len; i++) {
        Study *study = studies->pdata[i];

        study->rival = g_ptr_array_steal_index(others, 0);
        if (study->rival->ending > ENDING_LOOPED)
            g_clear_pointer(&study->rival, take_free);
    }
    return studies;
}

GPtrArray *studies_new(Easel *easel, const GPtrArray *scripts)
{
    return study_all(easel, scripts, FALSE);
}

Study *study_new(Easel *easel, Script *script, gboolean fresh)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();

    g_ptr_array_add(scripts, script);

    g_autoptr(GPtrArray) studies = study_all(easel, scripts, fresh);

    return studies->len > 0 ? study_ref(studies->pdata[0]) : NULL;
}

/* Repeats it at other times and with other random numbers. FALSE if it then goes another way. */
static gboolean echo(const Easel *easel, Study *study)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();

    for (guint i = 0; i < SKETCH_ECHOES; i++)
        g_ptr_array_add(scripts, study->script);

    g_autoptr(GPtrArray) takes =
        stage_perform(easel->stage, scripts, (Manner){.describe = TRUE, .varied = TRUE}, NULL);
    gboolean is_steady = takes != NULL;

    for (guint i = 0; is_steady && i < SKETCH_ECHOES; i++) {
        const Take *take = study->echoes[i] = g_ptr_array_steal_index(takes, 0);

        is_steady = quest_is_taken(easel->quest, take) && take->steps == study->take->steps;
    }
    return is_steady;
}

typedef enum {
    SENSE_NONE,  /* it expects what comes of leaving out an input that was needed */
    SENSE_BLANK, /* a value that many mistakes would give too */
    SENSE_FULL,
    SENSES
} Sense;

static Sense sense_of(const Language *language, const json_t *sketch)
{
    const char *const *signs = language->scripting->nonsense;
    Sense sense = SENSE_BLANK;

    EACH_JSON (clause, json_object_get(sketch, "clauses")) {
        const char *expected = runner_text(clause, "expected");

        for (gsize i = 0; signs[i] != NULL; i++)
            if (strstr(expected, signs[i]) != NULL ||
                strstr(runner_text(clause, "message"), signs[i]) != NULL)
                return SENSE_NONE;
        if (!g_str_equal(runner_text(clause, "is"), "do") && !sketch_is_blank(language, expected))
            sense = SENSE_FULL;
    }
    return sense;
}

static guint score_of(Grip grip, Sense sense)
{
    return grip == GRIP_NONE ? 0 : SENSES * grip + sense;
}

gboolean study_tells(const Study *study)
{
    return study->score >= score_of(GRIP_TELLING, SENSE_NONE);
}

guint study_good_score(const Easel *easel)
{
    return score_of(easel->rival != NULL ? GRIP_TELLING : GRIP_VALUE, SENSE_BLANK);
}

guint study_appraise(Easel *easel, Study *study)
{
    if (!study->take->exact && !echo(easel, study))
        return 0;

    Sitting sitting = study_sitting(easel, study);
    Grip grip;
    json_auto_t *sketch = sketch_new(&sitting, &grip);
    const Pool *pool = easel->sought->pools->pdata[easel->quest->project];

    if (sketch_leaks(sketch, (const char *const *)pool_project(pool)->env,
                     easel->quest->goal->unit->source)) {
        easel->refusal = "its test would spell out the value of an environment variable";
        return 0;
    }
    study->score = score_of(grip, sense_of(sitting.language, sketch));
    return study->score;
}
