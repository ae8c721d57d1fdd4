/* A request to stop, made on one thread and noticed on others, even while they wait in poll(). */
#pragma once

#include <glib.h>

typedef struct Cancel Cancel;

Cancel *cancel_new(void);

/* One that also counts as requested when `parent` is, which must outlive it. */
Cancel *cancel_new_under(const Cancel *parent);

void cancel_free(Cancel *cancel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cancel, cancel_free)

void cancel_request(Cancel *cancel);
gboolean cancel_requested(const Cancel *cancel);

/* Readable from the request on. */
int cancel_fd(const Cancel *cancel);
