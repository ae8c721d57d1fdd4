#include "workspace/lab.h"

#include "lang/languages.h"
#include "model/each.h"
#include "workspace/environment.h"

#define SAVED_VARIANT "(ttt" CODEBASE_VARIANT LEDGER_VARIANT ")"

Lab *lab_new(const char *root, Cache *cache, const char *data_dir, const char *cache_dir)
{
    Lab *lab = g_new0(Lab, 1);

    lab->root = g_strdup(root);
    lab->cache = cache;
    lab->data_dir = g_strdup(data_dir);
    lab->scratch = scratch_new(cache_dir, root);
    lab->reruns = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ledger_free);
    lab->untried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return lab;
}

void lab_free(Lab *lab)
{
    g_clear_pointer(&lab->pools, g_ptr_array_unref);
    g_clear_pointer(&lab->ledger, ledger_free);
    g_clear_pointer(&lab->codebase, codebase_free);
    g_clear_pointer(&lab->settings, settings_free);
    g_free(lab->root);
    g_free(lab->data_dir);
    scratch_free(lab->scratch);
    g_hash_table_unref(lab->reruns);
    g_hash_table_unref(lab->untried);
    g_free(lab);
}

Lab *lab_fork(Lab *lab)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);
    Lab *fork = g_memdup2(lab, sizeof *lab);

    g_mutex_init(&fork->lock);
    fork->ledger = ledger_copy(lab->ledger);
    fork->untried = g_hash_table_new(g_str_hash, g_str_equal);
    return fork;
}

void lab_free_fork(Lab *fork)
{
    g_mutex_clear(&fork->lock);
    ledger_free(fork->ledger);
    g_hash_table_unref(fork->untried);
    g_free(fork);
}

Hash lab_key(const Lab *lab, const char *what)
{
    return hash_add_string(hash_add_string(hash_add_string(0, PACKAGE_VERSION), lab->root), what);
}

Hash lab_file_hash(const Lab *lab, const char *path)
{
    const File *file = version_find(scene_version(codebase_plain_scene(lab->codebase)), path);

    /* A test file that the build makes is covered by its sources. */
    return file != NULL ? file->hash : 1;
}

void lab_save(const Lab *lab)
{
    if (lab->rehearses)
        return;

    g_autoptr(GVariant) saved = g_variant_ref_sink(
        g_variant_new("(ttt@*@*)", lab->context, lab->environment, lab->tested,
                      codebase_save(lab->codebase), ledger_to_variant(lab->ledger)));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(saved);

    cache_put(lab->cache, SHELF_COVERAGE, lab_key(lab, SAVED_VARIANT), bytes);
}

/* That some of the tests pass says nothing of the workspace. That some fail does. */
void lab_keep_report(const Lab *lab, const Job *job, Hash key, const Report *report)
{
    if (lab->rehearses || (job->paths != NULL && report->state != STATE_RED))
        return;

    g_autoptr(GBytes) bytes = report_serialize(report);
    g_autoptr(GBytes) name = g_bytes_new(&key, sizeof key);
    g_autoptr(GBytes) last = cache_get(lab->cache, SHELF_REPORTS, lab_key(lab, "last report"));

    if (last != NULL && g_bytes_get_size(last) == sizeof key && !g_bytes_equal(last, name))
        cache_retire(lab->cache, SHELF_REPORTS, *(const Hash *)g_bytes_get_data(last, NULL));
    cache_put(lab->cache, SHELF_REPORTS, key, bytes);
    cache_put(lab->cache, SHELF_REPORTS, lab_key(lab, "last report"), name);
}

static void forget_results(Lab *lab)
{
    g_clear_pointer(&lab->pools, g_ptr_array_unref);
    g_clear_pointer(&lab->ledger, ledger_free);
    lab->ledger = ledger_new();
    lab->context = 0;
    g_hash_table_remove_all(lab->reruns);
}

static void restore(Lab *lab, gboolean afresh)
{
    g_autoptr(GBytes) bytes =
        afresh ? NULL : cache_get(lab->cache, SHELF_COVERAGE, lab_key(lab, SAVED_VARIANT));

    lab->codebase = codebase_new(lab->root, languages, lab->cache);
    if (bytes == NULL) {
        forget_results(lab);
        return;
    }

    g_autoptr(GVariant) saved =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(SAVED_VARIANT), bytes, FALSE));
    g_autoptr(GVariant) probes = NULL;
    g_autoptr(GVariant) ledger = NULL;

    g_variant_get(saved, "(ttt@*@*)", &lab->context, &lab->environment, &lab->tested, &probes,
                  &ledger);
    codebase_restore(lab->codebase, probes);
    lab->ledger = ledger_from_variant(ledger);
}

/* Test files are left out, because an edit to one need only rerun that one. */
Hash lab_context(const Lab *lab)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(g_str_hash, g_str_equal);
    Hash backdrop = codebase_backdrop(lab->codebase);

    EACH (TestFile, file, lab->ledger->files)
        if (g_hash_table_add(counted, file->path))
            backdrop -= codebase_backdrop_of(lab->codebase, file->path);
    return hash_add(backdrop, lab->settings->digest);
}

