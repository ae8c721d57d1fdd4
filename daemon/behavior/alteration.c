#include "behavior/alteration.h"

#include <string.h>

#include "behavior/outline.h"
#include "explore/callers.h"
#include "model/diff.h"
#include "model/each.h"

enum { MOST_READERS = 8 }; /* of one fixture */

#define TOP_LEVEL "(top level)"

/* A routine, and what pairs it with its other version. */
typedef struct Entry {
    Routine routine;
    Hash keys[3]; /* the most telling first */
    Routine partner;
    struct Entry *next; /* without a partner, and with the same key */
} Entry;

typedef struct {
    const Grounds *grounds;
    Edition *const *editions;
    GPtrArray *alterations;
    GHashTable *partners; /* from the node of each routine in an edited file to its Entry */
} Finder;

static void piece_clear(gpointer data)
{
    g_array_unref(((Piece *)data)->probes);
}

static void alteration_free(gpointer data)
{
    Alteration *alteration = data;

    g_free(alteration->name);
    g_array_unref(alteration->pieces);
    g_clear_pointer(&alteration->witness, witness_unref);
    g_free(alteration->reason);
    g_free(alteration);
}

const Routine *alteration_routine(const Alteration *alteration)
{
    return &alteration->sides[alteration->sides[SIDE_AFTER].unit != NULL];
}

static Hash print_of(const Routine *routine)
{
    return routine->unit != NULL ? outline_print(routine->unit->source, routine->node) : 0;
}

static Alteration *add_alteration(Finder *finder, const Routine sides[SIDES])
{
    Alteration *alteration = g_new0(Alteration, 1);

    memcpy(alteration->sides, sides, sizeof alteration->sides);

    const Routine *routine = alteration_routine(alteration);
    const Source *source = routine->unit->source;

    alteration->name =
        routine->node != NULL ? routine_name(source, routine->node) : g_strdup(TOP_LEVEL);
    alteration->id = hash_add_string(hash_add_string(0, source->path), alteration->name);
    for (Side side = 0; side < SIDES; side++)
        alteration->id = hash_add(alteration->id, print_of(&sides[side]));
    alteration->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_array_set_clear_func(alteration->pieces, piece_clear);
    alteration->shared_arguments = ANY_ARGUMENTS;
    g_ptr_array_add(finder->alterations, alteration);
    return alteration;
}

static Alteration *alter(Finder *finder, const Routine sides[SIDES])
{
    EACH (Alteration, known, finder->alterations)
        if (memcmp(known->sides, sides, sizeof known->sides) == 0)
            return known;
    return add_alteration(finder, sides);
}

/* Statements that run together are one piece. */
static void add_piece(Alteration *alteration, Side side, const Node *part)
{
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(guint32));

    outline_probes(&alteration->sides[side], part, probes);
    if (side == SIDE_AFTER && alteration->first == NULL)
        alteration->first = part;
    for (guint i = 0; i < alteration->pieces->len; i++) {
        const Piece *known = &g_array_index(alteration->pieces, Piece, i);

        if (known->side == side && known->probes->len == probes->len &&
            memcmp(known->probes->data, probes->data, probes->len * sizeof(guint32)) == 0)
            return;
    }
    if (probes->len > 0)
        g_array_append_val(alteration->pieces, ((Piece){side, g_steal_pointer(&probes), FALSE}));
}

static void add_edited_pieces(Alteration *alteration)
{
    GArray *parts[SIDES];
    Hash *prints[SIDES];

    for (Side side = 0; side < SIDES; side++) {
        const Routine *routine = &alteration->sides[side];

        parts[side] = routine->unit != NULL ? outline_routine(routine->unit->source, routine->node)
                                            : g_array_new(FALSE, FALSE, sizeof(Part));
        prints[side] = g_new(Hash, parts[side]->len + 1);
        for (guint i = 0; i < parts[side]->len; i++)
            prints[side][i] = g_array_index(parts[side], Part, i).print;
    }

    g_autoptr(GArray) hunks = diff_sequences(prints[0], parts[0]->len, prints[1], parts[1]->len);

    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);

        for (guint j = hunk->old_start; j < hunk->old_end; j++)
            add_piece(alteration, SIDE_BEFORE, g_array_index(parts[SIDE_BEFORE], Part, j).node);
        for (guint j = hunk->new_start; j < hunk->new_end; j++)
            add_piece(alteration, SIDE_AFTER, g_array_index(parts[SIDE_AFTER], Part, j).node);
    }
    for (Side side = 0; side < SIDES; side++) {
        g_array_unref(parts[side]);
        g_free(prints[side]);
    }
}

