/* An update first walks, which keeps the tree of folders true and lists the files to look at, and
 * then reads those files. Paths here are absolute until they enter the version. */
#include "workspace/scanner.h"

#include "model/each.h"
#include "model/error.h"
#include "model/parallel.h"
#include "workspace/watch/folder.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

struct Scanner {
    ScannerOptions options;
    char *root;
    Version *version;
    GHashTable *folders;      /* by absolute path; empty until a scan succeeds */
    GHashTable *repositories; /* the set of folders that have one */
    guint entries;
    ino_t root_inode;

    /* During an update. */
    GPtrArray *queue;    /* paths to visit */
    GHashTable *scanned; /* paths of the folders that have been listed */
    GPtrArray *unread;   /* paths of files */
    Version *known;      /* where stamps are looked up */
    gboolean met_ignored;
    GError *error;
};

static const char *relative(const Scanner *scanner, const char *absolute)
{
    const char *path = absolute + strlen(scanner->root);

    return path + (*path == '/');
}

static const char *name_of(const char *absolute)
{
    return strrchr(absolute, '/') + 1;
}

static gboolean can_go_on(Scanner *scanner)
{
    if (!scanner->error && cancel_requested(scanner->options.cancel))
        fail(&scanner->error, DARN_ERROR_CANCELLED, "the scan was cancelled");
    if (!scanner->error && scanner->entries > scanner->options.max_files)
        fail(&scanner->error, DARN_ERROR_LIMIT,
             "%s holds more than %u files and folders; list some in .gitignore, or choose a "
             "smaller folder",
             scanner->root, scanner->options.max_files);
    return !scanner->error;
}

static Tap *tap(Scanner *scanner, const char *target, gboolean is_folder, const char *label)
{
    if (!scanner->options.monitor || scanner->error)
        return NULL;
    return monitor_tap(scanner->options.monitor, target, is_folder, scanner->options.owner,
                       relative(scanner, label), &scanner->error);
}

static Folder *add_folder(Scanner *scanner, Folder *parent, const char *absolute)
{
    Folder *folder = folder_new(parent, absolute);

    g_hash_table_insert(scanner->folders, folder->absolute, folder);
    return folder;
}

static void add_entry(Scanner *scanner, Folder *parent, const char *name, Folder *folder)
{
    scanner->entries += g_hash_table_insert(parent->entries, g_strdup(name), folder);
}

static void forget_entry(Scanner *scanner, Folder *parent, const char *name);

/* Forgets the entries whose names are not in a set, or all of them if it is NULL. */
static void forget_others(Scanner *scanner, Folder *folder, GHashTable *names)
{
    g_autofree const char **all =
        (const char **)g_hash_table_get_keys_as_array(folder->entries, NULL);

    for (const char **name = all; *name; name++)
        if (!names || !g_hash_table_contains(names, *name))
            forget_entry(scanner, folder, *name);
}

static void forget_entry(Scanner *scanner, Folder *parent, const char *name)
{
    g_autofree char *absolute = g_build_filename(parent->absolute, name, NULL);
    Folder *folder = g_hash_table_lookup(parent->entries, name);

    scanner->entries -= g_hash_table_remove(parent->entries, name);
    version_remove(&scanner->version, relative(scanner, absolute));
    if (folder) {
        forget_others(scanner, folder, NULL);
        g_hash_table_remove(scanner->repositories, folder);
        g_hash_table_remove(scanner->scanned, absolute);
        g_hash_table_remove(scanner->folders, absolute);
    }
}

typedef struct {
    Scanner *scanner;
    Sources *sources;
    const char *label;
} Dependant;

static void tap_source(const char *file, gpointer data)
{
    const Dependant *dependant = data;
    struct stat info;

    /* /dev/null is a common choice of excludes file, and is written to all the time. */
    if (stat(file, &info) == 0 && !S_ISREG(info.st_mode))
        return;

    Tap *source = tap(dependant->scanner, file, FALSE, dependant->label);

    if (source)
        g_ptr_array_add(dependant->sources->taps, source);
    else
        g_ptr_array_add(dependant->sources->missing, g_strdup(file));
}

/* Takes a new snapshot, if the folder is due one, and returns the old. A change of one of its
 * sources will be heard as a change of the folder's .git. */
