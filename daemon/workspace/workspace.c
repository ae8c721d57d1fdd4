#include "workspace/workspace.h"

#include "workspace/apply.h"
#include "workspace/environment.h"

#define CLOSE_AFTER (15 * G_TIME_SPAN_MINUTE)

static void notify_observers(gpointer data)
{
    g_hook_list_invoke(&((Workspace *)data)->observers, FALSE);
}

static void on_changed(Version *version, gint64 started, gpointer data)
{
    Workspace *workspace = data;
    Subject *subject = &workspace->subject;
    g_autoptr(Version) old = subject->version;
    gboolean same = old && version_digest(old) == version_digest(version);

    subject->version = version_ref(version);
    g_clear_error(&workspace->failure);
    if (same && !workspace->starting)
        return;
    workspace->starting = FALSE;
    g_clear_pointer(&workspace->listed, json_decref);
    if (workspace->rehearsal && !rehearsal_hear_save(workspace->rehearsal))
        g_clear_pointer(&workspace->rehearsal, rehearsal_free);
    agenda_restart(workspace->agenda, started);
}

static void on_ignored_changed(gint64 started, gpointer data)
{
    agenda_check(((Workspace *)data)->agenda, started);
}

static void on_failed(const GError *error, gpointer data)
{
    Workspace *workspace = data;

    g_message("%s: %s", workspace->subject.root, error->message);
    g_clear_pointer(&workspace->subject.version, version_unref);
    g_clear_error(&workspace->failure);
    workspace->failure = g_error_copy(error);
    g_clear_pointer(&workspace->rehearsal, rehearsal_free);
    agenda_abort(workspace->agenda, error->message);
}

static void on_barrier_passed(gpointer data)
{
    Workspace *workspace = data;

    workspace->barriers_passed++;
    notify_observers(workspace);
}

/* Gets the kind of watch that the mode needs, and moves unfinished barriers over to it. */
static void open_watch(Workspace *workspace)
{
    static const WatchHandlers handlers = {on_changed, on_ignored_changed, on_failed};
    const Subject *subject = &workspace->subject;

    g_clear_pointer(&workspace->watch, watch_stop);
    workspace->watch = (subject->mode == MODE_UNWATCHED ? watcher_scan : watcher_follow)(
        workspace->services->watcher, subject->root, &handlers, workspace);
    for (guint64 i = workspace->barriers_passed; i < workspace->barriers_raised; i++)
        watch_sync(workspace->watch, on_barrier_passed, workspace);
}

guint64 workspace_sync(Workspace *workspace)
{
    if (!workspace->watch)
        open_watch(workspace);
    watch_sync(workspace->watch, on_barrier_passed, workspace);
    return ++workspace->barriers_raised;
}

gboolean workspace_has_passed(const Workspace *workspace, guint64 barrier)
{
    return workspace->barriers_passed >= barrier;
}

static gboolean stays_paused(const Workspace *workspace)
{
    return workspace->subject.mode == MODE_PAUSED && !workspace->holder;
}

static void remember(const Workspace *workspace)
{
    const Subject *subject = &workspace->subject;
    WatchedFolder folder = {.root = subject->root, .paused = stays_paused(workspace)};

    environment_split(subject->env, &folder.env, &folder.unstored);
    decisions_watch(workspace->services->decisions, &folder);
    g_strfreev(folder.env);
    g_strfreev(folder.unstored);
}

void workspace_set_env(Workspace *workspace, GStrv env)
{
    Subject *subject = &workspace->subject;

    if (!subject->lost_env && g_strv_equal((gconstpointer)env, (gconstpointer)subject->env))
        return;
    g_strfreev(subject->env);
    subject->env = g_strdupv(env);
    subject->env_changed = g_get_monotonic_time();
    g_clear_pointer(&subject->lost_env, g_strfreev);
    if (subject->mode != MODE_UNWATCHED)
        remember(workspace);
}

