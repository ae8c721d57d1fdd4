/* A project: one test command in a workspace, and how to start a runner for it. */
#pragma once

#include <glib.h>

typedef struct {
    const struct Language *language; /* the one that detected it */
    char *folder;                    /* relative to the workspace's root; "" for the root */
    char *summary;                   /* for `darn doctor` */
    char *lack;      /* likewise: a package that it needs and plainly lacks; or NULL */
    char *remedy;    /* how to get that; NULL if it lacks none */
    GStrv argv, env; /* of the runner */
    GStrv visible;   /* what the runner reads outside the workspace */
    GStrv frozen;    /* folders of tests and generated code that names do not give away; or NULL */
    GStrv inputs;    /* sources that are read as data, so that probes cannot follow them; or NULL */
    char *start;     /* the runner's first message, in JSON */
    gboolean isolated;    /* its test files share nothing, so several runners may split them */
    gboolean slow;        /* each run of a test starts the whole command afresh */
    gboolean builds;      /* a build step runs before its tests, and writes in the view */
    gboolean compiles;    /* its runner compiles all that the tests need before any can run */
    gboolean lists_loads; /* its runner's `reads` has every source that the tests use */
    gboolean forks;       /* each request runs in a new process, and leaves only files behind */
} Project;

void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)