static Repository *reopen_repository(Scanner *scanner, Folder *folder)
{
    g_autofree char *git = g_build_filename(folder->absolute, GIT_FOLDER, NULL);
    Repository *old = g_steal_pointer(&folder->repository);
    Sources *old_sources = g_steal_pointer(&folder->sources);

    g_hash_table_remove(scanner->repositories, folder);
    if (!folder->parent || file_stamp(git)) {
        folder->sources = sources_new();
        folder->repository =
            repository_open(folder->absolute, tap_source,
                            &(Dependant){scanner, folder->sources, git}, scanner->options.cancel);
        g_hash_table_add(scanner->repositories, folder);
    }
    g_clear_pointer(&old_sources, sources_free);
    return old;
}

static guchar type_at(const char *absolute)
{
    struct stat info;

    return lstat(absolute, &info) == 0 ? IFTODT(info.st_mode) : DT_UNKNOWN;
}

/* Name to DT_ type. The folder is closed before any beneath it is opened. */
static GHashTable *list_folder(Scanner *scanner, const Folder *folder)
{
    GHashTable *types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    DIR *stream = opendir(folder->absolute);

    if (!stream) {
        const gboolean out_of_reach = errno == ENOENT || errno == ENOTDIR || errno == EACCES ||
                                      errno == ELOOP || errno == ENAMETOOLONG;

        if (!scanner->error && (!folder->parent || !out_of_reach))
            fail(&scanner->error, DARN_ERROR_FAILED, "cannot list %s: %s", folder->absolute,
                 g_strerror(errno));
        return types;
    }
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_hash_table_insert(types, g_strdup(entry->d_name), GINT_TO_POINTER(entry->d_type));
    closedir(stream);
    return types;
}

/* Also notes that something ignored has been met. */
static EntryKind classify(Scanner *scanner, const Folder *parent, const char *absolute,
                          gboolean is_folder)
{
    const char *const *skipped = (const char *const *)scanner->options.skipped;
    const EntryKind kind = is_folder && skipped && g_strv_contains(skipped, absolute)
                               ? ENTRY_UNRELATED
                               : folder_classify(parent, absolute, is_folder);

    scanner->met_ignored |= kind == ENTRY_IGNORED;
    return kind;
}

static void visit(Scanner *scanner, Folder *parent, const char *absolute, guchar type);

/* The tap comes first, so that what the listing misses is heard. The old one goes after it, so that
 * a folder which is still the same is never without. */
static void scan_folder(Scanner *scanner, Folder *folder)
{
    Tap *old_tap = folder->tap;
    GHashTableIter iter;
    gpointer name, type;

    g_hash_table_add(scanner->scanned, g_strdup(folder->absolute));
    folder->tap = tap(scanner, folder->absolute, TRUE, folder->absolute);
    g_clear_pointer(&old_tap, tap_free);
    g_clear_pointer(&folder->rules, rules_free);
    folder->rules = rules_load_folder(folder->absolute);

    G_GNUC_UNUSED g_autoptr(Repository) old = reopen_repository(scanner, folder);
    g_autoptr(GHashTable) types = list_folder(scanner, folder);

    forget_others(scanner, folder, types);
    g_hash_table_iter_init(&iter, types);
    while (can_go_on(scanner) && g_hash_table_iter_next(&iter, &name, &type)) {
        g_autofree char *absolute = g_build_filename(folder->absolute, name, NULL);
        const guchar listed = GPOINTER_TO_INT(type);

        visit(scanner, folder, absolute, listed == DT_UNKNOWN ? type_at(absolute) : listed);
    }
}

/* `type` is DT_UNKNOWN where there is nothing. */
static void visit(Scanner *scanner, Folder *parent, const char *absolute, guchar type)
{
    const char *name = name_of(absolute);
    const EntryKind kind = classify(scanner, parent, absolute, type == DT_DIR);
    const gboolean kept = (kind == ENTRY_KEPT || kind == ENTRY_TRACKED) &&
                          (type == DT_DIR || type == DT_REG || type == DT_LNK);
    Folder *folder = g_hash_table_lookup(parent->entries, name);

    if (!kept || (folder != NULL) != (type == DT_DIR))
        forget_entry(scanner, parent, name);
    if (kept && type == DT_DIR) {
        folder = folder ? folder : add_folder(scanner, parent, absolute);
        folder->is_ignored = kind == ENTRY_TRACKED;
        add_entry(scanner, parent, name, folder);
        scan_folder(scanner, folder);
    } else if (kept) {
        add_entry(scanner, parent, name, NULL);
        g_ptr_array_add(scanner->unread, g_strdup(absolute));
    }
}

