/* A run of a suite whose runner answers with any bytes, and then goes. */
#include "tests/fuzz/fuzz.h"

#include <sys/socket.h>
#include <unistd.h>

#include "exec/suite.h"

static const GString *answer;
static Cache *cache;

/* Stands in for the real one, which is then not linked. */
struct Sandbox {
    int ends[2];
};

Sandbox *sandbox_start(const SandboxSpec *spec G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    static const char started[] = "{\"event\":\"done\"}\n";
    Sandbox *sandbox = g_new(Sandbox, 1);

    g_assert_no_errno(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sandbox->ends));
    g_assert_no_errno(write(sandbox->ends[1], started, strlen(started)));
    g_assert_no_errno(write(sandbox->ends[1], answer->str, answer->len));
    shutdown(sandbox->ends[1], SHUT_WR);
    return sandbox;
}

void sandbox_free(Sandbox *sandbox)
{
    close(sandbox->ends[0]);
    close(sandbox->ends[1]);
    g_free(sandbox);
}

int sandbox_channel(const Sandbox *sandbox)
{
    return sandbox->ends[0];
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

int sandbox_output(const Sandbox *sandbox)
{
    return -1;
}

gboolean sandbox_put(Sandbox *sandbox, const char *path, GBytes *content, GError **error)
{
    return TRUE;
}

gboolean sandbox_view_touched(Sandbox *sandbox)
{
    return FALSE;
}

gboolean sandbox_check_limits(Sandbox *sandbox, GError **error)
{
    return TRUE;
}

void sandbox_freeze(Sandbox *sandbox, gboolean frozen)
{
}

char *sandbox_describe_exit(Sandbox *sandbox)
{
    return g_strdup("the end of its input");
}

gboolean sandbox_denied(const Sandbox *sandbox, const char *kind, const char *target)
{
    return *target == '/';
}

static void fuzz(const GString *input)
{
    static const char *const none[] = {NULL};
    Settings settings = {.jobs = 1, .grant.paths = (GStrv)none};
    Project *project = g_new0(Project, 1);
    g_autoptr(Version) version = version_new();
    g_autoptr(Scene) scene = scene_new(version);
    g_autoptr(Cancel) cancel = cancel_new();
    g_autoptr(GPtrArray) picks = picks_new();

    cache = cache != NULL ? cache : cache_open("/dev/null", 1 << 20); /* and so in memory */
    answer = input;
    project->start = g_strdup("{}");
    project->folder = g_strdup("");
    project->summary = g_strdup("");
    picks_add_file(picks, "a");
    picks_add_test(picks, "b", "one");

    Pool *pool = pool_new(&(PoolSpec){"/", "", none, &settings, .cache = cache}, project, version);
    g_autoptr(Ledger) ledger = suite_run(
        &(SuiteRun){pool, 0, USE_VERDICT, scene, &(Budget){cancel, 0}, .fuel = 1}, picks, NULL);
    g_autoptr(Ledger) copy = ledger != NULL ? ledger_copy(ledger) : NULL;

    g_assert_true(ledger == NULL || copy->files->len == ledger->files->len);
    pool_free(pool);
}
