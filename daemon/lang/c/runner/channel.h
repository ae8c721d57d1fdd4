/* The runner's end of proto/runner.md. Any thread may send. */
#pragma once

#include <jansson.h>

#include "model/hits.h"

/* The next request, or NULL when the daemon has gone. */
json_t *channel_receive(void);

/* Each takes an event. One that is queued waits for the next that is sent. */
void channel_queue(json_t *event);
void channel_send(json_t *event);

/* Tells the daemon that a long build is getting somewhere. */
void channel_pulse(void);

/* A string for a message, from any bytes. */
json_t *channel_string(const char *bytes);

/* A set of probes for a message. */
json_t *channel_hits(Hits *hits);

/* A member of a message; "", 0 or FALSE if there is none. */
const char *member_text(const json_t *message, const char *member);
gint64 member_number(const json_t *message, const char *member);
gboolean member_flag(const json_t *message, const char *member);
