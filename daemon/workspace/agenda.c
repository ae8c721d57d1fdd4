#include "workspace/agenda.h"

#include "model/each.h"
#include "workspace/worker.h"

struct Agenda {
    const Services *services;
    const Subject *subject;
    LoopCall notify;
    gpointer data;
    Worker *worker;
    Board board;
    GQueue line;       /* of Entry; the head is running */
    Ticket issued;     /* the greatest so far */
    Ticket shown;      /* the board speaks for this job */
    Ticket needed;     /* the last job known to bear on the verdict */
    gboolean narrowed; /* the board is about some of the tests only */
};

typedef struct {
    Agenda *agenda;
    Ticket ticket;
    Job job; /* owns `errand`, `paths` and `rerun`, the only pointers set */
    Task *task;
    gint64 submitted;
    gboolean ordered;  /* a user waits for it */
    gboolean is_check; /* takes the board only if it publishes */
} Entry;

static const char *const nothing_known[] = {
    [MODE_UNWATCHED] = UNTESTED_NOTE "; run `darn repair` or `darn watch`",
    [MODE_PAUSED] = UNTESTED_NOTE ", as darn is paused; run `darn resume`",
    [MODE_WATCHED] = "the tests gave no verdict; run `darn rerun`, or see `darn log`",
};

static void on_published(Report *report, gpointer data);
static void on_ended(gpointer data);

static void submit(Entry *entry)
{
    static const TaskHandlers handlers = {on_published, on_ended};
    Agenda *agenda = entry->agenda;
    const Subject *subject = agenda->subject;
    g_auto(GStrv) dismissed = decisions_dismissed(agenda->services->decisions, subject->root);
    Job job = entry->job;

    job.version = subject->version;
    job.env = subject->env;
    job.lost_env = subject->lost_env;
    job.dismissed = dismissed;
    g_clear_pointer(&entry->task, task_cancel);
    entry->submitted = g_get_monotonic_time();
    entry->task = worker_submit(agenda->worker, &job, &handlers, entry);
    g_debug("%s: job %" G_GUINT64_FORMAT " submitted", subject->root, entry->ticket);
}

static Entry *append(Agenda *agenda, const Job *job)
{
    Entry *entry = g_new0(Entry, 1);

    entry->agenda = agenda;
    entry->ticket = ++agenda->issued;
    entry->job = *job;
    entry->job.errand = job->errand ? errand_ref(job->errand) : NULL;
    entry->job.paths = g_strdupv(job->paths);
    entry->job.rerun = g_strdup(job->rerun);
    g_queue_push_tail(&agenda->line, entry);
    submit(entry);
    return entry;
}

static Entry *append_check(Agenda *agenda, gint64 started)
{
    Entry *entry = append(agenda, &(Job){.kind = JOB_SAVE, .started = started});

    entry->is_check = TRUE;
    return entry;
}

static void drop(Entry *entry)
{
    g_queue_remove(&entry->agenda->line, entry);
    g_clear_pointer(&entry->task, task_cancel);
    g_clear_pointer(&entry->job.errand, errand_unref);
    g_strfreev(entry->job.paths);
    g_free(entry->job.rerun);
    g_free(entry);
}

static void drop_all(Agenda *agenda, gboolean even_orders)
{
    for (GList *link = agenda->line.head; link;) {
        Entry *entry = link->data;

        link = link->next;
        if (even_orders || !entry->ordered)
            drop(entry);
    }
}

static void show(Agenda *agenda, Report *report)
{
    g_auto(GStrv) dismissed =
        decisions_dismissed(agenda->services->decisions, agenda->subject->root);

    board_show(&agenda->board, report, dismissed);
}

static void take_board(Entry *entry)
{
    Agenda *agenda = entry->agenda;

    agenda->shown = entry->ticket;
    agenda->narrowed = entry->job.paths != NULL;
    agenda->board.generation++;
    board_wipe(&agenda->board, NULL);
}

