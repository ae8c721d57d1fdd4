/* The way between the loop's thread, which never blocks, and the threads that do. */
#pragma once

#include <event2/event.h>
#include <glib.h>

typedef struct Loop Loop;
typedef void (*LoopCall)(gpointer data);

Loop *loop_new(struct event_base *base);
void loop_free(Loop *loop); /* after loop_drain() has succeeded */

/* From any thread: has the loop's thread make this call. Calls are made in order. */
void loop_post(Loop *loop, LoopCall call, gpointer data);

/* A thread of its own, which does the work it is given in order. */
typedef GThreadPool Lane;

Lane *lane_new(void);
void lane_free(Lane *lane); /* once its last `done` is being called */

/* From the loop's thread: calls `work` in the lane, or for NULL on any spare thread, and then
 * `done` on the loop's thread. */
void loop_offload(Loop *loop, Lane *lane, LoopCall work, LoopCall done, gpointer data);

/* For shutting down: makes posted calls until no offloaded work is left. FALSE if some still is at
 * the monotonic deadline. */
gboolean loop_drain(Loop *loop, gint64 deadline);

/* Starts a timer, or starts it again. */
void timer_set(struct event *timer, GTimeSpan delay);
