/* What the runner is told at its start, and the requests that it answers. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "lang/c/runner/recipe.h"

typedef struct {
    const char *root; /* of the view */
    char *store;      /* a folder that all the workspace's runners share */
    json_t *start;    /* the first request */
    Recipe *recipe;   /* NULL until it is needed */
} Session;

extern Session session;

/* The rest of an absolute path after the root, or NULL if it lies elsewhere. */
const char *session_relative(const char *path);

/* An absolute path without links, if it leads to something in the view; otherwise as it is spelt.
 * The daemon knows a file only by that name. */
char *session_resolve(const char *path);

/* Each returns the members of `done`. */
json_t *request_learn(json_t *request, GError **error);
json_t *request_run(json_t *request, GError **error);
json_t *request_warm(json_t *request, GError **error);
json_t *request_screen(json_t *request, GError **error);
json_t *request_observe(json_t *request, GError **error);
json_t *request_check(json_t *request, GError **error);
