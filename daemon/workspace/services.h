/* What all workspaces share. It outlives them. */
#pragma once

#include "store/cache.h"
#include "store/decisions.h"
#include "workspace/loop.h"
#include "workspace/watcher.h"

typedef struct {
    struct event_base *base;
    Loop *loop;
    Cache *cache;
    Decisions *decisions;
    Watcher *watcher;
    char *data_dir, *cache_dir;
} Services;