/* Makes the best of a board whose job will say no more. */
static void settle(Agenda *agenda)
{
    const Report *report = agenda->board.report;
    Report *standing = worker_standing_report(agenda->worker, agenda->subject->version);

    if (report->phase == PHASE_SEARCHING) {
        g_autoptr(Report) copy = report_copy(report);

        copy->phase = PHASE_IDLE;
        show(agenda, copy);
    } else if (report->phase == PHASE_TESTING && standing && !agenda->narrowed) {
        show(agenda, standing);
    } else if (report->phase == PHASE_TESTING) {
        board_wipe(&agenda->board, nothing_known[agenda->subject->mode]);
    }
}

/* Brings the board in step with the line. Every change to the line ends here. */
static void advance(Agenda *agenda)
{
    Entry *head = g_queue_peek_head(&agenda->line);

    if (!head) {
        settle(agenda);
        agenda->shown = agenda->issued;
    } else if (head->ticket > agenda->shown && (!head->is_check || agenda->narrowed)) {
        take_board(head);
    }
    agenda->notify(agenda->data);
}

static void finish(Entry *entry)
{
    Agenda *agenda = entry->agenda;

    agenda->shown = entry->ticket;
    drop(entry);
    /* Those who wait for this job must see its report before the next job takes the board. */
    agenda->notify(agenda->data);
    advance(agenda);
    if (g_queue_is_empty(&agenda->line) && agenda->subject->mode == MODE_WATCHED)
        worker_prepare(agenda->worker);
}

static void on_published(Report *report, gpointer data)
{
    Entry *entry = data;
    Agenda *agenda = entry->agenda;

    g_debug("%s: job %" G_GUINT64_FORMAT " published, with %u fixes", agenda->subject->root,
            entry->ticket, report->fixes->len);
    if (entry->ticket > agenda->shown)
        take_board(entry);
    show(agenda, report);
    if (report->phase == PHASE_IDLE) {
        entry->task = NULL;
        finish(entry);
    } else {
        agenda->notify(agenda->data);
    }
}

static void on_ended(gpointer data)
{
    Entry *entry = data;

    entry->task = NULL;
    settle(entry->agenda);
    finish(entry);
}

void agenda_restart(Agenda *agenda, gint64 started)
{
    drop_all(agenda, FALSE);

    gboolean has_orders = !g_queue_is_empty(&agenda->line);

    for (GList *link = agenda->line.head; link; link = link->next) {
        ((Entry *)link->data)->job.started = started;
        submit(link->data);
    }
    if (agenda->subject->mode == MODE_WATCHED)
        agenda->needed = append_check(agenda, started)->ticket;
    else if (!has_orders)
        agenda->needed = append(agenda, &(Job){.kind = JOB_RECALL, .started = started})->ticket;
    board_outdate(&agenda->board);
    take_board(g_queue_peek_head(&agenda->line));
    advance(agenda);
}

void agenda_suspend(Agenda *agenda)
{
    drop_all(agenda, FALSE);
    worker_rest(agenda->worker);
    agenda->board.revision++; /* subscribers hear of the new mode, even if the report stands */
    advance(agenda);
}

void agenda_abort(Agenda *agenda, const char *problem)
{
    drop_all(agenda, TRUE);
    agenda->shown = agenda->issued;
    agenda->board.generation++;
    board_wipe(&agenda->board, problem);
    agenda->notify(agenda->data);
}

/* A job that looks at the disk later than `since`: the last in line if that will do. */
static Ticket check_since(Agenda *agenda, gint64 since)
{
    Entry *last = g_queue_peek_tail(&agenda->line);

    if (last && !last->job.paths && last->submitted >= agenda->subject->env_changed &&
        (last->submitted >= since || !task_has_begun(last->task)))
        return last->ticket;
    return append_check(agenda, since)->ticket;
}

static gboolean runs_unasked(const Agenda *agenda)
{
    return agenda->subject->mode == MODE_WATCHED && agenda->subject->version;
}

void agenda_check(Agenda *agenda, gint64 started)
{
    if (runs_unasked(agenda))
        agenda->needed = check_since(agenda, started);
}

static gboolean has_fix_for(const Report *report, const char *test)
{
    EACH (const Fix, fix, report->fixes)
        if (fix->repairs && g_strv_contains((const char *const *)fix->repairs, test))
            return TRUE;
    return FALSE;
}

