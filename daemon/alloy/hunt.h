/* A hunt for drafts that pass an inquiry's tests, without the Analyzer.
 *
 * Each way to change each paragraph is a task that can be run again at a greater size. The next to
 * run is always the one whose work so far, times its weight, would be least, so that no way starves
 * and the cheap ones go deepest. */
#pragma once

#include "alloy/inquiry.h"

/* A paragraph that may be at fault. */
typedef struct {
    guint paragraph;
    guint weight;
    guint distance; /* added to that of each change to it */
    gboolean last;  /* it waits until the others have had a good while */
} Lead;

typedef struct {
    Draft draft; /* in the spec's arena */
    guint distance;
    guint gain;
    const char *family;
} Find;

typedef struct Hunt Hunt;

/* With a `baseline` it looks for the one draft that passes most of the tests which that fails, and
 * all the others. `leads` must outlive it. */
Hunt *hunt_new(Inquiry *inquiry, Draft draft, Draft baseline, const GArray *leads);
void hunt_free(Hunt *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hunt, hunt_free)

/* Runs one task that could find something nearer than `bound` and than its finds. FALSE if there
 * is none. */
gboolean hunt_step(Hunt *hunt, guint bound);

gboolean hunt_has_finds(const Hunt *hunt);

/* Takes the best find that is nearer than `bound` and still passes, simplified. The same draft may
 * come twice. */
gboolean hunt_take(Hunt *hunt, guint bound, Find *find);

/* The distance of a whole draft, which counts the instances that it shuts out or lets in too. */
guint hunt_distance(Hunt *hunt, Draft draft);

/* How many candidates each family has made, as the Attempts of a report. */
void hunt_count_attempts(const Hunt *hunt, GArray *attempts);

/* Mends several faults one by one: drops the formulas that shut out wanted instances, puts back
 * what can be made of them, and adds what is still missing. `effort` bounds each step. NULL unless
 * that ends in a draft that passes. */
Draft hunt_by_steps(Inquiry *inquiry, Draft draft, const GArray *leads, guint64 effort);

/* The nearest draft that still passes, of those that only leave parts out or put them back. */
Draft hunt_simplify(Hunt *hunt, Inquiry *inquiry, Draft draft, Draft base);
