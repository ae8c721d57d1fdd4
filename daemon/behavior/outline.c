#include "behavior/outline.h"

#include <string.h>

#include "amplify/reach.h"
#include "model/each.h"

/* Whether a node is left out of the print of what holds it. */
typedef gboolean (*Boundary)(const Source *source, const Node *node);

static gboolean is_routine(const Source *source, const Node *node)
{
    return node_is(node, IS(FUNCTION)) && routine_at(source, node) == node;
}

static gboolean is_part(const Source *source, const Node *node)
{
    return node_has(node, NODE_STATEMENT | NODE_PROBED) || is_routine(source, node) ||
           reach_guard(source, node, &(gboolean){FALSE}) != NULL;
}

/* Of the comment that a text starts with; 0 if it starts with none. */
static gsize comment_size(const Vocabulary *words, Text text)
{
    for (const char *const *marks = words->comments; *marks != NULL; marks += 2) {
        gsize open = strlen(marks[0]);

        if (text.size < open || memcmp(text.data, marks[0], open) != 0)
            continue;

        const char *close = memmem(text.data + open, text.size - open, marks[1], strlen(marks[1]));

        return close != NULL ? close - text.data + strlen(marks[1]) : text.size;
    }
    return 0;
}

/* Not a row of adjacent strings, which has no quotes of its own. */
static gboolean is_template(const Node *node)
{
    return node_is(node, IS(TEMPLATE)) && node->size > 1 && node[1].start > node->start;
}

/* What lies between nodes is keywords, operators, punctuation and comments. In a template it is
 * text, and after a value there it may be a format. */
static Hash print_gap(Hash print, const Source *source, const Node *node, guint start, guint end)
{
    if (is_template(node) || (end == node->end && is_template(node_parent(node))))
        return hash_add_data(print, source->text.data + start, end - start);
    for (guint at = start; at < end;) {
        char mark = source->text.data[at];
        gboolean is_token = at - node->token_start < node->token_size;
        gsize comment =
            is_token ? 0
                     : comment_size(source->language->vocabulary, source_slice(source, at, end));

        if (comment == 0 && !g_ascii_isspace(mark) && mark != ';' &&
            (mark != ',' || end != node->end))
            print = hash_add(print, (guchar)mark);
        at += MAX(comment, 1);
    }
    return print;
}

static Hash print_up_to(const Source *source, const Node *node, Boundary stops)
{
    Text text = source_text(source, node);
    Hash print = hash_add(node->role, node->slot);
    guint at = node->start;

    if (node->size == 1 && !node_has(node, NODE_STATEMENT) &&
        !node_is(node, IS(BLOCK) | IS(PARAMETERS) | IS(ARGUMENTS) | IS(OBJECT) | IS(ARRAY)))
        return node_is(node, IS(TYPE)) ? text_hash_tokens(text)
                                       : hash_add_data(print, text.data, text.size);
    EACH_CHILD (child, node) {
        print = print_gap(print, source, node, at, child->start);
        if (!stops(source, child))
            print = hash_add(print, print_up_to(source, child, stops));
        at = child->end;
    }
    return print_gap(print, source, node, at, node->end);
}

Hash outline_print(const Source *source, const Node *node)
{
    return node != NULL ? print_up_to(source, node, is_routine) : 0;
}

static void add_parts(GArray *parts, const Source *source, const Node *node, guint depth)
{
    if (depth == 0 || is_part(source, node)) {
        Part part = {node, hash_add(print_up_to(source, node, is_part), depth++)};

        g_array_append_val(parts, part);
    }
    EACH_CHILD (child, node)
        if (!is_routine(source, child))
            add_parts(parts, source, child, depth);
}

GArray *outline_routine(const Source *source, const Node *routine)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));

    add_parts(parts, source, routine, 0);
    return parts;
}

void outline_probes(const Routine *routine, const Node *part, GArray *probes)
{
    const Unit *unit = routine->unit;
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    gboolean when;
    const Node *guard = reach_guard(unit->source, part, &when);
    const Node *body = node_child(routine->node, SLOT_BODY);

    if (body == NULL || node_has(part, NODE_OPAQUE))
        return;
    if (guard == NULL || !branch_exits(unit->source, guard, when, exits)) {
        guint32 probe = unit_probe(unit, node_holds(body, part) ? part : body);

        g_array_append_val(probes, probe);
        return;
    }
    EACH (const Branch, branch, exits) {
        guint32 probe = branch_probe(unit, branch);

        g_array_append_val(probes, probe);
    }
}

