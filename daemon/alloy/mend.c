#include "alloy/mend.h"

#include <string.h>

#include "alloy/hunt.h"
#include "model/each.h"

enum {
    RIPEN_MS = 40,    /* from the first find to the first confirmation, to let nearer ones come */
    POLISH_MS = 400,  /* after the first confirmation */
    INSIST_MS = 4000, /* after one that fails one scope up */
    MOST_REMEDIES = 3,
    MOST_REFUTED_LATE = 12, /* once there is a remedy */
    ALTERNATIVE_SLACK = 5,
    LAST_DISTANCE = 40,
    SLIP_DISTANCE = 16, /* of a change that may be a mere slip */
};

typedef struct {
    Mending *mending;
    Inquiry *inquiry;
    const Remedy *before;
    gboolean *targets;
    GPtrArray *remedies;
    GHashTable *tried;
    guint64 until; /* the work at which it ends; 0 while it has no remedy */
    guint refuted; /* since it has one */
} Stage;

static guint count_failures(const Spec *spec, const Remedy *remedy)
{
    guint count = 0;

    for (guint i = 0; i < spec->command_count; i++)
        count += remedy->answers[i].kind == ANSWER_UNMET;
    return count;
}

/* Leads */

static gboolean *editable_reach(const Spec *spec, Draft draft, guint command, guint *count)
{
    gboolean *reached = spec_reach(spec, draft, spec->goals[command].formula);

    *count = 0;
    for (guint p = 0; p < spec->paragraph_count; p++)
        *count += reached[p] &= spec->paragraphs[p].standing == STANDING_EDITABLE;
    return reached;
}

/* The failing command that reaches least, with those that reach nothing more. -1 if none is left.
 */
static int choose_targets(const Spec *spec, const Remedy *remedy, const gboolean *skipped,
                          gboolean alone, gboolean *targets)
{
    g_autofree gboolean *least = NULL;
    guint fewest = G_MAXUINT, count;
    int first = -1;

    for (guint i = 0; i < spec->command_count; i++) {
        g_autofree gboolean *reached = editable_reach(spec, remedy->draft, i, &count);

        if (remedy->answers[i].kind == ANSWER_UNMET && !skipped[i] && count < fewest) {
            g_free(least);
            least = g_steal_pointer(&reached);
            fewest = count;
            first = (int)i;
        }
    }
    for (guint i = 0; first >= 0 && i < spec->command_count; i++) {
        g_autofree gboolean *reached = editable_reach(spec, remedy->draft, i, &count);

        targets[i] =
            (int)i == first || (!alone && remedy->answers[i].kind == ANSWER_UNMET && !skipped[i] &&
                                memcmp(reached, least, spec->paragraph_count * sizeof *least) == 0);
    }
    return first;
}

/* Whether a command that passes holds a paragraph to an oracle, so that it cannot be wrong. */
static gboolean is_proven(const Spec *spec, const Remedy *remedy, guint paragraph)
{
    gboolean proven = FALSE;

    for (guint i = 0; spec->paragraphs[paragraph].pinned && i < spec->command_count; i++) {
        if (!spec->goals[i].check || !expr_mentions(spec->goals[i].body, OP_CALL, (int)paragraph))
            continue;
        if (remedy->answers[i].kind != ANSWER_MET)
            return FALSE;
        proven = TRUE;
    }
    return proven;
}

static GArray *list_leads(const Stage *stage)
{
    const Inquiry *inquiry = stage->inquiry;
    const Spec *spec = inquiry->spec;
    GArray *leads = g_array_new(FALSE, FALSE, sizeof(Lead));
    g_autofree gboolean *reached = g_new0(gboolean, spec->paragraph_count + 1);
    gboolean pinned = FALSE, edited = FALSE;

    for (guint i = 0; i < spec->command_count; i++) {
        g_autofree gboolean *own = spec_reach(spec, stage->before->draft, spec->goals[i].formula);

        for (guint p = 0; stage->targets[i] && p < spec->paragraph_count; p++) {
            reached[p] |= own[p] && spec->paragraphs[p].standing <= STANDING_EXPECTATION;
            pinned |= reached[p] && spec->paragraphs[p].pinned;
            edited |= reached[p] && inquiry->edited[p];
        }
    }
    for (guint p = 0; p < spec->paragraph_count; p++) {
        const Paragraph *paragraph = &spec->paragraphs[p];
        gboolean last = paragraph->standing == STANDING_EXPECTATION ||
                        (!inquiry->edited[p] && ((pinned && paragraph->kind >= PARAGRAPH_FACT) ||
                                                 is_proven(spec, stage->before, p)));
        gboolean unedited = edited && !inquiry->edited[p];
        Lead lead = {p,
                     last       ? 64
                     : unedited ? 4
                                : 1,
                     last       ? LAST_DISTANCE
                     : unedited ? 4
                                : 0,
                     last};

        if (reached[p])
            g_array_append_val(leads, lead);
    }
    return leads;
}

