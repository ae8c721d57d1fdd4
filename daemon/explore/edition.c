#include "explore/edition.h"

#include <string.h>

#include "lang/languages.h"
#include "model/each.h"
#include "syntax/expression.h"
#include "syntax/instrument.h"
#include "syntax/scripting.h"

enum { MOST_GAUGES = 256 };

struct Edition {
    const Codebase *codebase;
    GHashTable *own;    /* Units by path */
    GArray *spots;      /* of their probes, which follow the codebase's */
    GHashTable *wraps;  /* from each Unit that needs writing out to its table of Wraps */
    GPtrArray *removed; /* paths */
    GPtrArray *gauges;  /* the comparisons, by id */
    GPtrArray *units;
    Scene *scene;
};

static void unit_free(gpointer data)
{
    Unit *unit = data;

    source_unref(unit->source);
    g_free(unit->bases);
    g_free(unit);
}

Edition *edition_new(const Codebase *codebase)
{
    Edition *edition = g_new0(Edition, 1);

    edition->codebase = codebase;
    edition->gauges = g_ptr_array_new();
    edition->own = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, unit_free);
    edition->spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    edition->wraps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    edition->removed = g_ptr_array_new_with_free_func(g_free);
    return edition;
}

void edition_free(Edition *edition)
{
    g_clear_pointer(&edition->scene, scene_free);
    g_clear_pointer(&edition->units, g_ptr_array_unref);
    g_hash_table_unref(edition->wraps);
    g_ptr_array_unref(edition->removed);
    g_ptr_array_unref(edition->gauges);
    g_array_unref(edition->spots);
    g_hash_table_unref(edition->own);
    g_free(edition);
}

static void wrap_free(gpointer data)
{
    Wrap *wrap = data;

    g_string_free(wrap->open, TRUE);
    g_string_free(wrap->close, TRUE);
    g_free(wrap);
}

static GHashTable *wraps_of(Edition *edition, const Unit *unit)
{
    if (!g_hash_table_contains(edition->wraps, unit))
        g_hash_table_insert(edition->wraps, (gpointer)unit,
                            g_hash_table_new_full(NULL, NULL, NULL, wrap_free));
    return g_hash_table_lookup(edition->wraps, unit);
}

static Wrap *wrap(GHashTable *wraps, const Node *node)
{
    Wrap *added = g_new(Wrap, 1);

    *added = (Wrap){g_string_new(NULL), g_string_new(NULL)};
    g_hash_table_insert(wraps, (gpointer)node, added);
    return added;
}

static void wrap_value(GHashTable *wraps, const Node *node, const Scripting *scripting,
                       const char *template, const char *id)
{
    Wrap *added = wrap(wraps, node);

    FILL(added->open, template, id);
    g_string_append(added->close, scripting->tap_close);
}

void edition_put(Edition *edition, const char *path, GBytes *text)
{
    const Language *language = languages_for_path(path);
    const Unit *current = codebase_find(edition->codebase, path);

    if (text == NULL) {
        g_ptr_array_add(edition->removed, g_strdup(path));
        return;
    }
    if (language == NULL || (current != NULL && current->source->hash == hash_bytes(text)))
        return;

    Unit *unit = g_new0(Unit, 1);

    unit->source = source_new(language, path, text, NULL);
    unit->is_test = current != NULL && current->is_test;
    unit->bases = g_new(guint32, unit->source->regions->len);
    for (guint32 i = 0; i < unit->source->regions->len; i++) {
        unit->bases[i] = codebase_probe_limit(edition->codebase) + edition->spots->len;
        for (guint32 j = 0; j < g_array_index(unit->source->regions, Region, i).probes; j++)
            g_array_append_val(edition->spots, ((Spot){unit, i, j}));
    }
    g_hash_table_insert(edition->own, unit->source->path, unit);
    wraps_of(edition, unit);
}

