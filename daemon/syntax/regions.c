#include "syntax/regions.h"

/* The region and block that the walk is in. */
typedef struct {
    guint region, block;
    guint *blocks; /* how many the region has so far */
    guint *regions;
} Cursor;

static gboolean is_region_body(const Node *node)
{
    return node->slot == SLOT_BODY && node_is(node_parent(node), IS(FUNCTION)) &&
           !node_has(node, NODE_OPAQUE);
}

static void start_block(Node *node, Cursor *cursor)
{
    /* Nothing may precede an `elif`, so its probe goes around its condition. */
    node[node_is(node, IS(IF)) && node_has(node, NODE_ATTACHED)].flags |= NODE_PROBED;
    cursor->block = (*cursor->blocks)++;
}

static void number(Node *node, Cursor cursor);

/* A list's first block has the probe of its first statement that something may precede. */
static void number_list(Node *list, Cursor cursor)
{
    gboolean unprobed = TRUE;

    cursor.block = (*cursor.blocks)++;
    if (!node_is(list, IS(CASE)))
        list->block = cursor.block;
    for (Node *child = list + 1; node_holds(list, child); child += child->size) {
        if (child->slot != SLOT_STATEMENT) {
            number(child, (Cursor){cursor.region, list->block, cursor.blocks, cursor.regions});
            continue;
        }

        const Node *previous = node_previous(child);

        if (unprobed && !node_has(child, NODE_LEADS) &&
            !(node_has(child, NODE_PINNED) && node_has(child, NODE_FROZEN))) {
            child->flags |= NODE_PROBED;
            unprobed = FALSE;
        } else if (node_is(previous, IS_COMPOUND) || node_has(child, NODE_DETACHED)) {
            start_block(child, &cursor);
        }
        number(child, cursor);
    }
    /* With no such statement, the probe goes at the end of the list. */
    if (unprobed && !node_is(list, IS(CASE)))
        list->flags |= NODE_PROBED;
}

static void number(Node *node, Cursor cursor)
{
    gboolean opaque = node_has(node, NODE_OPAQUE);
    gboolean is_list = node_is(node, IS(MODULE) | IS(BLOCK) | IS(CASE)) && !opaque;
    gboolean is_branch = node_has(node, NODE_STATEMENT) && node->slot != SLOT_STATEMENT && !opaque;
    guint blocks = 0;

    if (is_region_body(node))
        cursor = (Cursor){(*cursor.regions)++, 0, &blocks, cursor.regions};
    if (!is_list && (is_branch || is_region_body(node)))
        start_block(node, &cursor);
    node->region = cursor.region;
    node->block = cursor.block;

    /* A block among statements is reached with them, and already has their probe. */
    if (is_list && node->slot != SLOT_STATEMENT) {
        number_list(node, cursor);
        return;
    }
    for (Node *child = node + 1; node_holds(node, child); child += child->size) {
        if (is_list &&
            (node_is(node_previous(child), IS_COMPOUND) || node_has(child, NODE_DETACHED)))
            start_block(child, &cursor);
        number(child, cursor);
    }
}

void regions_number(Node *nodes)
{
    guint blocks = 0;
    guint regions = 1;

    number(nodes, (Cursor){0, 0, &blocks, &regions});
}

typedef struct {
    Hash place;    /* of the path, and of the ordinals that lead to the region */
    guint nested;  /* regions seen in it so far */
    guint covered; /* its text is hashed up to here */
    guint end;
} Progress;

static void hash_up_to(const Source *source, Region *region, Progress *progress, guint offset)
{
    Text text = source_slice(source, progress->covered, offset);

    region->key = hash_add_data(region->key, text.data, text.size);
}

GArray *regions_list(const Source *source)
{
    GArray *regions = g_array_new(FALSE, FALSE, sizeof(Region));
    g_autoptr(GArray) walk = g_array_new(FALSE, FALSE, sizeof(Progress));

    EACH_UNDER (node, source->root) {
        if (node->region == regions->len) {
            Progress progress = {hash_add_string(0, source->path), 0, node->start, node->end};
            const Node *function = node_parent(node);

            if (function != NULL) {
                Progress *outer = &g_array_index(walk, Progress, function->region);
                const Node *first = node_child(node, SLOT_STATEMENT);

                /* What runs before the first probe may throw, and so counts for the outer region
                 * too. */
                hash_up_to(source, &g_array_index(regions, Region, function->region), outer,
                           node_has(first, NODE_LEADS) ? first->end : node->start);
                outer->covered = node->end;
                progress.place = hash_add(outer->place, outer->nested++);
            }

            Region region = {function != NULL ? function : node, progress.place, 0};

            g_array_append_val(regions, region);
            g_array_append_val(walk, progress);
        }

        Region *region = &g_array_index(regions, Region, node->region);

        region->probes = MAX(region->probes, node->block + 1);
    }
    for (guint i = 0; i < regions->len; i++) {
        Progress *progress = &g_array_index(walk, Progress, i);

        hash_up_to(source, &g_array_index(regions, Region, i), progress, progress->end);
    }
    return regions;
}
