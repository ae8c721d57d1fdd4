#include "exec/sandbox/processes.h"

#include "exec/sandbox/files.h"

#include <fcntl.h>

/* The kernel lists a child under the thread that started it. */
static void add_children(GArray *pids, pid_t parent)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", parent);
    g_autoptr(DIR) threads = files_list(AT_FDCWD, path);

    for (const struct dirent *thread; (thread = files_next(threads)) != NULL;) {
        g_autofree char *list = files_read_proc("%s/%s/children", path, thread->d_name);
        char *next = list;
        for (pid_t pid; next != NULL && (pid = (pid_t)strtol(next, &next, 10)) > 0;)
            g_array_append_val(pids, pid);
    }
}

GArray *processes_below(pid_t ancestor, guint limit)
{
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

    add_children(pids, ancestor);
    for (guint i = 0; i < pids->len && pids->len <= limit; i++)
        add_children(pids, g_array_index(pids, pid_t, i));
    return pids;
}

/* Sums the number that follows `label` in one /proc file of each process. */
static guint64 sum_field(const GArray *pids, const char *file, const char *label)
{
    guint64 sum = 0;

    for (guint i = 0; i < pids->len; i++) {
        g_autofree char *text = files_read_proc("/proc/%d/%s", g_array_index(pids, pid_t, i), file);
        const char *field = text != NULL ? strstr(text, label) : NULL;
        if (field != NULL)
            sum += g_ascii_strtoull(field + strlen(label), NULL, 10);
    }
    return sum;
}

gboolean processes_exceed(const GArray *pids, guint64 bytes)
{
    /* The quick figure counts a shared page once for each process; the exact one walks the page
     * tables, so it is only asked to confirm. */
    return sum_field(pids, "statm", " ") * (guint64)getpagesize() > bytes &&
           sum_field(pids, "smaps_rollup", "\nPss:") * 1024 > bytes;
}
