#include "exec/sandbox/landlock.h"

#include "exec/sandbox/files.h"
#include "exec/sandbox/ports.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* The kernel's interface is spelt out here, as distributions' headers are years behind it. */
enum { QUERY_VERSION = 1 };
enum { RULE_PATH = 1, RULE_PORT = 2 };
enum {
    FS_WRITE_FILE = 1 << 1,
    FS_REMOVE_AND_MAKE = 0x1ff << 4, /* REMOVE_DIR to MAKE_SYM */
    FS_REFER = 1 << 13,
    FS_TRUNCATE = 1 << 14,
    FS_RESOLVE_UNIX = 1 << 16,
    FS_FOR_FILES = FS_WRITE_FILE | FS_TRUNCATE | FS_RESOLVE_UNIX,
};
enum { NET_CONNECT_TCP = 1 << 1, NET_CONNECT_SEND_UDP = 1 << 3 };
enum { SCOPE_ABSTRACT_SOCKET = 1 << 0, SCOPE_SIGNAL = 1 << 1 };

typedef struct {
    guint64 fs, net, scopes;
} Handled;

typedef struct __attribute__((packed)) {
    guint64 access;
    gint32 fd;
} PathRule;

typedef struct {
    guint64 access, port;
} PortRule;

static const struct {
    int abi;
    Handled adds;
} features[] = {
    {LANDLOCK_ABI_WRITES, {.fs = FS_WRITE_FILE | FS_REMOVE_AND_MAKE}},
    {LANDLOCK_ABI_RENAMES, {.fs = FS_REFER}},
    {LANDLOCK_ABI_TRUNCATION, {.fs = FS_TRUNCATE}},
    {LANDLOCK_ABI_TCP, {.net = NET_CONNECT_TCP}},
    {LANDLOCK_ABI_SCOPES, {.scopes = SCOPE_ABSTRACT_SOCKET | SCOPE_SIGNAL}},
    {LANDLOCK_ABI_SOCKET_FILES, {.fs = FS_RESOLVE_UNIX}},
    {LANDLOCK_ABI_UDP, {.net = NET_CONNECT_SEND_UDP}},
};

int landlock_abi(void)
{
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, QUERY_VERSION);

    return abi > 0 ? (int)abi : 0;
}

static gboolean allow_paths(int ruleset, GStrv paths, guint64 access)
{
    for (char **path = paths; path != NULL && *path != NULL; path++) {
        struct stat status;
        g_auto(Descriptor) fd = open(*path, O_PATH | O_CLOEXEC);
        if (fd < 0 || fstat(fd, &status) < 0)
            continue; /* such as the socket of a server that is down */

        PathRule rule = {S_ISDIR(status.st_mode) ? access : access & FS_FOR_FILES, fd};
        if (syscall(SYS_landlock_add_rule, ruleset, RULE_PATH, &rule, 0) < 0)
            return FALSE;
    }
    return TRUE;
}

/* Landlock knows ports, and neither hosts nor owners. The nearest thing to "its own servers" is
 * every port that the kernel may hand out and that nobody serves yet. */
static gboolean allow_own_ports(int ruleset, guint64 access)
{
    g_autoptr(GHashTable) taken = ports_listening();
    guint first, last;

    ports_ephemeral(&first, &last);
    for (guint port = first; port <= last; port++) {
        PortRule rule = {access, port};
        if (!g_hash_table_contains(taken, GUINT_TO_POINTER(port)) &&
            syscall(SYS_landlock_add_rule, ruleset, RULE_PORT, &rule, 0) < 0)
            return FALSE;
    }
    return TRUE;
}

gboolean landlock_confine(const LandlockRules *rules)
{
    Handled handled = {0};
    int abi = landlock_abi();

    for (gsize i = 0; i < G_N_ELEMENTS(features) && features[i].abi <= abi; i++) {
        handled.fs |= features[i].adds.fs;
        handled.net |= rules->ports ? features[i].adds.net : 0;
        handled.scopes |= features[i].adds.scopes;
    }
    if (!rules->scoped)
        handled.scopes &= ~(guint64)SCOPE_ABSTRACT_SOCKET;

    /* A socket that the program binds itself is in reach without any rule. */
    g_auto(Descriptor) ruleset =
        (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    return ruleset >= 0 &&
           allow_paths(ruleset, rules->writable, handled.fs & ~(guint64)FS_RESOLVE_UNIX) &&
           allow_paths(ruleset, rules->granted, handled.fs) &&
           (handled.net == 0 || allow_own_ports(ruleset, handled.net)) &&
           syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}
