#include "exec/pool.h"

#include <sys/stat.h>

#include "model/each.h"
#include "model/error.h"

typedef struct {
    Runner *runner;
    Use use;       /* its last, or the one that it was started for */
    gboolean busy; /* taken */
    gboolean warm; /* has loaded the project */
    gboolean used; /* has been taken */
    guint briefed; /* the revision of the counterexamples that it knows */
} Member;

struct Pool {
    char *root, *scratch;
    GStrv packages;
    const Settings *settings;
    Project *project;
    Counterexamples *counterexamples;

    GMutex lock;
    Version *version;
    GHashTable *folders; /* that hold its files */
    Hash identity;       /* of those */
    GPtrArray *members;
    gboolean use_once;
    gint thrifty;
    Turn turn; /* held once for each runner that is taken */
};

static void member_free(gpointer data)
{
    Member *member = data;

    runner_free(member->runner);
    g_free(member);
}

static void add_folder(const File *before G_GNUC_UNUSED, const File *file, gpointer folders)
{
    g_hash_table_add(folders, g_path_get_dirname(file->path));
}

/* An overlay stays with a folder that has been replaced, even by one with the same files. */
static Hash identify_folders(const Pool *pool)
{
    GHashTableIter iter;
    gpointer folder;
    Hash identity = 0;

    g_hash_table_iter_init(&iter, pool->folders);
    while (g_hash_table_iter_next(&iter, &folder, NULL)) {
        g_autofree char *path = g_build_filename(pool->root, folder, NULL);
        struct stat info;

        identity += stat(path, &info) == 0 ? hash_add_string(info.st_ino, folder) : 0;
    }
    return identity;
}

Pool *pool_new(const PoolSpec *spec, Project *project, Version *version)
{
    Pool *pool = g_new0(Pool, 1);

    pool->root = g_strdup(spec->root);
    pool->scratch = g_strdup(spec->scratch);
    pool->packages = g_strdupv((GStrv)spec->packages);
    pool->settings = spec->settings;
    pool->project = project;
    pool->counterexamples =
        counterexamples_open(spec->cache, hash_add_string(spec->key, project->summary));
    g_mutex_init(&pool->lock);
    pool->version = version_ref(version);
    pool->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    version_diff(NULL, version, add_folder, pool->folders);
    pool->identity = identify_folders(pool);
    turn_rank(&pool->turn, g_get_monotonic_time());
    pool->members = g_ptr_array_new_with_free_func(member_free);
    return pool;
}

void pool_free(Pool *pool)
{
    g_ptr_array_unref(pool->members);
    version_unref(pool->version);
    g_hash_table_unref(pool->folders);
    g_mutex_clear(&pool->lock);
    counterexamples_close(pool->counterexamples);
    project_free(pool->project);
    g_strfreev(pool->packages);
    g_free(pool->scratch);
    g_free(pool->root);
    g_free(pool);
}

const Project *pool_project(const Pool *pool)
{
    return pool->project;
}

const Settings *pool_settings(const Pool *pool)
{
    return pool->settings;
}

Counterexamples *pool_counterexamples(const Pool *pool)
{
    return pool->counterexamples;
}

Turn *pool_turn(Pool *pool)
{
    return &pool->turn;
}

static gboolean is_granted(const Pool *pool, Use use)
{
    const Grant *grant = &pool->settings->grant;

    if (grant_is_empty(grant) || use == USE_EXPLORE || use == USE_CONTRAST)
        return FALSE;
    return use == USE_GRANTED || grant->candidates;
}

guint pool_width(const Pool *pool)
{
    /* What a grant opens, such as a database, is shared by all the runners that have it. */
    return is_granted(pool, USE_SCREEN) ? 1 : MAX(pool->settings->jobs, 1);
}

static void stop_idle(Pool *pool)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);

    for (guint i = pool->members->len; i-- > 0;)
        if (!((const Member *)pool->members->pdata[i])->busy)
            g_ptr_array_remove_index(pool->members, i);
}