static gboolean lost_last_fix(const Report *before, const Report *after)
{
    EACH (const Failure, failure, before->failures)
        if (has_fix_for(before, failure->test) && !has_fix_for(after, failure->test))
            return TRUE;
    return FALSE;
}

void agenda_drop_dismissed(Agenda *agenda)
{
    g_autoptr(Report) report = report_ref(agenda->board.report);

    agenda->board.generation++;
    show(agenda, report);
    if (runs_unasked(agenda) && lost_last_fix(report, agenda->board.report)) {
        Entry *entry = append(
            agenda, &(Job){.kind = JOB_SAVE, .search_on = TRUE, .started = g_get_monotonic_time()});

        entry->is_check = TRUE;
        agenda->needed = entry->ticket;
    }
    agenda->notify(agenda->data);
}

Ticket agenda_order(Agenda *agenda, const Job *job)
{
    if (!agenda->subject->version)
        return 0;
    drop_all(agenda, FALSE);

    Entry *entry = append(agenda, job);
    Ticket ticket = entry->ticket;

    entry->ordered = TRUE;
    if (runs_unasked(agenda))
        append_check(agenda, job->started);
    agenda->needed = job->paths ? agenda->issued : ticket;
    advance(agenda);
    return ticket;
}

void agenda_release(Agenda *agenda, Ticket ticket, gboolean abandoned)
{
    for (GList *link = agenda->line.head; link; link = link->next) {
        Entry *entry = link->data;

        if (entry->ticket != ticket)
            continue;

        gboolean is_in_the_way = link->next && ((Entry *)link->next->data)->ordered;

        entry->ordered = FALSE;
        if (link->prev || is_in_the_way ||
            (abandoned && (entry->job.errand || !runs_unasked(agenda)))) {
            drop(entry);
            advance(agenda);
        }
        return;
    }
}

Ticket agenda_await(Agenda *agenda, Until until, gint64 since)
{
    if (until < UNTIL_TESTS)
        return 0;
    if (!runs_unasked(agenda))
        return agenda->needed;

    gboolean busy = agenda->board.report->phase != PHASE_IDLE;
    Ticket check = check_since(agenda, since);

    /* A verdict is not held back for the whole of a search on the mere chance of a change. */
    return busy && until != UNTIL_IDLE ? agenda->needed : check;
}

gboolean agenda_has_shown(const Agenda *agenda, Ticket ticket)
{
    return agenda->shown >= ticket;
}

gboolean agenda_reached(const Agenda *agenda, Ticket ticket, Until until)
{
    const Report *report = agenda->board.report;
    const Entry *head = agenda->line.head ? agenda->line.head->data : NULL;

    if (!agenda_has_shown(agenda, ticket))
        return FALSE;
    if (until == UNTIL_NOW)
        return TRUE;
    if (until == UNTIL_RECALLED)
        return !head || head->job.kind != JOB_RECALL;
    if (until == UNTIL_FIX && report->fixes->len > 0)
        return TRUE;
    /* The next job goes on with the tests that an order left unfinished. */
    if (until == UNTIL_TESTS && report->testing.all_files > 0 && head)
        return FALSE;
    if (report->phase == PHASE_SEARCHING)
        return until == UNTIL_TESTS;
    return report->phase == PHASE_IDLE;
}

const Board *agenda_board(const Agenda *agenda)
{
    return &agenda->board;
}

Pipeline *agenda_pipeline(const Agenda *agenda)
{
    return worker_pipeline(agenda->worker);
}

Agenda *agenda_new(const Services *services, const Subject *subject, LoopCall notify, gpointer data)
{
    Agenda *agenda = g_new(Agenda, 1);

    *agenda = (Agenda){.services = services, .subject = subject, .notify = notify, .data = data};
    agenda->worker = worker_new(services, subject->root);
    board_wipe(&agenda->board, NULL);
    return agenda;
}

void agenda_free(Agenda *agenda)
{
    drop_all(agenda, TRUE);
    worker_close(agenda->worker);
    board_clear(&agenda->board);
    g_free(agenda);
}
