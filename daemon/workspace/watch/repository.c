#include "workspace/watch/repository.h"

#include "model/each.h"
#include "model/version.h"
#include "workspace/watch/git.h"

#include <string.h>
#include <sys/stat.h>

/* An older lock was left by a crash, or waits for a commit message. */
enum { LOCK_PATIENCE_SECONDS = 5 };

/* A submodule is tracked as a file is. */
typedef enum { UNTRACKED, TRACKED_FOLDER, TRACKED_FILE } Tracking;

struct Repository {
    char *prefix;        /* the folder, with a final slash */
    GPtrArray *rules;    /* of Rules, weakest first */
    GHashTable *tracked; /* path relative to the folder, to Tracking */
    char *lock;          /* NULL outside a repository */
};

/* What one call of repository_open() works with. */
typedef struct {
    const char *folder;
    char *top;
    RepositorySource depend;
    gpointer data;
    const Cancel *cancel;
} Inquiry;

enum { PATH_INDEX, PATH_EXCLUDE, PATH_CONFIG, PATH_COUNT };

static char *find_top(const char *folder)
{
    g_autofree char *git = g_build_filename(folder, GIT_FOLDER, NULL);
    g_autofree char *above = g_path_get_dirname(folder);

    if (file_stamp(git))
        return g_strdup(folder);
    return g_str_equal(above, folder) ? NULL : find_top(above);
}

static GString *ask(const Inquiry *inquiry, const char *const *arguments)
{
    return git_ask(inquiry->folder, inquiry->top ? inquiry->top : inquiry->folder, arguments,
                   inquiry->cancel);
}

static void depend_on(const Inquiry *inquiry, const char *folder, const char *name)
{
    g_autofree char *file = g_canonicalize_filename(name, folder);

    inquiry->depend(file, inquiry->data);
}

static char *find_excludes_file(const Inquiry *inquiry)
{
    depend_on(inquiry, g_get_home_dir(), ".gitconfig");
    depend_on(inquiry, g_get_user_config_dir(), "git/config");

    g_autoptr(GString) answer =
        ask(inquiry, GIT_ARGUMENTS("config", "--null", "--path", "--get", "core.excludesFile"));

    if (!answer)
        return g_build_filename(g_get_user_config_dir(), "git", "ignore", NULL);
    if (!*answer->str)
        return NULL;
    return g_canonicalize_filename(answer->str, inquiry->top ? inquiry->top : inquiry->folder);
}

/* In a linked work tree or a submodule, these lie elsewhere. The usual places are the answer for a
 * repository that `git init` is still making. */
static GStrv find_git_paths(const Inquiry *inquiry)
{
    static const char *const usual[] = {".git/index", ".git/info/exclude", ".git/config"};
    g_autoptr(GString) answer =
        ask(inquiry, GIT_ARGUMENTS("rev-parse", "--git-path", "index", "--git-path", "info/exclude",
                                   "--git-path", "config"));
    g_auto(GStrv) lines = g_strsplit(answer ? answer->str : "", "\n", -1);
    const gboolean answered = g_strv_length(lines) == PATH_COUNT + 1;
    GStrv paths = g_new0(char *, PATH_COUNT + 1);

    for (int i = 0; i < PATH_COUNT; i++) {
        paths[i] = answered ? g_canonicalize_filename(lines[i], inquiry->folder)
                            : g_canonicalize_filename(usual[i], inquiry->top);
        inquiry->depend(paths[i], inquiry->data);
    }
    return paths;
}

static void load_tracked(Repository *repository, const Inquiry *inquiry)
{
    g_autoptr(GString) list = ask(inquiry, GIT_ARGUMENTS("ls-files", "-z"));

    if (!list && !cancel_requested(inquiry->cancel))
        g_message("`git ls-files` failed in %s, so tracked files that match an ignore rule are "
                  "left out; run it there to see why",
                  inquiry->folder);
    for (gsize at = 0; list && at < list->len;) {
        char *path = list->str + at;

        at += strlen(path) + 1;
        g_hash_table_insert(repository->tracked, g_strdup(path), GINT_TO_POINTER(TRACKED_FILE));
        for (char *slash; (slash = strrchr(path, '/'));) {
            *slash = '\0';
            if (g_hash_table_contains(repository->tracked, path))
                break;
            g_hash_table_insert(repository->tracked, g_strdup(path),
                                GINT_TO_POINTER(TRACKED_FOLDER));
        }
    }
}

