/* The Alloy Analyzer in a warm, sandboxed JVM: the daemon's end of proto/alloy.md. One thread at a
 * time. */
#pragma once

#include "exec/pool.h"
#include "syntax/language.h"

typedef struct Analyzer Analyzer;

/* The user's jar, or else the one that came with darn. The error says how to get one. */
char *analyzer_find_jar(const Survey *survey, GError **error);

/* Starts nothing yet. The survey's settings must outlive it. */
Analyzer *analyzer_new(const Survey *survey, GError **error);
void analyzer_free(Analyzer *analyzer);

/* Tells it what the workspace holds now, for the modules that a model opens. */
void analyzer_follow(Analyzer *analyzer, Version *version);

/* Sends a request, which it takes, about one text of a model; see runner_call(). */
json_t *analyzer_call(Analyzer *analyzer, const char *path, const char *text, json_t *request,
                      const Budget *budget, GError **error);