static void add_fixture(GArray *fixtures, const Source *source, const Node *node, const Node *name,
                        Hash print)
{
    g_array_append_val(fixtures, ((Fixture){node, source_text(source, name), print}));
}

static gboolean renames(const Source *source, const Node *node)
{
    const char *alias = source->language->vocabulary->alias;

    return alias != NULL && text_is(source_token(source, node), alias);
}

/* Each name that a pattern or an import binds stands alone, with where its value comes from. */
static void add_bindings(GArray *fixtures, const Source *source, const Node *binder)
{
    const Node *origin = node_child(binder, SLOT_VALUE);

    EACH_CHILD (child, binder)
        origin = node_is(binder, IS(IMPORT)) && node_is(child, IS(STRING)) ? child : origin;
    EACH_UNDER (name, binder) {
        if (!node_has(name, NODE_BINDS) || (origin != NULL && node_holds(origin, name)))
            continue;

        const Node *own = node_count(node_parent(name), SLOT_NAME) > 1 && origin != NULL &&
                                  !renames(source, node_parent(name))
                              ? name
                              : node_parent(name);

        add_fixture(fixtures, source, binder, name,
                    hash_add(outline_print(source, own), outline_print(source, origin)));
    }
}

/* Where fields lie directly in a class, their order and modifiers count as part of its head. */
static gboolean is_beyond_head(const Source *source, const Node *node)
{
    return node->slot == SLOT_BODY || is_routine(source, node) ||
           (node->slot == SLOT_VALUE && node_is(node_parent(node), IS(DECLARATOR)));
}

/* Whether a statement only gives a function or a class its name or its place. */
static const Node *definition_in(const Node *node)
{
    static const Slot values[] = {SLOT_VALUE, SLOT_RIGHT};

    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        if (node_is(node_child(node, values[i]), IS(FUNCTION) | IS(CLASS)))
            return node_child(node, values[i]);
    return NULL;
}

static void add_fixtures(GArray *fixtures, const Source *source, const Node *node)
{
    const Node *left = node_child(node, node_is(node, IS(ASSIGN)) ? SLOT_LEFT : SLOT_KEY);
    const Node *name = node_is(left, IS(MEMBER)) ? node_child(left, SLOT_KEY)
                       : left != NULL            ? left
                                                 : node_child(node, SLOT_NAME);

    if (node_is(node, IS(FUNCTION)) || node_has(node, NODE_OPAQUE))
        return;
    if (node_is(node, IS(CLASS))) {
        add_fixture(fixtures, source, node, NULL, print_up_to(source, node, is_beyond_head));
        EACH_CHILD (member, class_body(node))
            if (member->slot != SLOT_NAME && member->slot != SLOT_PARAMETERS)
                add_fixtures(fixtures, source, member);
    } else if (definition_in(node) != NULL) {
        add_fixtures(fixtures, source, definition_in(node));
    } else if (node_is(node, IS(MODULE) | IS(DECLARATION) | IS(EXPORT) | IS(EFFECT))) {
        EACH_CHILD (child, node)
            add_fixtures(fixtures, source, child);
    } else if (node_is(node, IS(IMPORT)) ||
               (node_is(node, IS(DECLARATOR)) && !node_is(name, IS(NAME)))) {
        add_bindings(fixtures, source, node);
    } else {
        const Node *type =
            node_is(node, IS(DECLARATOR)) ? node_child(node_parent(node), SLOT_TYPE) : NULL;

        add_fixture(fixtures, source, node,
                    node_is(node, IS(DECLARATOR) | IS(ASSIGN) | IS(PAIR)) ? name : NULL,
                    outline_print(source, node) + outline_print(source, type));
    }
}

GArray *outline_fixtures(const Source *source)
{
    GArray *fixtures = g_array_new(FALSE, FALSE, sizeof(Fixture));

    add_fixtures(fixtures, source, source->root);
    return fixtures;
}
