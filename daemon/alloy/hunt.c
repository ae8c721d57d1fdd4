#include "alloy/hunt.h"

#include <math.h>

#include "alloy/bank.h"
#include "alloy/distance.h"
#include "alloy/frames.h"
#include "alloy/pursuit.h"
#include "model/each.h"

enum {
    GROWTH = 4,          /* of a task's work from one size to the next */
    FINDS_PER_RUN = 24,  /* of a task that can make many */
    DISTANCE_WORK = 300, /* for each node */
    DRIFT_DISTANCE = 8,
    LAST_AFTER_MS = 3000,
    LENIENT_AFTER_MS = 500,
    FIRST_STEPS_MS = 10,
};

#define GAIN_DECAY 0.985 /* what a unit of distance takes from the worth of a gain */

typedef enum {
    TASK_MUTATE,
    TASK_LENIENT,
    TASK_EXPRESSION,
    TASK_FORMULA,
    TASK_STEPS,
    TASKS
} TaskKind;

static const char *const families[TASKS] = {
    [TASK_MUTATE] = "mutation",           [TASK_LENIENT] = "mutation",
    [TASK_EXPRESSION] = "new expression", [TASK_FORMULA] = "new formula",
    [TASK_STEPS] = "several changes",
};

/* A lead, with what its tasks share. */
typedef struct {
    Lead lead;
    Sieve *sieve;
    Stock *stock;
    gboolean opened; /* its tasks beyond the first have been listed */
} Quarry;

typedef struct {
    TaskKind kind;
    Quarry *quarry;
    const Expr *frame;
    guint size, next;
    guint weight, distance;
    guint64 spent, estimate;
    guint64 not_before;
    gboolean done;
    gboolean parked; /* until its finds have been judged */
} Task;

typedef struct {
    Find find;
    gboolean lenient;
    Draft rough;    /* as it was found, once `find` has been simplified */
    guint revision; /* of the inquiry, when it last passed */
    gboolean taken;
} Pending;

struct Hunt {
    Inquiry *inquiry;
    Draft draft, baseline;
    const GArray *leads;
    GPtrArray *quarries, *tasks;
    GArray *pending;
    GHashTable *seen;
    Arena arena, scratch;
    guint64 began;
    guint64 candidates[TASKS];

    Task *running;
    guint found; /* by that */
};

static void quarry_free(gpointer data)
{
    Quarry *quarry = data;

    g_clear_pointer(&quarry->sieve, sieve_free);
    g_clear_pointer(&quarry->stock, stock_free);
    g_free(quarry);
}

static Task *add_task(Hunt *hunt, Quarry *quarry, Task task)
{
    Task *added = arena_copy(&hunt->arena, &task, sizeof task);

    added->quarry = quarry;
    if (quarry != NULL) {
        added->weight *= quarry->lead.weight;
        added->distance += quarry->lead.distance;
        added->not_before += quarry->lead.last ? LAST_AFTER_MS * WORK_MS : 0;
    }
    g_ptr_array_add(hunt->tasks, added);
    return added;
}

Hunt *hunt_new(Inquiry *inquiry, Draft draft, Draft baseline, const GArray *leads)
{
    Hunt *hunt = g_new0(Hunt, 1);

    *hunt = (Hunt){inquiry,
                   draft,
                   baseline,
                   leads,
                   g_ptr_array_new_with_free_func(quarry_free),
                   g_ptr_array_new(),
                   g_array_new(FALSE, FALSE, sizeof(Pending)),
                   g_hash_table_new(NULL, NULL),
                   .began = inquiry_work(inquiry)};
    arena_init(&hunt->arena);
    arena_init(&hunt->scratch);
    for (guint i = 0; i < leads->len; i++) {
        Quarry *quarry = g_new0(Quarry, 1);

        quarry->lead = g_array_index(leads, Lead, i);
        g_ptr_array_add(hunt->quarries, quarry);
        add_task(hunt, quarry, (Task){TASK_MUTATE, .size = 1});
    }
    if (baseline == NULL)
        add_task(hunt, NULL,
                 (Task){TASK_STEPS, .weight = 1, .distance = 8,
                        .estimate = 3 * FIRST_STEPS_MS * WORK_MS});
    return hunt;
}

