/* A sandbox's private view of the workspace, an overlay or a copy, as the daemon reaches it from
 * outside: writes saves into it, and notices what the program writes. */
#pragma once

#include <glib.h>
#include <sys/statfs.h>

typedef struct View View;

/* Both take over `fd`, the view's root. `workspace` is the real one's path. `pristine` is what
 * statfs said before the program ran, and `born` a real time, in microseconds, before the mount. */
View *view_of_overlay(int fd, const char *workspace, const struct statfs *pristine, gint64 born);
View *view_of_copy(int fd, const char *workspace);
void view_free(View *view);

/* As sandbox_put() and sandbox_view_touched(). */
gboolean view_put(View *view, const char *path, GBytes *content, GError **error);
gboolean view_touched(View *view);

/* The bytes of memory that hold an overlay's changes. */
guint64 view_memory(const View *view);
