#include "workspace/unwritten.h"

#include <string.h>

#include "model/each.h"

static gboolean mentions(const Source *source, Text name, guint unless)
{
    EACH_UNDER (node, source->root)
        if (node_is(node, IS(NAME) | IS(FIELD)) && !node_has(node, unless) &&
            text_equal(source_text(source, node), name))
            return TRUE;
    return FALSE;
}

static gboolean is_in_code(const char *name, const Codebase *codebase)
{
    g_autoptr(GPtrArray) units = codebase_units(codebase);

    EACH (const Unit, unit, units)
        if (unit->bases != NULL && mentions(unit->source, text_of(name), NODE_OPAQUE))
            return TRUE;
    return FALSE;
}

/* The test itself asked for a name that no code has. Anywhere else, that would be a slip. */
static gboolean asks_for_missing(const Test *test, const Codebase *codebase, GHashTable *missing)
{
    const Place *top = test->frames->len > 0 ? &g_array_index(test->frames, Place, 0) : NULL;

    if (!(test->flags & TEST_MISSING) || (top != NULL && !g_str_equal(top->file, test->file->path)))
        return FALSE;
    if (!g_hash_table_contains(missing, test->expected))
        g_hash_table_insert(missing, test->expected,
                            GINT_TO_POINTER(!is_in_code(test->expected, codebase)));
    return g_hash_table_lookup(missing, test->expected) != NULL;
}

static gboolean says_unfinished(Text text)
{
    g_autofree char *lower = g_ascii_strdown(text.data, (gssize)text.size);

    return strstr(lower, "implement") != NULL || strstr(lower, "todo") != NULL;
}

static gboolean is_stub(const Source *source, const Node *function)
{
    const Node *body = node_child(function, SLOT_BODY);
    const Node *first = node_child(body, SLOT_STATEMENT);

    if (!node_is(body, IS(BLOCK)))
        return FALSE;
    return first == NULL || (node_next(first) == NULL && node_is(first, IS(THROW) | IS(RETURN)) &&
                             first->size <= 6 && says_unfinished(source_text(source, body)));
}

static gboolean calls_stub(const Test *test, const Codebase *codebase)
{
    const Unit *own = codebase_find(codebase, test->file->path);
    guint32 probe;

    for (HitCursor at = hits_walk(test->hits); own != NULL && hits_next(&at, &probe);) {
        const Spot *spot = codebase_spot(codebase, probe);

        if (spot->unit == NULL || spot->region == 0 || spot->block != 0)
            continue;

        const Source *source = spot->unit->source;
        const Node *function = g_array_index(source->regions, Region, spot->region).node;

        /* An empty function is often meant to be, unless it is all that the test reached. */
        if (is_stub(source, function) &&
            (node_child(function, SLOT_BODY)->size > 1 || hits_count(test->hits) <= 2) &&
            mentions(own->source, source_function_name(source, function), NODE_BINDS))
            return TRUE;
    }
    return FALSE;
}

void unwritten_mark(const GPtrArray *files, const Codebase *codebase)
{
    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);

    EACH (const TestFile, file, files)
        EACH (Test, test, file->tests) {
            if (test->status != STATUS_FAILED)
                continue;
            test->flags &= ~TEST_UNWRITTEN;
            if (asks_for_missing(test, codebase, missing) || calls_stub(test, codebase))
                test->flags |= TEST_UNWRITTEN;
        }
}