static gboolean is_gauged(const Source *source, const Node *node)
{
    return node_is(node, IS(BINARY)) && !node_has(node, NODE_OPAQUE) && node->region != 0 &&
           (expression_is(source, node, OPERATOR_ORDER) ||
            expression_is(source, node, OPERATOR_EQUALITY)) &&
           !node_is(node_child(node, SLOT_LEFT), IS(NULL) | IS(BOOLEAN)) &&
           !node_is(node_child(node, SLOT_RIGHT), IS(NULL) | IS(BOOLEAN));
}

void edition_gauge(Edition *edition, const Unit *unit, const Node *node)
{
    const Scripting *scripting = unit->source->language->scripting;

    EACH_UNDER (comparison, node) {
        const Node *left = node_child(comparison, SLOT_LEFT);

        if (scripting == NULL || !is_gauged(unit->source, comparison) ||
            edition->gauges->len >= MOST_GAUGES ||
            g_hash_table_contains(wraps_of(edition, unit), left))
            continue;

        g_autofree char *id = g_strdup_printf("%u", edition->gauges->len);

        g_ptr_array_add(edition->gauges, (gpointer)comparison);
        wrap_value(wraps_of(edition, unit), left, scripting, scripting->left, id);
        wrap_value(wraps_of(edition, unit), node_child(comparison, SLOT_RIGHT), scripting,
                   scripting->right, id);
    }
}

int edition_gauge_of(const Edition *edition, const Node *comparison)
{
    guint id;

    return g_ptr_array_find(edition->gauges, comparison, &id) ? (int)id : -1;
}

/* The last statement at the start of a body that nothing may precede, or NULL. */
static const Node *last_pinned(const Node *body)
{
    const Node *last = NULL;

    for (const Node *statement = node_child(body, SLOT_STATEMENT);
         node_has(statement, NODE_PINNED) && node_has(statement, NODE_FROZEN);
         statement = node_next(statement))
        last = statement;
    return last;
}

/* The body becomes the block of a `try`. Its id is its first probe's. */
static void tap_function(GHashTable *wraps, const Unit *unit, const Node *function)
{
    const Language *language = unit->source->language;
    const Scripting *scripting = language->scripting;
    const Instrumentation *spelling = language->instrumentation;
    const Node *body = node_child(function, SLOT_BODY);
    g_autoptr(GString) arguments = g_string_new(NULL);
    const char *receivers[2];
    gboolean gives = TRUE;

    if (body == NULL || node_has(body, NODE_OPAQUE) ||
        !scripting->tap(unit->source, function, receivers, arguments, &gives))
        return;

    g_autofree char *id = g_strdup_printf("%u", unit->bases[body->region]);
    const Node *pinned = last_pinned(body);
    Wrap *whole = wrap(wraps, body);
    GString *head = pinned != NULL ? wrap(wraps, pinned)->close : whole->open;

    if (pinned == NULL)
        g_string_append(head, spelling->block_open);
    FILL(head, scripting->enter, id, receivers[0], arguments->str);
    if (pinned != NULL || !node_is(body, IS(BLOCK)))
        g_string_append(head, spelling->block_open);
    if (!node_is(body, IS(BLOCK))) {
        FILL(head, language->vocabulary->return_value, scripting->give);
        g_string_printf(whole->close, "%s%s", scripting->tap_close, spelling->block_close);
    }
    FILL(whole->close, scripting->leave, id, receivers[1]);
    g_string_append(whole->close, spelling->block_close);
    EACH_UNDER (node, body)
        if (gives && node_is(node, IS(RETURN)) && node->region == body->region &&
            node_child(node, SLOT_VALUE) != NULL && node_ancestor(node, IS(FUNCTION)) == function)
            wrap_value(wraps, node_child(node, SLOT_VALUE), scripting, scripting->give, id);
}

