/* Alloy models: their commands are the tests, and their paragraphs are repaired. Blocking; one call
 * at a time, and not for the loop's thread. */
#pragma once

#include "exec/budget.h"
#include "model/report.h"
#include "store/cache.h"
#include "syntax/language.h"

typedef struct {
    Survey survey; /* with its cache */
    Hash environment;
    Hash key;               /* of the workspace */
    const GPtrArray *paths; /* of the models */
    const char *const *dismissed;
    gboolean first, hint, forget;
    gboolean searches;
    gboolean thorough;     /* an earlier search that ran out of time is no answer */
    gboolean unsaved;      /* the version is not the user's, so nothing counts as last green */
    Budget budget;         /* for all of it */
    GTimeSpan search_time; /* and for searching; 0 for no bound of its own */
    gint64 started;

    /* Takes each report but the last. */
    void (*publish)(Report *report, gpointer data);
    gpointer data;
} Commission;

/* What lasts from one save to the next: a warm Analyzer. */
typedef struct Alloy Alloy;

Alloy *alloy_new(void);
void alloy_free(Alloy *alloy);

gboolean alloy_is_model(const char *path);

/* The report on all the models, each by itself; NULL if none of the files is one. */
Report *alloy_examine(Alloy *alloy, const Commission *commission);

/* Equal for as long as that report would be. */
Hash alloy_digest(const Commission *commission);

/* Starts the Analyzer for the next save, if the last report came from the cache. */
void alloy_prepare(Alloy *alloy, Cancel *cancel);
void alloy_rest(Alloy *alloy);

/* A patch that adds a command to a model, saying that one of the instances which the fix rests on
 * is wanted, or is not. DARN_ERROR_NOT_FOUND if it has none whose id starts so. For any thread. */
Patch *alloy_mark(const Fix *fix, const char *id, gboolean wanted, GError **error);

/* Adds the Checks of `darn doctor`. */
void alloy_diagnose(const Survey *survey, GPtrArray *checks);