void pool_follow(Pool *pool, Version *version)
{
    gboolean relaid = version_lay(version) != version_lay(pool->version);
    Hash identity = relaid ? identify_folders(pool) : pool->identity;

    if (identity != pool->identity)
        stop_idle(pool);
    EACH (const Member, member, pool->members)
        runner_follow(member->runner, version);
    pool->identity = identity;
    turn_rank(&pool->turn, g_get_monotonic_time());
    version_unref(pool->version);
    pool->version = version_ref(version);
}

static gboolean suits(const Member *member, Use use)
{
    return !member->busy &&
           (member->use == use || (use == USE_SCREEN && member->use == USE_VERDICT) ||
            (use == USE_CONFIRM && member->use == USE_RECHECK));
}

/* An idle member, for choice one that has been put to this use before. */
static Member *claim_idle(Pool *pool, Use use)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    Member *best = NULL;

    EACH (Member, member, pool->members)
        if (suits(member, use) && (best == NULL || (member->use == use && best->use != use)))
            best = member;
    if (best != NULL)
        best->busy = TRUE;
    return best;
}

static Member *claim_new(Pool *pool, Use use, GError **error)
{
    const Project *project = pool->project;
    SandboxSpec spec = {
        .root = pool->root,
        .folder = project->folder,
        .argv = (const char *const *)project->argv,
        .env = (const char *const *)project->env,
        .visible = (const char *const *)project->visible,
        .packages = (const char *const *)pool->packages,
        .scratch = pool->scratch,
        .settings = &pool->settings->sandbox,
        .grant = is_granted(pool, use) ? &pool->settings->grant : NULL,
    };
    Runner *runner = runner_start(&spec, project->start, pool->version, error);

    if (runner == NULL)
        return NULL;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    Member *member = g_new0(Member, 1);

    *member =
        (Member){.runner = runner, .use = use == USE_CONFIRM ? USE_RECHECK : use, .busy = TRUE};
    g_ptr_array_add(pool->members, member);
    return member;
}

static void release(Pool *pool, Member *member)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);

    member->busy = FALSE;
    if (runner_is_spent(member->runner))
        g_ptr_array_remove(pool->members, member);
}