void hunt_free(Hunt *hunt)
{
    g_ptr_array_unref(hunt->quarries);
    g_ptr_array_unref(hunt->tasks);
    g_array_unref(hunt->pending);
    g_hash_table_unref(hunt->seen);
    arena_clear(&hunt->arena);
    arena_clear(&hunt->scratch);
    g_free(hunt);
}

/* Distances */

/* For a paragraph whose own cannot be measured, which would otherwise always look the nearer. */
#define USUAL_DRIFT 0.3

/* Where the commands allow many meanings, the nearest to the author's is the best guess. */
guint hunt_distance(Hunt *hunt, Draft draft)
{
    Inquiry *inquiry = hunt->inquiry;
    guint distance = 0;

    EACH (const Quarry, quarry, hunt->quarries) {
        guint p = quarry->lead.paragraph;

        if (draft[p] == hunt->draft[p])
            continue;

        double drift =
            inquiry->spec->paragraphs[p].pinned ? 0 : inquiry_drift(inquiry, hunt->draft, draft, p);

        drift = drift < 0 ? USUAL_DRIFT : drift;
        inquiry->machine->slab.work += DISTANCE_WORK * draft[p]->size;
        if (!inquiry_was_green(inquiry, draft[p]))
            distance += quarry->lead.distance + distance_of(inquiry->spec, p, draft[p]) +
                        (guint)(DRIFT_DISTANCE * drift + 0.5);
    }
    return distance;
}

/* Finds */

static Pending *pending_at(const Hunt *hunt, guint index)
{
    return &g_array_index(hunt->pending, Pending, index);
}

static double worth(guint gain, guint distance)
{
    return gain * pow(GAIN_DECAY, distance);
}

static void keep(Hunt *hunt, Find find)
{
    const Spec *spec = hunt->inquiry->spec;
    Arena *arena = &hunt->inquiry->spec->arena;
    const Expr **bodies = arena_copy(arena, find.draft, spec->paragraph_count * sizeof *bodies);

    for (guint p = 0; p < spec->paragraph_count; p++)
        if (bodies[p] != hunt->draft[p])
            bodies[p] = expr_keep(arena, bodies[p]);
    find.draft = bodies;
    find.family = families[hunt->running->kind];
    g_array_append_vals(
        hunt->pending,
        &(Pending){find, hunt->running->kind == TASK_LENIENT, NULL, hunt->inquiry->revision, FALSE},
        1);
}

static void weigh_gain(Hunt *hunt, Draft draft, guint gain, guint size)
{
    const Find *best = hunt->pending->len > 0 ? &pending_at(hunt, 0)->find : NULL;
    double to_beat = best != NULL ? worth(best->gain, best->distance) : 0;

    if (worth(gain, size) <= to_beat)
        return;

    Find find = {draft, hunt_distance(hunt, draft), gain, NULL};

    if (worth(gain, find.distance) > to_beat) {
        g_array_set_size(hunt->pending, 0);
        keep(hunt, find);
    }
}

static void note_passing(Pursuit *pursuit, const Expr *body, guint gain, guint size)
{
    Hunt *hunt = pursuit->data;
    Task *task = hunt->running;
    guint paragraph = task->quarry->lead.paragraph;
    Draft draft = draft_with(pursuit->scratch, hunt->inquiry->spec, hunt->draft, paragraph, body);

    if (hunt->baseline != NULL) {
        weigh_gain(hunt, draft, gain, size);
    } else if (g_hash_table_add(hunt->seen, HASH_KEY(hash_add(expr_hash(body), paragraph)))) {
        keep(hunt, (Find){draft, hunt_distance(hunt, draft), 0, NULL});
        task->parked = ++hunt->found >= FINDS_PER_RUN && (task->frame != NULL || task->size > 1);
        pursuit->stopped |= task->parked;
    }
}

gboolean hunt_has_finds(const Hunt *hunt)
{
    return hunt->pending->len > 0;
}

static guint nearest(const Hunt *hunt)
{
    guint best = 0;

    for (guint i = 1; i < hunt->pending->len; i++)
        if (pending_at(hunt, i)->find.distance < pending_at(hunt, best)->find.distance)
            best = i;
    return best;
}