/* Loads the rules of each folder from the top down to above `folder`; FALSE if they ignore it. */
static gboolean load_ancestors(Repository *repository, const Inquiry *inquiry, const char *folder)
{
    g_autofree char *above = g_path_get_dirname(folder);

    if (g_str_equal(folder, inquiry->top))
        return TRUE;
    if (!load_ancestors(repository, inquiry, above))
        return FALSE;
    depend_on(inquiry, above, RULES_FILE);
    g_ptr_array_add(repository->rules, rules_load_folder(above));
    return repository_match(repository, folder, TRUE) != RULING_IGNORE;
}

static void load_rules(Repository *repository, const char *file, const char *base)
{
    if (file)
        g_ptr_array_add(repository->rules, rules_load(file, base));
}

Repository *repository_open(const char *folder, RepositorySource depend, gpointer data,
                            const Cancel *cancel)
{
    g_autofree char *top = find_top(folder);
    const Inquiry inquiry = {folder, top, depend, data, cancel};
    g_auto(GStrv) paths = top ? find_git_paths(&inquiry) : NULL;
    g_autofree char *excludes = find_excludes_file(&inquiry);
    Repository *repository = g_new0(Repository, 1);

    repository->prefix = g_build_filename(folder, "/", NULL);
    repository->rules = g_ptr_array_new_with_free_func((GDestroyNotify)rules_free);
    repository->tracked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (excludes)
        depend(excludes, data);
    if (top) {
        repository->lock = g_strconcat(paths[PATH_INDEX], ".lock", NULL);
        load_tracked(repository, &inquiry);
        load_rules(repository, excludes, top);
        load_rules(repository, paths[PATH_EXCLUDE], top);
        if (load_ancestors(repository, &inquiry, folder))
            return repository;
        g_ptr_array_set_size(repository->rules, 0);
    }
    load_rules(repository, excludes, folder);
    return repository;
}

void repository_free(Repository *repository)
{
    g_hash_table_unref(repository->tracked);
    g_ptr_array_unref(repository->rules);
    g_free(repository->prefix);
    g_free(repository->lock);
    g_free(repository);
}

Ruling repository_match(const Repository *repository, const char *path, gboolean is_folder)
{
    Ruling ruling = RULING_NONE;

    for (guint i = repository->rules->len; ruling == RULING_NONE && i-- > 0;)
        ruling = rules_match(repository->rules->pdata[i], path, is_folder);
    return ruling;
}

static Tracking tracking_of(const Repository *repository, const char *relative)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(repository->tracked, relative));
}

gboolean repository_tracks(const Repository *repository, const char *path, gboolean is_folder)
{
    const Tracking tracking = tracking_of(repository, path + strlen(repository->prefix));

    return is_folder ? tracking != UNTRACKED : tracking == TRACKED_FILE;
}

Hash repository_rules_digest(const Repository *repository)
{
    Hash digest = 0;

    EACH (Rules, rules, repository->rules)
        digest = hash_add(digest, rules_digest(rules));
    return digest;
}

static void add_unmatched(const Repository *from, const Repository *other, GPtrArray *paths)
{
    GHashTableIter iter;
    gpointer path, tracking;

    g_hash_table_iter_init(&iter, from->tracked);
    while (g_hash_table_iter_next(&iter, &path, &tracking))
        if (tracking_of(other, path) != (Tracking)GPOINTER_TO_INT(tracking))
            g_ptr_array_add(paths, g_strconcat(from->prefix, path, NULL));
}

void repository_diff_tracked(const Repository *old, const Repository *new, GPtrArray *paths)
{
    add_unmatched(old, new, paths);
    add_unmatched(new, old, paths);
}

gboolean repository_is_busy(const Repository *repository)
{
    struct stat info;

    return repository->lock && lstat(repository->lock, &info) == 0 &&
           ABS(g_get_real_time() / G_USEC_PER_SEC - info.st_mtime) <= LOCK_PATIENCE_SECONDS;
}