/* The first name in each parameter. */
static GArray *parameter_names(const Routine *routine)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(Hash));
    const Node *parameters = node_child(routine->node, SLOT_PARAMETERS);

    for (const Node *at = parameters != NULL ? parameters + (parameters->size > 1) : NULL;
         at != NULL && node_holds(parameters, at) && !node_is(at, IS(PARAMETERS)); at += at->size) {
        const Node *name = at;

        while (!node_is(name, IS(NAME)) && node_holds(at, name + 1))
            name++;

        Hash hash = text_hash_tokens(source_text(routine->unit->source, name));

        g_array_append_val(names, hash);
    }
    return names;
}

/* Parameters may be renamed or added at the end. One that has moved changes what a call means. */
static int shared_arguments(const Routine sides[SIDES])
{
    g_autoptr(GArray) old = parameter_names(&sides[SIDE_BEFORE]);
    g_autoptr(GArray) new = parameter_names(&sides[SIDE_AFTER]);
    gboolean renamed = FALSE;

    for (guint i = 0; i < old->len; i++) {
        for (guint j = 0; j < new->len; j++) {
            gboolean equal = g_array_index(old, Hash, i) == g_array_index(new, Hash, j);

            if (equal && i != j)
                return -1;
            renamed |= !equal && i == j;
        }
    }
    if (old->len == new->len)
        return ANY_ARGUMENTS;
    return renamed ? -1 : (int)MIN(old->len, new->len);
}

static GPtrArray *list_routines(Finder *finder, const Unit *unit)
{
    GPtrArray *entries = g_ptr_array_new();

    if (unit == NULL || unit->bases == NULL)
        return entries;
    EACH_UNDER (node, unit->source->root) {
        if (!node_is(node, IS(FUNCTION)) || routine_at(unit->source, node) != node)
            continue;

        Entry *entry = g_new(Entry, 1);
        Hash key = routine_key(unit->source, node);
        const Node *parameters = node_child(node, SLOT_PARAMETERS);

        *entry = (Entry){.routine = {unit, node},
                         .keys = {hash_add(key, outline_print(unit->source, node)),
                                  hash_add(key, outline_print(unit->source, parameters)), key}};
        g_ptr_array_add(entries, entry);
        g_hash_table_insert(finder->partners, (gpointer)node, entry);
    }
    return entries;
}

static void pair_up(const GPtrArray *old, const GPtrArray *new, guint key)
{
    g_autoptr(GHashTable) waiting = g_hash_table_new(NULL, NULL);

    for (guint i = old->len; i-- > 0;) {
        Entry *earlier = old->pdata[i];

        if (earlier->partner.unit == NULL) {
            earlier->next = g_hash_table_lookup(waiting, HASH_KEY(earlier->keys[key]));
            g_hash_table_insert(waiting, HASH_KEY(earlier->keys[key]), earlier);
        }
    }
    EACH (Entry, later, new) {
        Entry *earlier = g_hash_table_lookup(waiting, HASH_KEY(later->keys[key]));

        if (earlier != NULL && later->partner.unit == NULL) {
            earlier->partner = later->routine;
            later->partner = earlier->routine;
            g_hash_table_insert(waiting, HASH_KEY(later->keys[key]), earlier->next);
        }
    }
}

static void compare_routines(Finder *finder, const Unit *const units[SIDES])
{
    g_autoptr(GPtrArray) old = list_routines(finder, units[SIDE_BEFORE]);
    g_autoptr(GPtrArray) new = list_routines(finder, units[SIDE_AFTER]);

    for (guint key = 0; key < G_N_ELEMENTS(((Entry *)NULL)->keys); key++)
        pair_up(old, new, key);
    EACH (const Entry, entry, new) {
        if (print_of(&entry->partner) == print_of(&entry->routine))
            continue;

        Alteration *alteration =
            add_alteration(finder, (Routine[]){entry->partner, entry->routine});

        add_edited_pieces(alteration);
        if (entry->partner.unit != NULL)
            alteration->shared_arguments = shared_arguments(alteration->sides);
    }
    EACH (const Entry, entry, old)
        if (entry->partner.unit == NULL)
            add_edited_pieces(add_alteration(finder, (Routine[]){entry->routine, {0}}));
}

