/* What git knows of a folder, beyond the .gitignore files within it: the rules that come from above
 * it, from info/exclude and from the user's excludes file, and which files are tracked.
 *
 * A Repository is a snapshot, for a workspace's root or for a repository nested in it. Where there
 * is no repository or no git, it holds the user's rules alone. */
#pragma once

#include "model/cancel.h"
#include "workspace/watch/rules.h"

#define GIT_FOLDER ".git"

typedef struct Repository Repository;

/* Blocks. `depend` hears of each file, present or not, whose change would outdate the snapshot. A
 * folder that the repository around it ignores is taken to stand alone. */
typedef void (*RepositorySource)(const char *file, gpointer data);
Repository *repository_open(const char *folder, RepositorySource depend, gpointer data,
                            const Cancel *cancel);
void repository_free(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)

/* These take absolute paths beneath the folder. A folder is tracked if anything in it is. */
Ruling repository_match(const Repository *repository, const char *path, gboolean is_folder);
gboolean repository_tracks(const Repository *repository, const char *path, gboolean is_folder);

Hash repository_rules_digest(const Repository *repository);

/* Adds a copy of each absolute path that only one of two snapshots of a folder tracks. */
void repository_diff_tracked(const Repository *old, const Repository *new, GPtrArray *paths);

/* Whether git took the index's lock within the last few seconds and still holds it. */
gboolean repository_is_busy(const Repository *repository);
