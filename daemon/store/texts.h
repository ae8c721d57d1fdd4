/* The texts that a workspace's sources have had. Those that a save has replaced are kept only for a
 * while. `owner` stands for the workspace, and only a File's path and hash are read. */
#pragma once

#include "model/version.h"
#include "store/cache.h"

void texts_keep(Cache *cache, Hash owner, const File *file, GBytes *text);

/* Says that the file no longer has this text. */
void texts_retire(Cache *cache, Hash owner, const File *file);

/* NULL if it is no longer kept. */
GBytes *texts_find(Cache *cache, Hash owner, const File *file);
