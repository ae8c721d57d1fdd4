#include "lang/c/runner/trace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lang/c/hooks/spy.h"
#include "lang/c/runner/channel.h"
#include "lang/c/runner/session.h"
#include "model/glob.h"

/* What the spy, make and the shell set for their own use. */
static const char *const incidental[] = {SPY_PREFIX "*",
                                         "{LD_PRELOAD,MAKE*,MFLAGS,PWD,OLDPWD,SHLVL,_}", NULL};

#define ASAN_TOLERANCE "verify_asan_link_order=0"

/* The next string of the log, or NULL past its end. */
static const char *take(const char **at, const char *end)
{
    const char *string = *at;

    if (string >= end)
        return NULL;
    *at += strlen(string) + 1;
    return string;
}

static GPtrArray *take_list(const char **at, const char *end, const char *count)
{
    GPtrArray *list = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (guint64 left = g_ascii_strtoull(count, NULL, 10); left > 0 && *at < end; left--)
        g_ptr_array_add(list, (gpointer)take(at, end));
    return list;
}

/* The user's own variables, which may be secrets, are not written down. */
static void keep_changes(GPtrArray *env)
{
    for (guint i = env->len; i-- > 0;) {
        const char *entry = env->pdata[i];
        g_autofree char *name = g_strndup(entry, strcspn(entry, "="));
        const char *value = entry + strlen(name) + (entry[strlen(name)] == '=');

        if (g_strcmp0(g_getenv(name), value) == 0 || glob_match_any(incidental, name) ||
            g_str_has_suffix(value, ASAN_TOLERANCE))
            g_ptr_array_remove_index(env, i);
    }
}

static Launch *launch_new(const char *const *fields, GPtrArray *argv, GPtrArray *env)
{
    const char *program = fields[FIELD_PROGRAM];
    g_autofree char *whole = g_canonicalize_filename(program, fields[FIELD_FOLDER]);
    g_autofree char *real = realpath(whole, NULL);
    Launch *launch = g_new0(Launch, 1);

    /* A script's arguments start with its interpreter. */
    if (real == NULL || g_str_equal(real, fields[FIELD_EXECUTABLE]))
        argv->pdata[0] = strchr(program, '/') != NULL ? (char *)program : whole;
    keep_changes(env);
    *launch = (Launch){
        .children = g_ptr_array_new(),
        .pid = fields[FIELD_PID],
        .executable = fields[FIELD_EXECUTABLE],
        .streams = fields[FIELD_STREAMS],
        .name = g_path_get_basename(program),
        .built = *fields[FIELD_ORIGIN] != '\0',
        .stubbed = g_str_equal(fields[FIELD_ORIGIN], "stubbed"),
        .command = command_new((const char *const *)argv->pdata, fields[FIELD_FOLDER],
                               (const char *const *)env->pdata),
    };
    return launch;
}

/* The launches point into the log, which is never freed. */
static void parse(const char *at, const char *end, GPtrArray *launches)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);

    for (;;) {
        const char *fields[FIELDS];

        for (int i = 0; i < FIELDS; i++)
            if ((fields[i] = take(&at, end)) == NULL)
                return;

        g_autoptr(GPtrArray) argv = take_list(&at, end, fields[FIELD_ARGUMENTS]);
        g_autoptr(GPtrArray) env = take_list(&at, end, fields[FIELD_VARIABLES]);

        if (argv->len == 0)
            return;

        Launch *launch = launch_new(fields, argv, env);

        launch->parent = g_hash_table_lookup(by_id, fields[FIELD_PARENT]);
        if (launch->parent != NULL)
            g_ptr_array_add(launch->parent->children, launch);
        g_hash_table_insert(by_id, (gpointer)fields[FIELD_ID], launch);
        g_ptr_array_add(launches, launch);
    }
}

static void extend(Command *command, const char *name, const char *more)
{
    g_autofree char *value =
        g_getenv(name) != NULL ? g_strconcat(g_getenv(name), ":", more, NULL) : g_strdup(more);

    command_setenv(command, name, value);
}

/* The loader splits LD_PRELOAD at spaces and colons, which darn's own path may have. */
static char *link_to_spy(const char *folder)
{
    char *link = g_build_filename(folder, "spy.so", NULL);

    if (symlink(member_text(session.start, "spy"), link) < 0)
        g_warning("cannot make %s", link);
    return link;
}

int trace_run(const char *line, gint64 since, gboolean stub, GPtrArray *launches, GString *printed)
{
    g_autoptr(Command) shell =
        command_new((const char *const[]){"/bin/sh", "-c", line, NULL}, session.root, NULL);
    g_autofree char *folder = g_dir_make_tmp("darn-XXXXXX", NULL);
    g_autofree char *log = g_build_filename(folder, "log", NULL);
    g_autofree char *spy = link_to_spy(folder);
    g_autofree char *root = g_strconcat(session.root, "/", NULL);
    g_autofree char *time = g_strdup_printf("%" G_GINT64_FORMAT, since);
    char *bytes;
    gsize size;

    g_file_set_contents(log, "", 0, NULL);
    extend(shell, "LD_PRELOAD", spy);
    extend(shell, "ASAN_OPTIONS", ASAN_TOLERANCE);
    command_setenv(shell, SPY_LOG, log);
    command_setenv(shell, SPY_ROOT, root);
    command_setenv(shell, SPY_SINCE, time);
    command_setenv(shell, SPY_PARENT, SPY_NOBODY);
    if (stub) {
        /* A test that checks a stub's output fails, and make must go on to the next. */
        g_autofree char *flags = g_strconcat("-i ", g_getenv("MAKEFLAGS"), NULL);

        command_setenv(shell, "MAKEFLAGS", flags);
        command_setenv(shell, SPY_STUB, "1");
    }

    int status = command_run(shell, 0, printed);

    if (g_file_get_contents(log, &bytes, &size, NULL))
        parse(bytes, bytes + size, launches);
    return status;
}