/* git rewrites its index all day, and mostly that changes nothing here. */
static void refresh_repository(Scanner *scanner, Folder *folder)
{
    g_autoptr(Repository) old = reopen_repository(scanner, folder);
    const Repository *new = folder->repository;

    g_hash_table_remove_all(scanner->scanned); /* by the old snapshot */
    if (old && new &&repository_rules_digest(old) == repository_rules_digest(new))
        repository_diff_tracked(old, new, scanner->queue);
    else if (old || new)
        scan_folder(scanner, folder);
}

static void revisit(Scanner *scanner, const char *absolute)
{
    g_autofree char *above = g_path_get_dirname(absolute);
    Folder *parent = g_hash_table_lookup(scanner->folders, above);
    const char *name = name_of(absolute);

    if (!parent || g_hash_table_contains(scanner->scanned, absolute))
        return;

    const guchar type = type_at(absolute);

    /* What has gone without ever being in the version may have been ignored, as either kind. */
    if (type == DT_UNKNOWN && !g_hash_table_contains(parent->entries, name) &&
        classify(scanner, parent, absolute, FALSE) == ENTRY_KEPT)
        classify(scanner, parent, absolute, TRUE);
    if (g_hash_table_contains(scanner->scanned, above))
        return;
    if (g_str_equal(name, GIT_FOLDER))
        refresh_repository(scanner, parent);
    else if (g_str_equal(name, RULES_FILE))
        scan_folder(scanner, parent);
    else
        visit(scanner, parent, absolute, type);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void queue_path(gpointer path, gpointer value G_GNUC_UNUSED, gpointer data)
{
    Scanner *scanner = data;

    if (*(const char *)path)
        g_ptr_array_add(scanner->queue, g_build_filename(scanner->root, path, NULL));
}

static void queue_if_outdated(gpointer key, gpointer value G_GNUC_UNUSED, gpointer data)
{
    const Folder *folder = key;
    Scanner *scanner = data;

    if (scanner->options.monitor && sources_appeared(folder->sources))
        g_ptr_array_add(scanner->queue, g_build_filename(folder->absolute, GIT_FOLDER, NULL));
}

static void walk(Scanner *scanner, GHashTable *paths)
{
    Folder *root = g_hash_table_lookup(scanner->folders, scanner->root);
    struct stat info;

    /* No event tells of a folder above that moves, or of a deleted one that is still in use. */
    if (lstat(scanner->root, &info) != 0 || !S_ISDIR(info.st_mode)) {
        fail(&scanner->error, DARN_ERROR_NOT_FOUND,
             "the folder %s is gone; restore it, or run `darn unwatch`", scanner->root);
        return;
    }
    if (!root) {
        version_unref(scanner->version);
        scanner->version = version_new();
    }
    if (!root || !scanner->options.monitor || info.st_ino != scanner->root_inode ||
        g_hash_table_contains(paths, ""))
        scan_folder(scanner, root ? root : add_folder(scanner, NULL, scanner->root));
    scanner->root_inode = info.st_ino;

    g_hash_table_foreach(paths, queue_path, scanner);
    g_hash_table_foreach(scanner->repositories, queue_if_outdated, scanner);
    g_ptr_array_sort(scanner->queue, compare_paths); /* folders before what is in them */
    EACH (char, absolute, scanner->queue)
        if (can_go_on(scanner))
            revisit(scanner, absolute);
}

/* The walk may have changed its mind since it listed a file. */
static gboolean is_still_listed(const Scanner *scanner, const char *absolute)
{
    g_autofree char *above = g_path_get_dirname(absolute);
    const Folder *parent = g_hash_table_lookup(scanner->folders, above);
    gpointer folder;

    return parent &&
           g_hash_table_lookup_extended(parent->entries, name_of(absolute), NULL, &folder) &&
           !folder;
}

/* What became of one unread file. */
typedef struct {
    enum { FILE_SKIPPED, FILE_GONE, FILE_THERE } fate;
    File file;
} Sighting;

typedef struct {
    const Scanner *scanner;
    GHashTable *heard;
    Sighting *sightings;
    guint threads;
} Reading;

static void read_share(guint index, gpointer data)
{
    const Reading *reading = data;
    const Scanner *scanner = reading->scanner;
    const guint64 count = scanner->unread->len;

    for (guint i = count * index / reading->threads;
         i < count * (index + 1) / reading->threads && !cancel_requested(scanner->options.cancel);
         i++) {
        const char *path = relative(scanner, scanner->unread->pdata[i]);
        Sighting *sighting = &reading->sightings[i];

        /* A write through a memory map can leave the stamp as it was. */
        const File *known =
            g_hash_table_contains(reading->heard, path) ? NULL : version_find(scanner->known, path);

        if (is_still_listed(scanner, scanner->unread->pdata[i]))
            sighting->fate =
                file_inspect(&sighting->file, scanner->root, path, known) ? FILE_THERE : FILE_GONE;
    }
}

static void read_files(Scanner *scanner, GHashTable *heard)
{
    enum { FILES_FOR_EACH_THREAD = 1000, MOST_THREADS = 8 };
    const guint count = scanner->unread->len;
    g_autofree Sighting *sightings = g_new0(Sighting, count);
    Reading reading = {
        scanner, heard, sightings,
        CLAMP(count / FILES_FOR_EACH_THREAD, 1, MIN(g_get_num_processors(), MOST_THREADS))};

    parallel(reading.threads, read_share, &reading);
    for (guint i = 0; i < count; i++) {
        const char *path = relative(scanner, scanner->unread->pdata[i]);
        const File *file = &sightings[i].file;
        const File *current = version_find(scanner->version, path);

        if (sightings[i].fate == FILE_GONE)
            version_remove(&scanner->version, path);
        else if (sightings[i].fate == FILE_THERE &&
                 (!current || current->stamp != file->stamp || current->hash != file->hash))
            version_set(&scanner->version, file);
    }
}

static void release_folders(Scanner *scanner)
{
    g_hash_table_remove_all(scanner->repositories);
    g_hash_table_remove_all(scanner->folders);
    scanner->entries = 0;
}

Version *scanner_update(Scanner *scanner, GHashTable *paths, gboolean *ignored_changed,
                        GError **error)
{
    g_autoptr(GPtrArray) queue = scanner->queue = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) unread = scanner->unread = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) scanned = scanner->scanned =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Version) known = scanner->known = version_ref(scanner->version);

    scanner->met_ignored = FALSE;
    walk(scanner, paths);
    if (g_hash_table_size(scanned) > 0)
        version_relay(&scanner->version);
    *ignored_changed |= scanner->met_ignored && scanner->options.monitor;
    if (can_go_on(scanner))
        read_files(scanner, paths);
    if (can_go_on(scanner))
        return version_ref(scanner->version);

    release_folders(scanner);
    version_unref(scanner->version);
    scanner->version = g_steal_pointer(&known);
    g_propagate_error(error, g_steal_pointer(&scanner->error));
    return NULL;
}

gboolean scanner_git_is_busy(const Scanner *scanner)
{
    GHashTableIter iter;
    Folder *folder;

    g_hash_table_iter_init(&iter, scanner->repositories);
    while (g_hash_table_iter_next(&iter, (gpointer *)&folder, NULL))
        if (repository_is_busy(folder->repository))
            return TRUE;
    return FALSE;
}

Scanner *scanner_new(const ScannerOptions *options)
{
    Scanner *scanner = g_new0(Scanner, 1);

    scanner->options = *options;
    scanner->options.skipped = g_strdupv(options->skipped);
    scanner->root = g_strdup(options->root);
    scanner->version = options->known ? version_ref(options->known) : version_new();
    scanner->folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)folder_free);
    scanner->repositories = g_hash_table_new(NULL, NULL);
    return scanner;
}

void scanner_free(Scanner *scanner)
{
    g_hash_table_unref(scanner->repositories);
    g_hash_table_unref(scanner->folders);
    version_unref(scanner->version);
    g_strfreev(scanner->options.skipped);
    g_free(scanner->root);
    g_free(scanner);
}
