/* Tells a failure that the sandbox caused from one that the test would meet anywhere. */
#include "exec/sandbox/files.h"
#include "exec/sandbox/landlock.h"
#include "exec/sandbox/ports.h"
#include "exec/sandbox/private.h"
#include "model/each.h"

#include <sys/stat.h>

static gboolean within_any(const char *path, const GPtrArray *folders)
{
    EACH (char, folder, folders) {
        g_autofree char *real = realpath(folder, NULL);
        if (files_within(path, folder) || (real != NULL && files_within(path, real)))
            return TRUE;
    }
    return FALSE;
}

static gboolean cuts_off(const Sandbox *sandbox, int abi)
{
    return !sandbox->network && (sandbox->private_network || landlock_abi() >= abi);
}

static gboolean matches(const char *pattern, const char *host)
{
    return g_regex_match_simple(pattern, host, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean is_loopback(const char *host)
{
    return matches("^(|(.*\\.)?localhost\\.?|\\[?((::ffff:)?127\\.[0-9.]+|0\\.0\\.0\\.0|::1?)]?)$",
                   host);
}

/* Tests use these names because they never resolve (RFC 6761). */
static gboolean is_nowhere(const char *host)
{
    return matches("(^|\\.)(invalid|example)\\.?$", host);
}

static gboolean denied_resolve(const Sandbox *sandbox, const char *host)
{
    return cuts_off(sandbox, LANDLOCK_ABI_UDP) && !is_loopback(host) && !is_nowhere(host);
}

static gboolean denied_socket_file(const Sandbox *sandbox, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    struct stat status;

    if (real == NULL || stat(real, &status) < 0 || !S_ISSOCK(status.st_mode) ||
        access(real, W_OK) < 0 || within_any(real, sandbox->granted))
        return FALSE;
    return landlock_abi() >= LANDLOCK_ABI_SOCKET_FILES || within_any(real, sandbox->hidden) ||
           (sandbox->copy == NULL && files_within(real, sandbox->root)); /* overlays carry none */
}

static gboolean denied_connect(const Sandbox *sandbox, const char *target)
{
    const char *colon = strrchr(target, ':');
    guint64 port;

    if (g_path_is_absolute(target))
        return denied_socket_file(sandbox, target);
    if (!cuts_off(sandbox, LANDLOCK_ABI_TCP) || colon == NULL ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT16, &port, NULL))
        return FALSE;

    g_autofree char *host = g_strndup(target, (gsize)(colon - target));
    if (!is_loopback(host))
        return !is_nowhere(host);
    g_autoptr(GHashTable) listening = ports_listening();
    return g_hash_table_contains(listening, GUINT_TO_POINTER(port));
}

static gboolean denied_write(const Sandbox *sandbox, const char *target)
{
    if (!g_path_is_absolute(target))
        return FALSE;

    /* What decides is the nearest thing on the path that exists, wherever links have led. */
    g_autofree char *path = g_canonicalize_filename(target, NULL);
    g_autofree char *real = NULL;
    while ((real = realpath(path, NULL)) == NULL && !g_str_equal(path, "/")) {
        g_autofree char *below = path;
        path = g_path_get_dirname(below);
    }
    /* A hidden folder can itself be written; what it holds outside is missing or read-only. */
    return real != NULL && !within_any(real, sandbox->writable) &&
           !g_ptr_array_find_with_equal_func(sandbox->hidden, real, g_str_equal, NULL) &&
           !within_any(real, sandbox->granted) && access(real, W_OK) == 0;
}

gboolean sandbox_denied(const Sandbox *sandbox, const char *kind, const char *target)
{
    static const struct {
        const char *kind;
        gboolean (*denied)(const Sandbox *, const char *);
    } judges[] = {
        {"connect", denied_connect},
        {"resolve", denied_resolve},
        {"write", denied_write},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(judges); i++)
        if (g_str_equal(kind, judges[i].kind))
            return sandbox->settings.mode != SANDBOX_OFF && judges[i].denied(sandbox, target);
    return FALSE;
}
