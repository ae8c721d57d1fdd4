#include "explore/routine.h"

#include <string.h>

#include "syntax/scripting.h"

enum { MOST_HOPS = 4 }; /* from one top-level variable to the next */

const Node *routine_at(const Source *source, const Node *node)
{
    const Node *found = NULL;

    for (; node != NULL; node = node_parent(node)) {
        if (!node_is(node, IS(FUNCTION)))
            continue;
        found = node;
        if (source_function_name(source, node).size > 0)
            break;
    }
    return found;
}

const Node *routine_class(const Node *routine)
{
    const Node *outer = node_ancestor(routine, IS(CLASS) | IS(FUNCTION));

    return node_is(outer, IS(CLASS)) ? outer : NULL;
}

const Node *class_body(const Node *class)
{
    const Node *body = node_child(class, SLOT_BODY);

    return body != NULL ? body : class;
}

static Text class_name(const Source *source, const Node *class)
{
    const Node *name = node_child(class, SLOT_NAME);

    return name != NULL ? source_text(source, name) : source_function_name(source, class);
}

/* As in `Stack.prototype.push = function`. */
static Text assigned_owner(const Source *source, const Node *routine)
{
    const Node *left =
        routine->slot == SLOT_RIGHT ? node_child(node_parent(routine), SLOT_LEFT) : NULL;
    const Node *root = node_is(left, IS(MEMBER)) ? node_chain_root(left) : NULL;

    return source_text(
        source, root != NULL && g_ascii_isupper(source->text.data[root->start]) ? root : NULL);
}

static void prepend_name(GString *name, Text part)
{
    if (part.size == 0)
        return;
    if (name->len > 0)
        g_string_prepend_c(name, '.');
    g_string_prepend_len(name, part.data, (gssize)part.size);
}

char *routine_name(const Source *source, const Node *routine)
{
    GString *name = g_string_new(NULL);

    for (const Node *node = routine; node != NULL; node = node_parent(node)) {
        if (node_is(node, IS(CLASS))) {
            prepend_name(name, class_name(source, node));
        } else if (node_is(node, IS(FUNCTION))) {
            prepend_name(name, source_function_name(source, node));
            prepend_name(name, assigned_owner(source, node));
        }
    }
    if (name->len == 0)
        g_string_assign(name, "(anonymous)");
    return g_string_free(name, FALSE);
}

Text routine_called(const Source *source, const Node *routine)
{
    Text name = source_function_name(source, routine);
    const Scripting *scripting = source->language->scripting;
    const char *constructor = scripting != NULL ? scripting->constructor : NULL;

    return constructor != NULL && text_is(name, constructor) && routine_class(routine) != NULL
               ? class_name(source, routine_class(routine))
               : name;
}

gboolean routine_constructs(const Source *source, const Node *routine, const Node *class)
{
    return node_is(routine, IS(FUNCTION)) && routine_class(routine) == class &&
           text_equal(routine_called(source, routine), class_name(source, class));
}

Hash routine_key(const Source *source, const Node *routine)
{
    g_autofree char *name = routine_name(source, routine);

    return hash_add_string(hash_add_string(0, source->path), name);
}

gboolean routines_have(const GArray *routines, const Node *node)
{
    for (guint i = 0; i < routines->len; i++)
        if (g_array_index(routines, Routine, i).node == node)
            return TRUE;
    return FALSE;
}

static void add_users(GArray *routines, const Unit *unit, Text name, guint hops)
{
    const Source *source = unit->source;

    if (name.size == 0 ||
        memmem(source->text.data, source->text.size, name.data, name.size) == NULL)
        return;
    EACH_UNDER (use, source->root) {
        if (!node_is(use, IS(NAME) | IS(FIELD)) || use->slot == SLOT_NAME ||
            node_has(use, NODE_OPAQUE) || !text_equal(source_text(source, use), name))
            continue;

        Routine user = {unit, routine_at(source, use)};
        const Node *declarator = node_ancestor(use, IS(DECLARATOR));

        if (user.node != NULL && !routines_have(routines, user.node))
            g_array_append_val(routines, user);
        else if (user.node == NULL && declarator != NULL && hops < MOST_HOPS)
            add_users(routines, unit, source_text(source, node_child(declarator, SLOT_NAME)),
                      hops + 1);
    }
}

void routines_add_users(GArray *routines, const Unit *unit, Text name)
{
    add_users(routines, unit, name, 0);
}
