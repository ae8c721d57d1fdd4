#include "exec/sandbox/ports.h"

#include "exec/sandbox/files.h"

#include <netinet/tcp.h>

/* A row reads `0: 0100007F:1538 00000000:0000 0A ...`: slot, local end, remote end, state. */
static void add_listeners(GHashTable *ports, const char *table)
{
    g_autofree char *text = files_read_proc("/proc/net/%s", table);
    g_auto(GStrv) rows = g_strsplit(text != NULL ? text : "", "\n", -1);

    for (char **row = rows; *row != NULL; row++) {
        g_auto(GStrv) fields = g_strsplit(g_strchug(*row), " ", 5);
        const char *port = g_strv_length(fields) == 5 ? strchr(fields[1], ':') : NULL;
        if (port != NULL && strtol(fields[3], NULL, 16) == TCP_LISTEN)
            g_hash_table_add(ports, GUINT_TO_POINTER(strtoul(port + 1, NULL, 16)));
    }
}

GHashTable *ports_listening(void)
{
    GHashTable *ports = g_hash_table_new(NULL, NULL);

    add_listeners(ports, "tcp");
    add_listeners(ports, "tcp6");
    return ports;
}

void ports_ephemeral(guint *first, guint *last)
{
    g_autofree char *range = files_read_proc("/proc/sys/net/ipv4/ip_local_port_range");
    char *rest;

    *first = (guint)strtoul(range != NULL ? range : "32768 60999", &rest, 10);
    *last = (guint)strtoul(rest, NULL, 10);
}