/* One stage */

static int by_merit(const void *a, const void *b, void *spec)
{
    const Remedy *first = *(const Remedy *const *)a, *second = *(const Remedy *const *)b;
    int failures = (int)count_failures(spec, first) - (int)count_failures(spec, second);
    int doubts = __builtin_popcount(first->doubts) - __builtin_popcount(second->doubts);

    return failures != 0 ? failures
           : doubts != 0 ? doubts
                         : (int)first->distance - (int)second->distance;
}

static gboolean is_sure(const Stage *stage, const Remedy *remedy)
{
    return (remedy->doubts & ~stage->before->doubts & DOUBT_LARGER) == 0;
}

static void publish(const Stage *stage)
{
    Mending *mending = stage->mending;

    g_ptr_array_set_size(mending->remedies, 0);
    EACH (Remedy, remedy, stage->remedies)
        if (mending->remedies->len < (stage->before->text == NULL ? MOST_REMEDIES : 1))
            g_ptr_array_add(mending->remedies, remedy);
    mending->progress(mending->data);
}

/* An oracle says what is meant, and so does the model as it was when green. */
static gboolean is_determined(const Stage *stage, const Remedy *remedy)
{
    const Spec *spec = stage->inquiry->spec;

    for (guint p = 0; p < spec->paragraph_count; p++)
        if (remedy->draft[p] != stage->before->draft[p] && !spec->paragraphs[p].pinned &&
            !inquiry_was_green(stage->inquiry, remedy->draft[p]))
            return FALSE;
    return TRUE;
}

static void doubt_choices(const Stage *stage)
{
    EACH (Remedy, remedy, stage->remedies)
        if (!is_determined(stage, remedy) &&
            (stage->remedies->len > 1 ||
             remedy->distance - stage->before->distance > SLIP_DISTANCE))
            remedy->doubts |= DOUBT_CHOICE;
}

static void accept(Stage *stage, Remedy *remedy)
{
    guint64 now = inquiry_work(stage->inquiry);
    gboolean had_sure = stage->remedies->len > 0 && is_sure(stage, stage->remedies->pdata[0]);

    g_ptr_array_add(stage->remedies, remedy);
    doubt_choices(stage);
    g_ptr_array_sort_with_data(stage->remedies, by_merit, stage->inquiry->spec);
    if (is_sure(stage, remedy) && !had_sure)
        stage->until = stage->mending->first ? now : now + POLISH_MS * WORK_MS;
    else if (stage->until == 0)
        stage->until = now + INSIST_MS * WORK_MS;
    publish(stage);
}

/* How near a find must be to be worth the Analyzer's time. */
static guint bound_of(const Stage *stage)
{
    const Remedy *best = each_at(stage->remedies, 0);

    if (best == NULL || !is_sure(stage, best))
        return G_MAXUINT;

    gboolean offers_more = stage->before->text == NULL && stage->remedies->len < MOST_REMEDIES &&
                           count_failures(stage->inquiry->spec, best) == 0;

    return best->distance - stage->before->distance + (offers_more ? ALTERNATIVE_SLACK : 0);
}

static gboolean is_untried(Stage *stage, Draft draft)
{
    const char *const *dismissed = stage->mending->dismissed;
    char *id = remedy_id(stage->inquiry->spec, draft);

    return g_hash_table_add(stage->tried, id) &&
           (dismissed == NULL || !g_strv_contains(dismissed, id));
}

