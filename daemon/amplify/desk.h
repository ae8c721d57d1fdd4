/* Where a new test goes, and what its file becomes.
 *
 * An entry is a test that has a place, as JSON: its `file`, the `model` whose ways to follow if
 * that file is new, the `framework`, and its `sketch`. It is written afresh into whatever its file
 * holds by then, so entries for one file can be applied in any order. */
#pragma once

#include "explore/stage.h"
#include "repair/repair.h"
#include "syntax/writer.h"

/* An entry, without its sketch, for a test of a routine. `wished` is a test file to prefer, or
 * NULL. The routine's language must have a writer. */
json_t *desk_choose(const Case *sought, const char *root, const Routine *routine,
                    const char *wished);

/* One file with some entries in it. */
typedef struct {
    const char *path;
    GBytes *before; /* NULL if it is new */
    GBytes *after;
    GArray *tests; /* of Penned, one for each entry, without `text` */
} Page;

/* `entries` is a list of one or more, all of one file. */
gboolean desk_write(Page *page, const char *root, const Version *version, const json_t *entries,
                    GError **error);
void page_clear(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* A patch that adds a test that a script does what it did in `take`, on a point where `rival`
 * differs. Both have accounts, and `rival` may be NULL. Nothing is run. */
Patch *desk_pin(const Case *sought, const char *root, const Routine *routine, const Script *script,
                const Take *take, const Take *rival, GError **error);
