/* A workspace: one project folder, watched or not, as the loop's thread knows it. It turns what the
 * watcher sees and what the user decides into work on its agenda, and tells observers of news. */
#pragma once

#include "workspace/rehearsal.h"

typedef struct Workspace Workspace;

/* Others may read the members down to `claimed`. */
struct Workspace {
    Subject subject;
    Agenda *agenda;
    Rehearsal *rehearsal; /* NULL unless unsaved text has been checked since the last save */
    GError *failure;      /* why the folder cannot be read, or NULL */
    json_t *listed;       /* the changes of behaviour that `changes` last gave, until a save */
    gboolean claimed;     /* by `watch` or `repair`, rather than only looked at */

    /* For the server to keep the board's report as text, since pollers ask for the same one. */
    char *memo;
    Hash memo_key;

    const Services *services;
    Watch *watch;
    gconstpointer holder; /* for whom it is paused, if not for good */
    gboolean starting;    /* the next version starts work, even if it is the same */
    guint64 barriers_raised, barriers_passed;
    GHookList observers;
    struct event *unused_timer;
    void (*unused)(Workspace *workspace, gpointer data);
    gpointer data;
};

/* Unwatched, and not yet scanned. `unused` is called when it has long been unwatched and without
 * observers, and should free it. */
Workspace *workspace_new(const Services *services, const char *root,
                         void (*unused)(Workspace *workspace, gpointer data), gpointer data);
void workspace_free(Workspace *workspace);

/* Watches a folder again after a restart. */
void workspace_restore(Workspace *workspace, const WatchedFolder *folder);

/* Both are remembered, for a folder that is watched or paused. */
void workspace_set_mode(Workspace *workspace, Mode mode);
void workspace_set_env(Workspace *workspace, GStrv env);

/* Pauses a folder that is not paused yet, until the holder releases it or a mode is set. */
void workspace_hold(Workspace *workspace, gconstpointer holder);
void workspace_release(Workspace *workspace, gconstpointer holder);

void workspace_dismiss(Workspace *workspace, const char *fix_id);

/* Makes one if need be. The workspace must have a version. */
Rehearsal *workspace_rehearsal(Workspace *workspace);

/* Raises a freshness barrier, which is passed once every earlier save has been taken in. */
guint64 workspace_sync(Workspace *workspace);
gboolean workspace_has_passed(const Workspace *workspace, guint64 barrier);

/* `notify` is called when a barrier is passed or the agenda moves, and at times when neither has
 * happened. It may use the workspace and stop observing. An observer keeps the workspace open. */
GHook *workspace_observe(Workspace *workspace, GHookFunc notify, gpointer data);
void workspace_unobserve(Workspace *workspace, GHook *observer);