static void add_reader(Finder *finder, Side side, const Routine *reader, const Fixture *fixture)
{
    const Source *source = reader->unit->source;
    const Entry *entry = g_hash_table_lookup(finder->partners, reader->node);
    Routine sides[SIDES];
    g_autoptr(GArray) parts = outline_routine(source, reader->node);
    guint part = 0;

    sides[side] = *reader;
    sides[!side] = entry != NULL ? entry->partner : *reader;

    Alteration *alteration = alter(finder, sides);
    guint pieces = alteration->pieces->len;

    alteration->id = hash_add(alteration->id, fixture->print);
    EACH_UNDER (use, reader->node) {
        while (part + 1 < parts->len && g_array_index(parts, Part, part + 1).node <= use)
            part++;
        if (!node_is(use, IS(NAME) | IS(FIELD)) ||
            !text_equal(source_text(source, use), fixture->name))
            continue;

        guint holder = part;

        while (!node_holds(g_array_index(parts, Part, holder).node, use))
            holder--;
        add_piece(alteration, side, g_array_index(parts, Part, holder).node);
    }
    if (pieces == 0 && alteration->pieces->len == 0)
        add_piece(alteration, side, reader->node);
}

/* A class's constructors, or for want of any, its methods. */
static void add_members(GArray *readers, const Unit *unit, const Node *class)
{
    gboolean found = FALSE;

    for (int any = FALSE; any <= TRUE && !found; any++) {
        EACH_UNDER (member, class) {
            if (!node_is(member, IS(FUNCTION)) || routine_class(member) != class ||
                !(any || routine_constructs(unit->source, member, class)))
                continue;
            found = TRUE;
            if (!routines_have(readers, member))
                g_array_append_val(readers, ((Routine){unit, member}));
        }
    }
}

static GArray *readers_of(const Finder *finder, Side side, const Unit *unit, const Fixture *fixture)
{
    GArray *readers = g_array_new(FALSE, FALSE, sizeof(Routine));
    const Node *class =
        node_is(fixture->node, IS(CLASS)) ? fixture->node : node_ancestor(fixture->node, IS(CLASS));
    Edition *edition = finder->editions[side];

    callers_add_users(finder->grounds, edition, readers, unit, fixture->name, MOST_READERS);
    if (class != NULL && (readers->len == 0 || class == fixture->node))
        add_members(readers, unit, class);
    /* A file of data is known by the names that others import it under. */
    if (readers->len == 0 && unit->source->regions->len == 1)
        callers_add_importers(finder->grounds, edition, readers, unit, MOST_READERS);
    return g_array_set_size(readers, MIN(readers->len, MOST_READERS));
}

static GHashTable *prints_of(const GArray *fixtures)
{
    GHashTable *prints = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < fixtures->len; i++)
        g_hash_table_add(prints, HASH_KEY(g_array_index(fixtures, Fixture, i).print));
    return prints;
}

/* An unused name changes nothing, and neither does a type. */
static gboolean acts_unread(const Fixture *fixture)
{
    return !node_is(fixture->node, IS(IMPORT) | IS(DECLARATOR) | IS(TYPE) | IS(CLASS) | IS(STRING));
}

/* Where functions came or went, the lists of exports follow. What calls something is no such list.
 */
static gboolean follows_routines(const Finder *finder, const Fixture *fixture)
{
    EACH_UNDER (node, fixture->node)
        if (node_is(node, IS(CALL)))
            return FALSE;
    EACH (const Alteration, alteration, finder->alterations) {
        const Routine *routine = alteration_routine(alteration);

        if (routine->node != NULL &&
            !(alteration->sides[SIDE_BEFORE].unit && alteration->sides[SIDE_AFTER].unit))
            return TRUE;
    }
    return FALSE;
}

static gboolean declares(const Source *source, Text name)
{
    EACH_UNDER (node, source->root)
        if (node->region == 0 && node_has(node, NODE_BINDS) &&
            text_equal(source_text(source, node), name))
            return TRUE;
    return FALSE;
}

/* A statement such as a list of exports has no readers of its own. Those that stand in for them
 * are the readers of each of the file's names that it has gained or lost. */