static void enter_mode(Workspace *workspace, Mode mode, gconstpointer holder)
{
    Subject *subject = &workspace->subject;
    Decisions *decisions = workspace->services->decisions;
    Mode old = subject->mode;

    subject->mode = mode;
    workspace->holder = holder;
    if (old != MODE_UNWATCHED && mode != MODE_UNWATCHED)
        decisions_set_paused(decisions, subject->root, stays_paused(workspace));
    if (mode == old)
        return;
    if (mode != MODE_WATCHED)
        g_clear_pointer(&workspace->rehearsal, rehearsal_free);
    workspace->starting = old == MODE_UNWATCHED;
    if (old == MODE_UNWATCHED)
        remember(workspace);
    else if (mode == MODE_UNWATCHED)
        decisions_unwatch(decisions, subject->root);

    if (old == MODE_UNWATCHED || mode == MODE_UNWATCHED)
        open_watch(workspace);
    if (!subject->version)
        return;
    if (mode != MODE_WATCHED)
        agenda_suspend(workspace->agenda);
    else if (old == MODE_PAUSED)
        agenda_restart(workspace->agenda, g_get_monotonic_time());
}

void workspace_set_mode(Workspace *workspace, Mode mode)
{
    enter_mode(workspace, mode, NULL);
}

void workspace_hold(Workspace *workspace, gconstpointer holder)
{
    if (workspace->subject.mode == MODE_WATCHED)
        enter_mode(workspace, MODE_PAUSED, holder);
}

void workspace_release(Workspace *workspace, gconstpointer holder)
{
    if (workspace->holder == holder)
        enter_mode(workspace, MODE_WATCHED, NULL);
}

void workspace_restore(Workspace *workspace, const WatchedFolder *folder)
{
    Subject *subject = &workspace->subject;
    g_auto(GStrv) own = subject->env;

    subject->env = environment_restore(folder->env, folder->unstored, own, &subject->lost_env);
    subject->mode = folder->paused ? MODE_PAUSED : MODE_WATCHED;
    workspace->claimed = TRUE;
    open_watch(workspace);
}

void workspace_dismiss(Workspace *workspace, const char *fix_id)
{
    decisions_dismiss(workspace->services->decisions, workspace->subject.root, fix_id);
    agenda_drop_dismissed(workspace->agenda);
}

Rehearsal *workspace_rehearsal(Workspace *workspace)
{
    if (!workspace->rehearsal)
        workspace->rehearsal = rehearsal_new(workspace->services, &workspace->subject);
    return workspace->rehearsal;
}

GHook *workspace_observe(Workspace *workspace, GHookFunc notify, gpointer data)
{
    GHook *observer = g_hook_alloc(&workspace->observers);

    observer->func = notify;
    observer->data = data;
    g_hook_append(&workspace->observers, observer);
    return observer;
}

void workspace_unobserve(Workspace *workspace, GHook *observer)
{
    g_hook_destroy_link(&workspace->observers, observer);
    if (workspace->subject.mode == MODE_UNWATCHED)
        timer_set(workspace->unused_timer, CLOSE_AFTER);
}

static void on_unused(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Workspace *workspace = data;

    if (workspace->subject.mode == MODE_UNWATCHED && !workspace->observers.hooks)
        workspace->unused(workspace, workspace->data);
}

typedef struct {
    Decisions *decisions;
    char *root;
} Tidying;

static void tidy(gpointer data)
{
    Tidying *tidying = data;

    apply_tidy(tidying->decisions, tidying->root);
    g_free(tidying->root);
}

Workspace *workspace_new(const Services *services, const char *root,
                         void (*unused)(Workspace *workspace, gpointer data), gpointer data)
{
    Workspace *workspace = g_new0(Workspace, 1);

    workspace->subject = (Subject){.root = g_strdup(root), .env = g_get_environ()};
    workspace->services = services;
    workspace->agenda = agenda_new(services, &workspace->subject, notify_observers, workspace);
    workspace->unused_timer = evtimer_new(services->base, on_unused, workspace);
    workspace->unused = unused;
    workspace->data = data;
    g_hook_list_init(&workspace->observers, sizeof(GHook));
    loop_offload(services->loop, NULL, tidy, g_free,
                 g_memdup2(&(Tidying){services->decisions, g_strdup(root)}, sizeof(Tidying)));
    return workspace;
}

void workspace_free(Workspace *workspace)
{
    g_clear_pointer(&workspace->watch, watch_stop);
    g_clear_pointer(&workspace->rehearsal, rehearsal_free);
    agenda_free(workspace->agenda);
    event_free(workspace->unused_timer);
    g_hook_list_clear(&workspace->observers);
    g_clear_error(&workspace->failure);
    json_decref(workspace->listed);
    g_clear_pointer(&workspace->subject.version, version_unref);
    g_strfreev(workspace->subject.env);
    g_strfreev(workspace->subject.lost_env);
    g_free(workspace->subject.root);
    g_free(workspace->memo);
    g_free(workspace);
}