/* Brings a find up to date with the tests, and simplifies it. FALSE if it fails them now. */
static gboolean refresh(Hunt *hunt, Pending *pending)
{
    Inquiry *inquiry = hunt->inquiry;
    Draft rough = pending->rough != NULL ? pending->rough : pending->find.draft;

    if (pending->revision != inquiry->revision && !inquiry_holds(inquiry, rough, pending->lenient))
        return FALSE;
    pending->revision = inquiry->revision;
    pending->rough = pending->find.draft = rough;
    /* Without tests that the first draft fails, everything would be simplified away. */
    if (hunt->baseline == NULL && !inquiry_holds(inquiry, hunt->draft, FALSE))
        pending->find.draft = hunt_simplify(hunt, inquiry, rough, hunt->draft);
    pending->find.distance = hunt_distance(hunt, pending->find.draft);
    return TRUE;
}

static Pending *best_pending(Hunt *hunt)
{
    while (hunt->pending->len > 0) {
        guint index = nearest(hunt);
        Pending *pending = pending_at(hunt, index);

        if (hunt->baseline != NULL || budget_spent(&hunt->inquiry->budget) ||
            (pending->rough != NULL && pending->revision == hunt->inquiry->revision))
            return pending;
        if (!refresh(hunt, pending))
            g_array_remove_index(hunt->pending, index);
    }
    return NULL;
}

gboolean hunt_take(Hunt *hunt, guint bound, Find *find)
{
    Pending *best = best_pending(hunt);

    if (best == NULL || best->find.distance >= bound) {
        g_array_set_size(hunt->pending, 0);
        return FALSE;
    }
    *find = best->find;
    /* If only the simplifying was wrong, the next test will show it. */
    if (best->rough != NULL && best->rough != find->draft && !best->taken) {
        best->taken = TRUE;
        best->find.distance++;
    } else {
        g_array_remove_index(hunt->pending, best - pending_at(hunt, 0));
    }
    return TRUE;
}

/* Tasks */

/* Whether some predicate could pass in this one's place. */
static gboolean could_be_at_fault(Hunt *hunt, const Quarry *quarry)
{
    const Expr *body = hunt->draft[quarry->lead.paragraph];
    const Expr *hole = expr_is_formula(body)
                           ? expr_new(&hunt->arena, OP_HOLE, 0, NULL, 0, NULL)
                           : expr_new(&hunt->arena, OP_HOLE, 0, &body->type, 1, &body);
    g_autoptr(Sample) sample = sample_new(quarry->sieve, quarry->stock, hole);

    return sample != NULL ||
           (quarry->sieve->meshes->len == 0 && quarry->sieve->hypotheses->len == 0);
}

/* `first` is the work that single mutations took, and `count` how many there were. */
static void open_quarry(Hunt *hunt, Quarry *quarry, guint64 first, guint64 count)
{
    const Expr *body = hunt->draft[quarry->lead.paragraph];

    quarry->opened = TRUE;
    if (quarry->sieve->hypotheses->len > 0 && hunt->baseline == NULL)
        add_task(hunt, quarry,
                 (Task){TASK_LENIENT, .size = 1, .not_before = LENIENT_AFTER_MS * WORK_MS});
    if (!could_be_at_fault(hunt, quarry))
        return;
    add_task(hunt, quarry, (Task){TASK_MUTATE, .size = 2, .weight = 1, .estimate = first});
    add_task(
        hunt, quarry,
        (Task){TASK_MUTATE, .size = 3, .weight = 2, .spent = first * count / 2, .estimate = first});

    g_autoptr(GArray) frames = frames_of(&hunt->arena, quarry->stock, body);

    for (guint i = 0; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);

        add_task(hunt, quarry,
                 (Task){frame->formula ? TASK_FORMULA : TASK_EXPRESSION, .frame = frame->body,
                        .size = 3, .weight = frame->weight, .distance = frame->distance,
                        .estimate = WORK_MS / 2});
    }
}

static void run_steps(Hunt *hunt, Task *task)
{
    guint64 effort = FIRST_STEPS_MS * WORK_MS << task->size * 2;
    Draft draft = hunt_by_steps(hunt->inquiry, hunt->draft, hunt->leads, effort);

    task->parked = draft != NULL && task->next++ < FINDS_PER_RUN;
    if (draft != NULL)
        keep(hunt, (Find){draft, hunt_distance(hunt, draft), 0, NULL});
    task->done = task->size == MAX_SIZE / 2;
}

