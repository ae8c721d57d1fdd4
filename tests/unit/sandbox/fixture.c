#include "tests/unit/sandbox/fixture.h"

#include "exec/sandbox/files.h"

#include <fcntl.h>
#include <poll.h>

#define TIMEOUT_MS 30000

const Scenario *scenario;
char *base, *root, *outside, *scratch, *self;
SandboxSettings settings;
Grant grant;
Sandbox *sandbox;

int fixture_set_up(void **state G_GNUC_UNUSED)
{
    settings = (SandboxSettings){.mode = scenario->mode, .memory_mb = 512, .processes = 32};
    grant = (Grant){0};
    g_mkdir_with_parents(root, 0755);
    g_mkdir_with_parents(outside, 0755);
    g_mkdir_with_parents(scratch, 0755);
    host("mkdir src && echo one >src/a && echo two >src/b && echo kept >\"$OUTSIDE/file\"");
    return 0;
}

int fixture_tear_down(void **state G_GNUC_UNUSED)
{
    g_clear_pointer(&sandbox, sandbox_free);
    return !(files_remove(AT_FDCWD, root) && files_remove(AT_FDCWD, outside) &&
             files_remove(AT_FDCWD, scratch));
}

Sandbox *try_start(GError **error)
{
    const char *shell = "while read -r line <&3; do"
                        "    eval \"$line\" >&3; echo \"status $?\" >&3; "
                        "done";
    g_auto(GStrv) env = g_get_environ();
    SandboxSpec spec = {
        .root = root,
        .folder = ".",
        .argv = (const char *const[]){"/bin/sh", "-c", shell, NULL},
        .env = (const char *const *)env,
        .visible = (const char *const[]){outside, self, "/no/such/folder", NULL},
        .scratch = scratch,
        .packages = (const char *const[]){"packages", NULL},
        .settings = &settings,
        .grant = &grant,
    };

    return sandbox_start(&spec, error);
}

void start(void)
{
    g_autoptr(GError) error = NULL;

    sandbox_free(sandbox);
    sandbox = try_start(&error);
    if (sandbox == NULL)
        fail_msg("%s", error->message);
}

void tell(const char *command)
{
    g_autofree char *line = g_strconcat(command, "\n", NULL);

    assert_int_equal(write(sandbox_channel(sandbox), line, strlen(line)), strlen(line));
}

char *read_line(void)
{
    g_autoptr(GString) line = g_string_new(NULL);
    struct pollfd channel = {.fd = sandbox_channel(sandbox), .events = POLLIN};

    for (char byte;; g_string_append_c(line, byte)) {
        assert_int_equal(poll(&channel, 1, TIMEOUT_MS), 1);
        if (read(channel.fd, &byte, 1) <= 0)
            return NULL;
        if (byte == '\n')
            return g_strdup(line->str);
    }
}

/* Joins the lines of output with spaces. */
static gboolean run(const char *command, GString *output)
{
    tell(command);
    for (;;) {
        g_autofree char *line = read_line();
        assert_non_null(line);
        if (g_str_has_prefix(line, "status "))
            return g_str_equal(line, "status 0");
        g_string_append_printf(output, "%s%s", output->len > 0 ? " " : "", line);
    }
}

gboolean succeeds(const char *format, ...)
{
    g_autoptr(GString) output = g_string_new(NULL);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return run(command, output);
}

void assert_prints(const char *command, const char *expected)
{
    g_autoptr(GString) output = g_string_new(NULL);

    run(command, output);
    assert_string_equal(output->str, expected);
}

void host(const char *command)
{
    const char *argv[] = {"/bin/sh", "-ec", command, NULL};
    int status;

    if (!g_spawn_sync(root, (char **)argv, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL) ||
        status != 0)
        fail_msg("failed outside the sandbox: %s", command);
}

void put(const char *path, const char *text)
{
    g_autoptr(GBytes) content = text != NULL ? g_bytes_new(text, strlen(text)) : NULL;
    g_autoptr(GError) error = NULL;

    if (!sandbox_put(sandbox, path, content, &error))
        fail_msg("%s", error->message);
}
