/* What `darn doctor` says of the sandbox. It starts one, and reports what that one got. */
#include "exec/sandbox/files.h"
#include "exec/sandbox/landlock.h"
#include "exec/sandbox/private.h"

#include <fcntl.h>

/* What Landlock alone leaves open. */
static const struct {
    const char *what;
    int closed_by;       /* a Landlock ABI; G_MAXINT for none yet */
    gboolean is_network; /* a network namespace closes it too */
} gaps[] = {
    {"reading darn's own folders", G_MAXINT, FALSE},
    {"changing the permissions and times of your files", G_MAXINT, FALSE},
    {"truncating your files", LANDLOCK_ABI_TRUNCATION, FALSE},
    {"signals to your other processes", LANDLOCK_ABI_SCOPES, FALSE},
    {"Unix sockets", LANDLOCK_ABI_SOCKET_FILES, FALSE},
    {"abstract sockets", LANDLOCK_ABI_SCOPES, TRUE},
    {"TCP", LANDLOCK_ABI_TCP, TRUE},
    {"UDP", LANDLOCK_ABI_UDP, TRUE},
    {"ephemeral ports on any host", G_MAXINT, TRUE},
};

static void describe_landlock(const Sandbox *sandbox, GPtrArray *checks)
{
    g_autoptr(GString) detail = g_string_new(NULL);
    const char *separator = "; not confined: ";
    int abi = landlock_abi();

    g_string_printf(detail, "a private copy under Landlock (ABI %d)", abi);
    if (sandbox->fallback != NULL)
        g_string_append_printf(detail, ", as bubblewrap failed (%s)", sandbox->fallback);
    for (gsize i = 0; i < G_N_ELEMENTS(gaps); i++) {
        if (abi >= gaps[i].closed_by || (gaps[i].is_network && sandbox->private_network))
            continue;
        g_string_append_printf(detail, "%s%s", separator, gaps[i].what);
        separator = ", ";
    }
    checks_add(checks, CHECK_NOTE, "sandbox", detail->str,
               "bubblewrap 0.11 or later, with user namespaces allowed, confines more and starts "
               "faster");
}

static void describe(const Sandbox *sandbox, GPtrArray *checks)
{
    if (sandbox->settings.mode == SANDBOX_OFF)
        checks_add(
            checks, CHECK_NOTE, "sandbox",
            "off: tests and candidates run in a private copy, and can reach all that you can",
            "remove `mode = off` under [sandbox] from your own darn.conf");
    else if (sandbox->settings.mode == SANDBOX_LANDLOCK)
        describe_landlock(sandbox, checks);
    else if (landlock_abi() >= LANDLOCK_ABI_SOCKET_FILES)
        checks_add(checks, CHECK_OK, "sandbox",
                   "bubblewrap, with Landlock for sockets; your files can be read, not written",
                   NULL);
    else
        checks_add(checks, CHECK_NOTE, "sandbox",
                   "bubblewrap; not confined: Unix sockets and named pipes outside /run and /tmp",
                   "a kernel with Landlock ABI 9 confines those too");
}

/* Where bubblewrap works, a workspace may still be one that it cannot overlay. */
static void describe_exceptions(GPtrArray *checks)
{
    g_auto(GStrv) fallbacks = sandbox_fallbacks();

    for (char **fallback = fallbacks; *fallback != NULL; fallback++) {
        g_autofree char *detail = g_strconcat("only Landlock, on a copy, for ", *fallback, NULL);
        checks_add(
            checks, CHECK_NOTE, "sandbox", detail,
            "to refuse instead, set `mode = bubblewrap` under [sandbox] in your own darn.conf");
    }
}

void sandbox_diagnose(const SandboxSettings *settings, GPtrArray *checks)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = NULL;
    g_autofree char *empty = g_dir_make_tmp("darn-doctor-XXXXXX", &error);

    if (empty != NULL) {
        g_autofree char *root = realpath(empty, NULL);
        SandboxSpec spec = {
            .root = root != NULL ? root : empty,
            .argv = (const char *const[]){"/bin/sh", "-c", ":", NULL},
            .settings = settings,
        };
        sandbox = sandbox_start(&spec, &error);
        files_remove(AT_FDCWD, empty);
    }
    if (sandbox != NULL)
        describe(sandbox, checks);
    else
        checks_add(checks, CHECK_MISSING, "sandbox", error->message,
                   "install bubblewrap 0.11 or later, and allow user namespaces");
    if (sandbox != NULL && sandbox->settings.mode == SANDBOX_BUBBLEWRAP)
        describe_exceptions(checks);
}
