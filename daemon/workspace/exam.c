#include "workspace/exam.h"

#include "model/each.h"
#include "model/error.h"
#include "workspace/equip.h"
#include "workspace/selection.h"
#include "workspace/summary.h"
#include "workspace/urgency.h"
#include "workspace/verdict.h"

/* Below these, any order will do, and finding out what was edited is not worth its time. */
enum { WORTH_ORDERING_MS = 1000, WORTH_ORDERING_FILES = 8 };

enum { MOST_SHUNNED = 4 }; /* in a row, since each costs a run */

/* One project's part. */
typedef struct {
    guint project;
    GPtrArray *picks;
    double urgency;
} Paper;

static void paper_free(gpointer data)
{
    g_ptr_array_unref(((Paper *)data)->picks);
    g_free(data);
}

typedef GPtrArray *(*Selector)(const Lab *lab, const GPtrArray *scope, guint project);

static GPtrArray *set_papers(const Exam *exam, Selector select)
{
    const Lab *lab = exam->mission.lab;
    GPtrArray *papers = g_ptr_array_new_with_free_func(paper_free);
    guint projects = 0;

    EACH (TestFile, file, lab->ledger->files)
        projects = MAX(projects, file->project + 1);
    for (guint project = 0; project < projects; project++) {
        Paper paper = {project, select(lab, exam->scope, project), 0};

        if (paper.picks->len > 0)
            g_ptr_array_add(papers, g_memdup2(&paper, sizeof paper));
        else
            g_ptr_array_unref(paper.picks);
    }
    return papers;
}

static int by_urgency(const void *a, const void *b)
{
    double first = (*(const Paper *const *)a)->urgency;
    double second = (*(const Paper *const *)b)->urgency;

    return (first < second) - (first > second);
}

/* Tells the bulletin what is due. Returns the file that is likeliest to fail, if that matters. */
static const TestFile *plan(const Exam *exam, GPtrArray *papers)
{
    const Mission *mission = &exam->mission;
    const Ledger *ledger = mission->lab->ledger;
    Progress due = {0};
    double ms = 0;

    EACH (const Paper, paper, papers)
        ms += picks_measure(paper->picks, ledger, paper->project, &due);
    bulletin_expect(mission->bulletin, &due, ms);
    if (ms < WORTH_ORDERING_MS && (due.all_tests > 0 || due.all_files < WORTH_ORDERING_FILES))
        return NULL;

    GHashTable *edited = mission->case_of(mission->data).green;

    EACH (Paper, paper, papers)
        paper->urgency = urgency_sort(mission->lab, paper->picks, paper->project, edited);
    g_ptr_array_sort(papers, by_urgency);

    const Paper *first = papers->pdata[0];

    return ledger_find(ledger, first->project, ((const Pick *)first->picks->pdata[0])->path);
}

/* `hearing` lacks only its project. */
static gboolean sit(Exam *exam, const GPtrArray *papers, Hearing hearing, GError **error)
{
    Lab *lab = exam->mission.lab;
    const Job *job = exam->mission.job;

    EACH (const Paper, paper, papers) {
        hearing.project = paper->project;
        if (hearing.doubt != NULL)
            g_atomic_int_set(doubt_lifted(hearing.doubt), FALSE);
        /* These results are got without some variables, and must not outlive their return. */
        if (job->lost_env != NULL)
            lab->environment = 0;
        if (!lab_equip(lab, job, hearing.budget, error) ||
            !verdict_reach(&hearing, paper->picks, &exam->ran, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_due(Exam *exam, char **culprit, GError **error)
{
    Mission mission = exam->mission;
    g_autoptr(Cancel) halt = cancel_new_under(mission.budget->cancel);
    Budget budget = {halt, mission.budget->deadline};
    g_autoptr(GPtrArray) due = set_papers(exam, selection_due);

    mission.budget = &budget;
    mission.likeliest = plan(exam, due);

    Scout *scout = scout_new(&mission);
    Hearing hearing = {mission.lab,        .budget = &budget,           .doubt = scout_doubt(scout),
                       .culprit = culprit, .progress = scout_hear_test, .finished = scout_hear_file,
                       .data = scout};
    gboolean whole = sit(exam, due, hearing, error);
    g_autoptr(GPtrArray) untried = whole ? set_papers(exam, selection_untried) : NULL;

    whole = whole && sit(exam, untried, (Hearing){mission.lab, .budget = &budget}, error);

    gboolean patient = whole && scout_is_nearly_done(scout);

    if (patient)
        bulletin_post(mission.bulletin, exam_verdict(exam), PHASE_SEARCHING);
    scout_end(scout, patient);
    exam->cut_short = !whole && cancel_requested(halt) && !cancel_requested(mission.job->cancel);
    return whole;
}

/* A file that does not build with probes must not cost all the others theirs. */
static gboolean run_with_probes(Exam *exam, GError **error)
{
    Lab *lab = exam->mission.lab;

    for (guint shunned = 0;; shunned++) {
        g_autofree char *culprit = NULL;

        if (!run_due(exam, shunned < MOST_SHUNNED ? &culprit : NULL, error))
            return FALSE;
        if (culprit == NULL)
            return TRUE;
        if (!lab_shun(lab, culprit, error))
            return FALSE;
        selection_force_opaque(lab);
        exam->ran = 0;
    }
}

gboolean exam_take(Exam *exam, GError **error)
{
    Lab *lab = exam->mission.lab;
    const Job *job = exam->mission.job;
    Hash digest = version_digest(job->version);
    gboolean fresh = lab->context == 0;

    if (fresh && !lab_equip(lab, job, exam->mission.budget, error))
        return FALSE;
    exam->scope = selection_scope(lab, job);
    if (job->paths != NULL && exam->scope->len == 0)
        return fail(error, DARN_ERROR_NOT_FOUND,
                    NO_SUCH_PATH_NOTE "%s; name a test file or a folder of them", job->paths[0]);
    if (job->rerun != NULL && selection_force(exam->scope, job->rerun) == 0 && !fresh &&
        *job->rerun != '\0' && !job->with_models)
        return fail(error, DARN_ERROR_NOT_FOUND,
                    NO_SUCH_TEST_NOTE "`%s`; `darn rerun` runs them all", job->rerun);
    if (lab->tested != digest)
        selection_force_opaque(lab);
    if (lab->tested != digest || job->rerun != NULL)
        g_hash_table_remove_all(lab->reruns);
    lab->tested = digest;
    if (!run_with_probes(exam, error))
        return FALSE;
    /* Tests that used dormant sources run again, now that those have probes. */
    while (lab_has_dormant_reads(lab, lab->ledger)) {
        exam->ran = 0;
        if (!lab_wake_reads(lab, error) || !run_with_probes(exam, error))
            return FALSE;
    }
    if (job->paths == NULL)
        g_hash_table_remove_all(lab->untried);
    return TRUE;
}

Report *exam_verdict(const Exam *exam)
{
    Report *verdict = summary_of(exam->mission.lab, exam->scope);

    verdict->tests.ran = exam->ran;
    return verdict;
}