void edition_tap(Edition *edition)
{
    EACH (const Unit, unit, edition_units(edition))
        EACH_UNDER (node, unit->source->root)
            if (node_is(node, IS(FUNCTION)) && unit->source->language->scripting != NULL &&
                unit->source->language->scripting->tap != NULL)
                tap_function(wraps_of(edition, unit), unit, node);
}

const Scene *edition_scene(Edition *edition)
{
    GHashTableIter iter;
    const Unit *unit;
    GHashTable *wraps;

    if (edition->scene != NULL)
        return edition->scene;
    edition_units(edition);
    edition->scene = scene_over(codebase_probed_scene(edition->codebase));
    EACH (const char, path, edition->removed)
        scene_restore(edition->scene, path, NULL);
    g_hash_table_iter_init(&iter, edition->wraps);
    while (g_hash_table_iter_next(&iter, (gpointer *)&unit, (gpointer *)&wraps)) {
        g_autoptr(GBytes) text = instrument_wrapped(unit->source, unit->bases, wraps);

        scene_put(edition->scene, unit->source->path, text);
    }
    return edition->scene;
}

const Unit *edition_find(const Edition *edition, const char *path)
{
    const Unit *own = g_hash_table_lookup(edition->own, path);

    if (own != NULL || g_ptr_array_find_with_equal_func(edition->removed, path, g_str_equal, NULL))
        return own;
    return codebase_find(edition->codebase, path);
}

/* Among the files that a table has units for. */
static gboolean mentions_in(const Edition *edition, GHashTable *units, Text name)
{
    GHashTableIter iter;
    gpointer path;

    g_hash_table_iter_init(&iter, units);
    while (g_hash_table_iter_next(&iter, &path, NULL)) {
        const Unit *unit = edition_find(edition, path);

        if (unit != NULL && text_has_word(unit->source->text, name))
            return TRUE;
    }
    return FALSE;
}

gboolean edition_owns_name(const Edition *edition, const Edition *other, Text name)
{
    return (mentions_in(edition, edition->own, name) || mentions_in(edition, other->own, name)) &&
           !mentions_in(other, edition->own, name) && !mentions_in(other, other->own, name);
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(const Unit *const *)a)->source->path, (*(const Unit *const *)b)->source->path);
}

const GPtrArray *edition_units(Edition *edition)
{
    GHashTableIter iter;
    gpointer own;

    if (edition->units != NULL)
        return edition->units;

    g_autoptr(GPtrArray) current = codebase_units(edition->codebase);

    edition->units = g_ptr_array_new();
    EACH (Unit, unit, current)
        if (unit->bases != NULL && !unit->is_test &&
            edition_find(edition, unit->source->path) == unit)
            g_ptr_array_add(edition->units, unit);
    g_hash_table_iter_init(&iter, edition->own);
    while (g_hash_table_iter_next(&iter, NULL, &own))
        if (!((Unit *)own)->is_test)
            g_ptr_array_add(edition->units, own);
    g_ptr_array_sort(edition->units, by_path);
    return edition->units;
}

Routine edition_routine(const Edition *edition, guint32 probe)
{
    guint32 own = probe - codebase_probe_limit(edition->codebase);
    const Spot *spot = own < edition->spots->len ? &g_array_index(edition->spots, Spot, own)
                                                 : codebase_spot(edition->codebase, probe);

    if (spot->unit == NULL)
        return (Routine){0};

    const Source *source = spot->unit->source;

    return (Routine){spot->unit,
                     routine_at(source, g_array_index(source->regions, Region, spot->region).node)};
}

gboolean routine_reached(const Routine *routine, Hits *hits)
{
    const Node *body = node_child(routine->node, SLOT_BODY);

    return body != NULL && body->region != routine->node->region &&
           hits_has(hits, routine->unit->bases[body->region]);
}

gboolean routines_reached(const GArray *routines, Hits *hits)
{
    for (guint i = 0; i < routines->len; i++)
        if (routine_reached(&g_array_index(routines, Routine, i), hits))
            return TRUE;
    return FALSE;
}