static void run_on_quarry(Hunt *hunt, Task *task)
{
    Inquiry *inquiry = hunt->inquiry;
    Quarry *quarry = task->quarry;
    guint paragraph = quarry->lead.paragraph;

    if (quarry->sieve != NULL && quarry->sieve->revision != inquiry->revision)
        g_clear_pointer(&quarry->sieve, sieve_free);
    if (quarry->sieve == NULL)
        quarry->sieve = sieve_new(inquiry, hunt->draft, paragraph, hunt->baseline);
    if (quarry->stock == NULL)
        quarry->stock = stock_new(inquiry->spec, hunt->draft, paragraph);

    Pursuit pursuit = {quarry->sieve,          quarry->stock,
                       &hunt->scratch,         task->kind == TASK_LENIENT,
                       .passed = note_passing, .data = hunt};
    guint64 began = inquiry_work(inquiry), before = inquiry->candidates;

    if (task->frame == NULL)
        task->done = !pursue_mutations(&pursuit, hunt->draft[paragraph], task->size, &task->next,
                                       task->size == 1 ? G_MAXUINT64 : began + task->estimate);
    else if (task->kind == TASK_FORMULA)
        task->done = !pursue_formulas(&pursuit, task->frame, task->size) || task->size == MAX_SIZE;
    else
        task->done =
            !pursue_expressions(&pursuit, task->frame, task->size) || task->size == MAX_SIZE;
    if (!quarry->opened)
        open_quarry(hunt, quarry, inquiry_work(inquiry) - began, inquiry->candidates - before);
}

static void run(Hunt *hunt, Task *task)
{
    Inquiry *inquiry = hunt->inquiry;
    guint64 began = inquiry_work(inquiry), before = inquiry->candidates;

    hunt->running = task;
    hunt->found = 0;
    if (task->kind == TASK_STEPS)
        run_steps(hunt, task);
    else
        run_on_quarry(hunt, task);

    guint64 work = inquiry_work(inquiry) - began + 1;
    gboolean grows = task->kind >= TASK_EXPRESSION && !task->parked;

    hunt->candidates[task->kind] += inquiry->candidates - before;
    task->spent += work;
    task->size += grows;
    task->estimate = grows ? GROWTH * work : task->kind == TASK_MUTATE ? task->spent / 4 : work;
}

/* A task's finds are seldom nearer than this. */
static guint least_distance(const Task *task)
{
    if (task->kind <= TASK_LENIENT)
        return task->size > 1 ? task->distance + 3 * task->size : 0;
    return task->distance + (task->kind == TASK_STEPS ? 0 : 2 * task->size - 1);
}

static gboolean comes_before(const Task *a, const Task *b, guint64 elapsed)
{
    guint64 waits = MAX(a->not_before, elapsed), other_waits = MAX(b->not_before, elapsed);

    return waits != other_waits
               ? waits < other_waits
               : (a->spent + a->estimate) * a->weight < (b->spent + b->estimate) * b->weight;
}

gboolean hunt_step(Hunt *hunt, guint bound)
{
    guint64 elapsed = inquiry_work(hunt->inquiry) - hunt->began;
    const Pending *best = best_pending(hunt);
    gboolean outdone = FALSE;
    Task *next = NULL;

    if (best != NULL && hunt->baseline == NULL)
        bound = MIN(bound, best->find.distance);
    EACH (Task, task, hunt->tasks) {
        task->parked &= best != NULL;
        outdone |= !task->done && (task->parked || least_distance(task) >= bound);
        if (!task->done && !task->parked && least_distance(task) < bound &&
            (next == NULL || comes_before(task, next, elapsed)))
            next = task;
    }
    /* Having something in hand is no reason to turn early to what must wait. */
    if (next == NULL || (next->not_before > elapsed && (outdone || best != NULL)))
        return FALSE;
    run(hunt, next);
    return TRUE;
}

void hunt_count_attempts(const Hunt *hunt, GArray *attempts)
{
    for (TaskKind kind = 0; kind < TASKS; kind++)
        report_count_attempt(attempts, families[kind], hunt->candidates[kind]);
}
