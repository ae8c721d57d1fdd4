/* Screening: a quick trial of many candidates in warm runners, to find the few worth confirming. */
#pragma once

#include "repair/candidate.h"

typedef enum {
    OUTCOME_UNKNOWN,
    OUTCOME_PASSED,
    OUTCOME_FURTHER, /* failed, but later in the test than the original does */
    OUTCOME_FAILED,
    OUTCOME_LOOPED,
    OUTCOME_TIMEOUT, /* or took its runner down: it says nothing for certain */
    OUTCOME_INVALID,
    OUTCOME_DEFERRED, /* it passed, but too many others did for it to be vetted now */
} Outcome;

/* What screening found out about one candidate. */
typedef struct {
    Candidate *candidate;
    Outcome lead;           /* on the leading test; the rest is only known if that went well */
    const Test *killer;     /* a passing test that it fails */
    const Test *unrepaired; /* a failing test that reaches it and still fails */
    guint held;             /* passing tests that it passed */
    guint changed;          /* passing tests that it sent down another path */
    gboolean deadens;       /* some code that those tests ran is no longer run by any */
    gboolean vetting;       /* it is in the current round of the other tests */
} Finding;

/* For sorting Findings: the likeliest candidate first. */
int finding_compare(const void *a, const void *b);

typedef struct Screener Screener;

/* `failing` holds every failing Test that counts. */
Screener *screener_new(const Case *sought, const GPtrArray *failing);
void screener_free(Screener *screener);

/* Whether a candidate is tried on the other tests too. What needs a reload for each is sooner
 * judged by confirming it. */
gboolean screen_vets(const Candidate *candidate);

/* Whether a candidate is so likely, and its test so long, that it should end its batch. If it is
 * then alone, the original is `trusted`, and the other tests are left to confirmation. */
gboolean screen_favours(const Case *sought, const Candidate *candidate, const Test *lead);

/* What screening a candidate costs, against one that needs a single run of the test. */
double screen_load(const Candidate *candidate);

/* What a batch came to, beside its findings. */
typedef struct {
    Hits *reached;  /* by the runs on the leading test; the caller's to free */
    guint unsteady; /* some failures went unchecked by a control, and are not to be remembered */
    gint64 loading; /* how long it took until the first of those began */
    gint64 running; /* and from then until the last ended */
} Tally;

/* Tries each candidate on `lead`, then those that get anywhere on the other tests that reach them.
 * It stops early when the budget is spent. */
Tally screen(Screener *screener, const Test *lead, Finding *findings, guint count, guint runners,
             const Budget *budget);

/* Has a test tried early from now on. Returns whether that is new. */
gboolean screener_credit(Screener *screener, const Test *killer);

guint screener_runs(const Screener *screener);
guint screener_ms(const Screener *screener);
