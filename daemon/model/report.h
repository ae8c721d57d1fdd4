/* The report: all that darn knows about one version of a workspace.
 *
 * The pipeline fills a report in and publishes it; from then on it is immutable and may be shared
 * between threads. Strings are bytes, not always UTF-8. Lines and columns count from 1, columns in
 * bytes; 0 means not known. */
#pragma once

#include "model/formula.h"
#include "model/patch.h"

typedef enum { STATE_UNKNOWN, STATE_GREEN, STATE_RED, STATE_BROKEN } State;

extern const char *const state_names[];

typedef enum {
    PHASE_TESTING,   /* the whole verdict is not in yet, though failures and fixes may be */
    PHASE_SEARCHING, /* the tests have ended; fixes or type errors may come */
    PHASE_IDLE,
} Phase;

typedef struct {
    char *file; /* relative to the workspace's root; may be NULL */
    guint line, column;
} Place;

typedef enum {
    FAILURE_FAILED,
    FAILURE_UNWRITTEN, /* failed, on code that is missing or a stub */
    FAILURE_FLAKY,
    FAILURE_BLOCKED,
} FailureKind;

typedef struct {
    FailureKind kind;
    char *test;
    Place place;
    char *message;
} Failure;

/* Why the state is broken or unknown; in other states, something the user should know. */
typedef struct {
    Place place;
    char *message;
} Problem;

typedef struct {
    Place place;
    char *code; /* the line's text, trimmed */
    double score, ochiai;
    guint failing, passing; /* tests that reach it */
    gboolean edited;        /* since the last green version */
    gboolean on_stack;      /* of a failure */
    gboolean hinted;        /* by a {tag} in a failing test's title */
    double tarantula, jaccard;
    Formula formula; /* the one that `score` rests on; each has suspects of its own */
} Suspect;

typedef struct {
    char *id; /* the same edit of the same code always has the same id */
    Place place;
    char *description;
    char *family; /* of the operator that proposed it */
    gboolean likely, partial;
    GStrv repairs;   /* names of tests */
    GStrv evidence;  /* sentences, for `show` */
    char *instances; /* of a model, that it rests on, as proto/socket.md lists them; or NULL */
    Patch *patch;
    guint found_ms;
} Fix;

/* How many candidates one family of operators contributed. */
typedef struct {
    const char *family; /* static */
    guint candidates;
} Attempt;

/* How far a run of tests has come. All is 0 where none is under way or was cut short. */
typedef struct {
    guint tests, all_tests; /* the total is 0 until each file has run once */
    guint files, all_files; /* a file counts from its first result */
} Progress;

typedef struct {
    State state;
    Phase phase;
    struct {
        guint passed, failed, skipped, flaky, blocked, ran;
    } tests;
    struct {
        guint candidates, cached;
        guint runs;      /* of one test on one candidate */
        guint screen_ms; /* summed over the runners that screened */
        gboolean complete;
        GArray *tried; /* of Attempt */
    } search;
    Progress testing;    /* of the tests that the verdict needs */
    Progress confirming; /* of the tests that one candidate must pass */
    GPtrArray *failures, *problems, *suspects, *fixes; /* suspects and fixes: best first */
    char *changes;  /* of behaviour since the last save, as behavior/ lists them in JSON; or NULL */
    char *models;   /* how each model fares, likewise; or NULL */
    guint withheld; /* fixes of which the user asked for a hint only */
} Report;

Report *report_new(void); /* unknown, idle and empty */
Report *report_ref(Report *report);
void report_unref(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_unref)

/* Each adds a zeroed item, which the report owns with all that it points to. */
Failure *report_add_failure(Report *report);
Suspect *report_add_suspect(Report *report);
Fix *report_add_fix(Report *report);

void report_add_problem(Report *report, const char *file, guint line, guint column,
                        const char *message);

/* Adds to a family's count among some Attempts. */
void report_count_attempt(GArray *attempts, const char *family, guint64 candidates);

/* Adds what another part of the workspace says. The graver state prevails, but a part that is
 * broken does not hide one that is red. */
void report_merge(Report *whole, const Report *part);

Report *report_copy(const Report *report);
GBytes *report_serialize(const Report *report);
Report *report_deserialize(GBytes *bytes); /* NULL if malformed */