static void judge(Stage *stage, const Find *find)
{
    if (!is_untried(stage, find->draft))
        return;

    Remedy *remedy = mend_confirm(stage->inquiry, stage->before, find->draft, stage->targets);

    g_debug("%s at %u: %s", find->family, find->distance, remedy != NULL ? "holds" : "refuted");
    if (remedy == NULL) {
        stage->refuted += stage->until != 0;
        return;
    }
    remedy->distance += find->distance;
    remedy->family = stage->before->text == NULL ? find->family : "several changes";
    accept(stage, remedy);
}

static gboolean is_over(const Stage *stage)
{
    return budget_spent(&stage->inquiry->budget) || stage->refuted > MOST_REFUTED_LATE ||
           (stage->until != 0 && inquiry_work(stage->inquiry) >= stage->until);
}

static void run_stage(Stage *stage)
{
    Inquiry *inquiry = stage->inquiry;
    g_autoptr(GArray) leads = list_leads(stage);

    for (guint i = 0; i < inquiry->spec->command_count; i++)
        if (stage->targets[i])
            mend_gather(inquiry, stage->before, i);

    g_autoptr(Hunt) hunt = hunt_new(inquiry, stage->before->draft, NULL, leads);
    guint64 ripe = 0;
    Find find;

    for (gboolean more = TRUE; !is_over(stage) && (more || hunt_has_finds(hunt));) {
        if (ripe == 0 && hunt_has_finds(hunt))
            ripe = inquiry_work(inquiry) + RIPEN_MS * WORK_MS;
        if (!hunt_has_finds(hunt) || (more && inquiry_work(inquiry) < ripe)) {
            more = hunt_step(hunt, bound_of(stage));
            continue;
        }
        if (hunt_take(hunt, bound_of(stage), &find))
            judge(stage, &find);
        more = TRUE;
    }
    hunt_count_attempts(hunt, stage->mending->attempts);
}

/* Later stages are held to what the remedy meets, and to nothing else. */
static void heed_only(Inquiry *inquiry, const Remedy *remedy)
{
    EACH (Dossier, dossier, inquiry->dossiers) {
        guint goal = dossier->query.goal;

        dossier->heeded =
            (goal >= inquiry->spec->command_count || remedy->answers[goal].kind == ANSWER_MET) &&
            !(dossier->query.larger && (remedy->doubts & DOUBT_LARGER));
    }
    inquiry->revision++;
}

static const Remedy *mend_targets(Mending *mending, const Remedy *before, gboolean *targets)
{
    g_autoptr(GPtrArray) remedies = g_ptr_array_new();
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    heed_only(mending->inquiry, before);
    run_stage(
        &(Stage){mending, mending->inquiry, before, targets, .remedies = remedies, .tried = tried});
    return each_at(remedies, 0);
}

/* A stage that finds nothing must leave time for the others. In the second round each command that
 * still fails gets a stage of its own. */
gboolean mend(Mending *mending, const Remedy *saved)
{
    Inquiry *inquiry = mending->inquiry;
    const Spec *spec = inquiry->spec;
    const Budget whole = inquiry->budget;
    const Remedy *remedy = saved;
    gboolean complete = TRUE;

    for (int round = 0; round < 2 && (round == 0 || !complete); round++) {
        g_autofree gboolean *skipped = g_new0(gboolean, spec->command_count);
        g_autofree gboolean *targets = g_new0(gboolean, spec->command_count);
        guint waiting = count_failures(spec, remedy);

        complete = TRUE;
        while (choose_targets(spec, remedy, skipped, round > 0, targets) >= 0 &&
               !budget_spent(&whole)) {
            gint64 now = g_get_monotonic_time();

            if (whole.deadline != 0 && waiting > 1)
                inquiry->budget.deadline = now + (whole.deadline - now) * 2 / 3;

            const Remedy *next = mend_targets(mending, remedy, targets);

            complete &= next != NULL || !budget_spent(&inquiry->budget);
            inquiry->budget = whole;
            remedy = next != NULL ? next : remedy;
            waiting = 0;
            for (guint i = 0; i < spec->command_count; i++) {
                skipped[i] |= targets[i];
                waiting += remedy->answers[i].kind == ANSWER_UNMET && !skipped[i];
            }
        }
    }
    return count_failures(spec, remedy) == 0 || (complete && !budget_spent(&whole));
}