/* A file that changes while tests run may have been read before or after. */
static gpointer stamp_of(const Lab *lab, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, lab->root);

    return HASH_KEY(file_stamp_of_target(whole, lab->updated));
}

static gboolean reads_hold(const Lab *lab)
{
    GHashTableIter iter;
    gpointer path;
    gpointer stamp;

    g_hash_table_iter_init(&iter, lab->ledger->reads);
    while (g_hash_table_iter_next(&iter, &path, &stamp))
        if (stamp_of(lab, path) != stamp)
            return FALSE;
    return TRUE;
}

void lab_note_read(Lab *lab, const char *path)
{
    if (!g_hash_table_contains(lab->ledger->reads, path))
        g_hash_table_insert(lab->ledger->reads, g_strdup(path), stamp_of(lab, path));
}

void lab_note_reads(Lab *lab, const Ledger *run)
{
    GHashTableIter iter;
    gpointer path;

    g_hash_table_iter_init(&iter, run->reads);
    while (g_hash_table_iter_next(&iter, &path, NULL))
        if (!g_hash_table_contains(lab->ledger->reads, path) &&
            codebase_overlooks(lab->codebase, path))
            lab_note_read(lab, path);
}

gboolean lab_has_dormant_reads(const Lab *lab, const Ledger *run)
{
    GHashTableIter iter;
    gpointer path;

    g_hash_table_iter_init(&iter, run->reads);
    while (g_hash_table_iter_next(&iter, &path, NULL))
        if (codebase_is_dormant(lab->codebase, path))
            return TRUE;
    return FALSE;
}

static gboolean is_covered(gpointer path, gpointer stamp G_GNUC_UNUSED, gpointer codebase)
{
    return !codebase_overlooks(codebase, path);
}

gboolean lab_wake_reads(Lab *lab, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    GHashTableIter iter;
    gpointer path;

    g_hash_table_iter_init(&iter, lab->ledger->reads);
    while (g_hash_table_iter_next(&iter, &path, NULL))
        g_ptr_array_add(paths, path);
    if (!codebase_wake(lab->codebase, paths, error))
        return FALSE;
    g_hash_table_foreach_remove(lab->ledger->reads, is_covered, lab->codebase);
    lab->context = lab_context(lab);
    return TRUE;
}

gboolean lab_shun(Lab *lab, const char *path, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);

    if (!codebase_shun(lab->codebase, path, error))
        return FALSE;
    lab->context = lab_context(lab);
    return TRUE;
}

static gboolean update_settings(Lab *lab, GError **error)
{
    g_autoptr(Settings) settings = languages_load_settings(lab->root, error);

    if (settings == NULL)
        return FALSE;
    /* What a grant opens is neither for half-typed code, nor for two pipelines at once. */
    if (lab->rehearses) {
        g_strfreev(settings->grant.paths);
        settings->grant = (Grant){.paths = g_new0(char *, 1)};
    }
    if (lab->settings == NULL || lab->settings->digest != settings->digest) {
        g_clear_pointer(&lab->pools, g_ptr_array_unref);
        g_clear_pointer(&lab->codebase, codebase_free);
        g_clear_pointer(&lab->ledger, ledger_free);
        g_clear_pointer(&lab->settings, settings_free);
        lab->settings = g_steal_pointer(&settings);
    }
    return TRUE;
}

static void note_untried(const File *before G_GNUC_UNUSED, const File *after, gpointer data)
{
    Lab *lab = data;

    if (after != NULL)
        g_hash_table_add(lab->untried, g_strdup(after->path));
}

gboolean lab_update(Lab *lab, const Job *job, GError **error)
{
    /* Rerunning all is the user's way out if darn has missed a change, so it trusts nothing. */
    gboolean afresh = g_strcmp0(job->rerun, "") == 0;

    lab->updated = g_get_real_time();
    if (!update_settings(lab, error))
        return FALSE;
    if (lab->codebase == NULL) {
        restore(lab, afresh);
    } else if (codebase_is_cluttered(lab->codebase) ||
               (afresh && codebase_shuns_any(lab->codebase))) {
        codebase_free(lab->codebase);
        lab->codebase = codebase_new(lab->root, languages, lab->cache);
        forget_results(lab);
    }
    codebase_narrow(lab->codebase, lab->settings);
    if (lab->tested != version_digest(job->version))
        version_diff(scene_version(codebase_plain_scene(lab->codebase)), job->version, note_untried,
                     lab);
    if (!codebase_update(lab->codebase, job->version, error))
        return FALSE;

    /* Results from before a restart still hold, though the environment they had is lost. */
    Hash environment = job->lost_env != NULL ? lab->environment : environment_digest(job->env);

    if (afresh || lab->context != lab_context(lab) || lab->environment != environment ||
        !reads_hold(lab))
        forget_results(lab);
    lab->environment = environment;
    if (lab->pools != NULL)
        EACH (Pool, pool, lab->pools)
            pool_follow(pool, job_on_disk(job));
    return TRUE;
}