static Runner *take(Pool *pool, Use use, const Scene *scene, const Budget *budget, GError **error)
{
    for (;;) {
        g_autoptr(GError) failure = NULL;
        Member *idle = claim_idle(pool, use);
        Member *member = idle != NULL ? idle : claim_new(pool, use, error);

        if (member == NULL)
            return NULL;
        /* A new runner's files can be written while it starts. */
        if ((member->warm || runner_show(member->runner, scene, &failure)) &&
            runner_settle(member->runner, budget, &failure) && !runner_is_spent(member->runner) &&
            runner_show(member->runner, scene, &failure)) {
            member->use = use;
            member->warm = member->used = TRUE;
            runner_enclose(member->runner, "counterexamples",
                           counterexamples_since(pool->counterexamples, &member->briefed));
            if (g_atomic_int_get(&pool->thrifty))
                runner_enclose(member->runner, "thrifty", json_true());
            return member->runner;
        }
        release(pool, member);
        if (failure != NULL && (idle == NULL || budget_spent(budget))) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
}

Runner *pool_take(Pool *pool, Use use, const Scene *scene, const Budget *budget, GError **error)
{
    turn_take(&pool->turn, budget);

    Runner *runner = take(pool, use, scene, budget, error);

    if (runner == NULL)
        turn_give(&pool->turn);
    return runner;
}

void pool_give(Pool *pool, Runner *runner)
{
    Member *member = NULL;

    g_mutex_lock(&pool->lock);
    EACH (Member, other, pool->members)
        if (other->runner == runner)
            member = other;
    g_mutex_unlock(&pool->lock);
    g_assert(member != NULL);

    /* What a test has written must not be there for the next verdict, unless it is build output. */
    gboolean littered = sandbox_view_touched(runner_sandbox(runner)) && !pool->project->builds;

    if (pool->project->forks && member->use == USE_CONFIRM)
        member->use = USE_RECHECK;
    if (member->use == USE_CONFIRM || member->use == USE_GRANTED ||
        (pool->use_once && member->use != USE_TYPES) || (littered && member->use == USE_RECHECK))
        runner_spend(runner);
    else if (littered && member->use == USE_VERDICT)
        member->use = USE_SCREEN;
    sandbox_freeze(runner_sandbox(runner), TRUE);
    release(pool, member);
    turn_give(&pool->turn);
}

json_t *pool_call(Pool *pool, Use use, const Scene *scene, json_t *request, RunnerListener listener,
                  gpointer data, const Budget *budget, GError **error)
{
    Runner *runner = pool_take(pool, use, scene, budget, error);

    if (runner == NULL) {
        json_decref(request);
        return NULL;
    }

    json_t *answer = runner_call(runner, request, listener, data, budget, error);

    pool_give(pool, runner);
    return answer;
}

static void warm_and_release(Pool *pool, Member *member, const Scene *scene, json_t *warm_up)
{
    if (member == NULL)
        return;
    if (warm_up != NULL && !member->warm && !pool->use_once &&
        runner_show(member->runner, scene, NULL)) {
        runner_post(member->runner, json_deep_copy(warm_up));
        member->warm = TRUE;
    }
    release(pool, member);
}

void pool_stock(Pool *pool, Use use, const Scene *scene, json_t *warm_up)
{
    Member *member = claim_idle(pool, use);

    warm_and_release(pool, member != NULL ? member : claim_new(pool, use, NULL), scene, warm_up);
}

guint pool_muster(Pool *pool, guint wanted, const Scene *scene, json_t *warm_up, Cancel *cancel)
{
    g_autoptr(GPtrArray) idle = g_ptr_array_new();
    guint ready = 0;

    for (Member *member; (member = claim_idle(pool, USE_SCREEN)) != NULL;)
        g_ptr_array_add(idle, member);
    EACH (Member, member, idle) {
        Budget glance = {cancel, g_get_monotonic_time() + G_TIME_SPAN_MILLISECOND / 2};

        ready += runner_settle(member->runner, &glance, NULL);
        release(pool, member);
    }
    if (idle->len < wanted)
        warm_and_release(pool, claim_new(pool, USE_VERDICT, NULL), scene, warm_up);
    return ready;
}

void pool_settle(Pool *pool, const Budget *budget)
{
    for (guint i = pool->members->len; i-- > 0;) {
        Member *member = pool->members->pdata[i];

        if (runner_settle(member->runner, budget, NULL)) {
            sandbox_view_touched(runner_sandbox(member->runner));
            sandbox_freeze(runner_sandbox(member->runner), TRUE);
        }
        release(pool, member);
    }
}

void pool_tidy(Pool *pool)
{
    guint kept = 0;

    for (guint i = 0; i < pool->members->len;) {
        const Member *member = pool->members->pdata[i];
        guint kind = 1U << member->use;

        /* A recheck is the last word on a failure, so it gets a runner that has run no test. */
        if (member->use == USE_SCREEN ||
            (member->use == USE_RECHECK && member->used && !pool->project->forks) ||
            (kept & kind)) {
            g_ptr_array_remove_index(pool->members, i);
        } else {
            kept |= kind;
            i++;
        }
    }
}

void pool_retire(Pool *pool, Use use)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);

    for (guint i = pool->members->len; i-- > 0;) {
        const Member *member = pool->members->pdata[i];

        if (!member->busy && member->use == use && member->warm)
            g_ptr_array_remove_index(pool->members, i);
    }
}

void pool_use_once(Pool *pool)
{
    pool->use_once = TRUE;
    stop_idle(pool);
}

void pool_economize(Pool *pool, gboolean thrifty)
{
    g_atomic_int_set(&pool->thrifty, thrifty);
}
