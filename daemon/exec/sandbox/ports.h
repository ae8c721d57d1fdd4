/* TCP ports of the caller's network namespace, learnt from /proc and never by connecting. */
#pragma once

#include <glib.h>

/* The set of ports, by GUINT_TO_POINTER, on which something listens. */
GHashTable *ports_listening(void);

/* The range from which the kernel picks when a server asks for any port. */
void ports_ephemeral(guint *first, guint *last);