static void add_indirect_readers(Finder *finder, Side side, const Unit *const units[SIDES],
                                 const Fixture *fixture)
{
    enum { LARGEST = 300 };
    const Source *source = units[side]->source;

    for (guint i = 0; i < MIN(fixture->node->size, LARGEST); i++) {
        const Node *name = fixture->node + i;
        Fixture named = {
            .node = fixture->node, .name = source_text(source, name), .print = fixture->print};

        if (!node_is(name, IS(NAME)) || name->region != 0 || !declares(source, named.name) ||
            source_count_mentions(source, named.name) ==
                source_count_mentions(units[!side]->source, named.name))
            continue;

        g_autoptr(GArray) readers = readers_of(finder, side, units[side], &named);

        for (guint j = 0; j < readers->len; j++)
            add_reader(finder, side, &g_array_index(readers, Routine, j), &named);
    }
}

static void compare_fixtures(Finder *finder, const Unit *const units[SIDES])
{
    g_autoptr(GArray) old = outline_fixtures(units[SIDE_BEFORE]->source);
    g_autoptr(GArray) new = outline_fixtures(units[SIDE_AFTER]->source);
    const GArray *all[SIDES] = {old, new};

    for (Side side = 0; side < SIDES; side++) {
        g_autoptr(GHashTable) others = prints_of(all[!side]);

        for (guint i = 0; i < all[side]->len; i++) {
            const Fixture *fixture = &g_array_index(all[side], Fixture, i);
            g_autoptr(GArray) readers = g_hash_table_contains(others, HASH_KEY(fixture->print))
                                            ? NULL
                                            : readers_of(finder, side, units[side], fixture);

            for (guint j = 0; readers != NULL && j < readers->len; j++)
                add_reader(finder, side, &g_array_index(readers, Routine, j), fixture);
            if (readers != NULL && readers->len == 0 && acts_unread(fixture) &&
                !follows_routines(finder, fixture)) {
                Alteration *top = alter(finder, (Routine[]){{units[0], NULL}, {units[1], NULL}});

                top->id = hash_add(top->id, fixture->print);
                add_indirect_readers(finder, side, units, fixture);
            }
        }
    }
}

static int by_place(const void *a, const void *b)
{
    const Routine *left = alteration_routine(*(Alteration *const *)a);
    const Routine *right = alteration_routine(*(Alteration *const *)b);
    int order = strcmp(left->unit->source->path, right->unit->source->path);
    guint starts[] = {left->node ? left->node->start : 0, right->node ? right->node->start : 0};

    return order != 0 ? order : (starts[0] > starts[1]) - (starts[0] < starts[1]);
}

GPtrArray *alterations_find(const Grounds *grounds, Edition *const editions[SIDES],
                            const GPtrArray *paths)
{
    g_autoptr(GHashTable) partners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Finder finder = {grounds, editions, g_ptr_array_new_with_free_func(alteration_free), partners};

    /* A fixture's readers may be in any file, so all routines are paired first. */
    for (int fixtures = FALSE; fixtures <= TRUE; fixtures++) {
        EACH (const char, path, paths) {
            const Unit *units[] = {edition_find(editions[0], path),
                                   edition_find(editions[1], path)};

            if (!fixtures)
                compare_routines(&finder, units);
            else if (units[SIDE_BEFORE] != NULL && units[SIDE_AFTER] != NULL)
                compare_fixtures(&finder, units);
        }
    }
    g_ptr_array_sort(finder.alterations, by_place);
    return finder.alterations;
}

static gboolean piece_reached(const Piece *piece, Take *const takes[SIDES])
{
    for (guint i = 0; i < piece->probes->len; i++)
        if (hits_has(takes[piece->side]->hits, g_array_index(piece->probes, guint32, i)))
            return TRUE;
    return FALSE;
}

gboolean alteration_reached(const Alteration *alteration, Take *const takes[SIDES])
{
    for (guint i = 0; i < alteration->pieces->len; i++)
        if (piece_reached(&g_array_index(alteration->pieces, Piece, i), takes))
            return TRUE;
    return FALSE;
}

gboolean alteration_cover(Alteration *alteration, Take *const takes[SIDES])
{
    guint before = alteration_covered(alteration);

    for (guint i = 0; i < alteration->pieces->len; i++) {
        Piece *piece = &g_array_index(alteration->pieces, Piece, i);

        piece->covered |= piece_reached(piece, takes);
    }
    return alteration_covered(alteration) > before;
}

guint alteration_covered(const Alteration *alteration)
{
    guint covered = 0;

    for (guint i = 0; i < alteration->pieces->len; i++)
        covered += g_array_index(alteration->pieces, Piece, i).covered;
    return covered;
}
