/* A sandbox: one process tree, with a private view of a workspace that it may wreck freely.
 *
 * Any thread but the loop's may start one; one thread at a time may use it. The tree dies with the
 * daemon, however the daemon ends. */
#pragma once

#include "model/checks.h"
#include "model/settings.h"

/* The descriptor on which the program finds its end of sandbox_channel(). */
#define SANDBOX_CHANNEL_FD 3

typedef struct {
    const char *root;           /* of the workspace; absolute and free of links */
    const char *folder;         /* where the program starts, relative to the root */
    const char *const *argv;    /* argv[0] is absolute */
    const char *const *env;     /* darn adds DARN_ROOT, the root of the view, and DARN_SCRATCH */
    const char *const *visible; /* to be readable even if they lie in a hidden folder, like /tmp */
    const char *scratch;        /* a folder that stays writable and outlives the sandbox */
    /* A folder outside the workspace that gets a private view too, if overlays are to be had and
     * it exists. Otherwise it is read-only, like the rest. May be NULL. */
    const char *borrowed;
    /* Names of package folders. Where the view is a copy, what they hold is linked and not copied,
     * and so is read-only. May be NULL, like `visible`, `folder` and `scratch`. */
    const char *const *packages;
    const SandboxSettings *settings;
    const Grant *grant; /* NULL for none */
} SandboxSpec;

typedef struct Sandbox Sandbox;

/* The path of one of darn's own programs that only the daemon starts. */
char *sandbox_find_helper(const char *name, GError **error);

/* Returns once the view can be written; the program may still be starting. */
Sandbox *sandbox_start(const SandboxSpec *spec, GError **error);

/* Kills the whole tree and returns at once. */
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* Our end of a stream socket to the program, and of a pipe from its standard output and error.
 * Both are non-blocking here and blocking there. */
int sandbox_channel(const Sandbox *sandbox);
int sandbox_output(const Sandbox *sandbox);

/* DARN_ROOT: the workspace's own path, or that of its copy where overlays are not to be had. */
const char *sandbox_root(const Sandbox *sandbox);

/* Replaces or creates a file in the view, with its folders, or removes it if `content` is NULL.
 * The file keeps its mode, and gets a later modification time, by a millisecond at least, than any
 * this daemon gave before. No link that the program made is followed. After a failure the view is
 * of no more use; an overlay fails with DARN_ERROR_STALE where the user has removed a folder. */
gboolean sandbox_put(Sandbox *sandbox, const char *path, GBytes *content, GError **error);

/* Whether the program has changed its view since the last call. */
gboolean sandbox_view_touched(Sandbox *sandbox);

/* DARN_ERROR_LIMIT if the tree is past its cap on memory or processes, and then the tree is
 * killed. Nothing checks by itself, so that an idle daemon sleeps: call this every so often while
 * waiting for the program. */
gboolean sandbox_check_limits(Sandbox *sandbox, GError **error);

/* Stops or continues the whole tree, so that an idle one can neither run nor grow. It waits only
 * for the tree to continue. */
void sandbox_freeze(Sandbox *sandbox, gboolean frozen);

/* How the program ended, such as "exit status 3", once its channel has closed. */
char *sandbox_describe_exit(Sandbox *sandbox);

/* Whether it is the sandbox that stopped an access which a failing test reported. `kind` is
 * "connect" (`target` is HOST:PORT or a socket's path), "resolve" (a host name) or "write" (an
 * absolute path). What would fail outside too, like a port on which nothing listens, is not. */
gboolean sandbox_denied(const Sandbox *sandbox, const char *kind, const char *target);

/* Adds Checks: the mode in force on this machine, and what it leaves unconfined. */
void sandbox_diagnose(const SandboxSettings *settings, GPtrArray *checks);

/* Raises the daemon's limit on descriptors, since each sandbox takes four. Their programs keep the
 * old one. Call it before any starts. */
void sandbox_ask_for_descriptors(void);
