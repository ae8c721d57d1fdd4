/* A request's parameters, checked and in C's types. A name means the same to every method. */
#pragma once

#include "workspace/agenda.h"

#include <jansson.h>

typedef enum {
    PARAM_PROTOCOL = 1 << 0,
    PARAM_DIR = 1 << 1,
    PARAM_ENV = 1 << 2,
    PARAM_PATHS = 1 << 3,
    PARAM_TEST = 1 << 4,
    PARAM_ID = 1 << 5,
    PARAM_WAIT = 1 << 6,
    PARAM_AFTER = 1 << 7,
    PARAM_TIMEOUT = 1 << 8,
    PARAM_FIRST = 1 << 9,
    PARAM_PROGRESS = 1 << 10,
    PARAM_FORMULA = 1 << 11,
    PARAM_TARGETS = 1 << 12,
    PARAM_TEXTS = 1 << 13,
    PARAM_SINCE = 1 << 14,
    PARAM_TIMELINE = 1 << 15,
    PARAM_WRITE = 1 << 16,
    PARAM_ANYWAY = 1 << 17,
    PARAM_SORT = 1 << 18,
    PARAM_HINT = 1 << 19,
    PARAM_WANTED = 1 << 20,
    PARAM_TOGETHER = 1 << 21,
    PARAM_HOLD = 1 << 22,
    PARAM_BRIEF = 1 << 23,
} ParamSet;

/* What was not given is zero. */
typedef struct {
    ParamSet given;
    guint64 protocol, after;
    char *dir, *test, *id, *since;
    GStrv env, paths, targets;
    json_t *texts;
    Until wait;
    Formula formula;
    Sort sort;
    GTimeSpan timeout;
    gboolean first, hint, wanted, progress, timeline, write, anyway, together, hold, brief;
} Params;

/* `object` may be NULL, and a null member counts as absent. Clear `params` even on failure. */
gboolean params_read(Params *params, json_t *object, ParamSet required, ParamSet optional,
                     GError **error);
void params_clear(Params *params);
