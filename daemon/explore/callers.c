#include "explore/callers.h"

#include <string.h>

#include "model/each.h"
#include "syntax/scripting.h"

enum { MOST_CALLERS = 24, MOST_MODULES = 12, MOST_TESTS = 3 };

static gboolean mentions(const Source *source, Text word)
{
    return word.size > 0 &&
           memmem(source->text.data, source->text.size, word.data, word.size) != NULL;
}

static gboolean is_tested(const Grounds *grounds, const Unit *unit)
{
    const Unit *current = codebase_find(grounds->codebase, unit->source->path);

    EACH (const TestFile, file, grounds->ledger->files)
        if (grounds_loads(file, current))
            return TRUE;
    return FALSE;
}

static char *stem_of(const Unit *unit)
{
    char *stem = g_path_get_basename(unit->source->path);

    stem[strcspn(stem, ".")] = '\0';
    return stem;
}

/* Whether one unit may use another, and is worth loading for that: where tests load the one, a
 * unit that they do not is more likely a program or an example, which runs as it loads. */
static gboolean may_use(const Grounds *grounds, const Unit *user, const Unit *used, Text name)
{
    g_autofree char *stem = stem_of(used);
    const Scripting *scripting = used->source->language->scripting;
    gboolean is_folder = scripting != NULL && g_strcmp0(stem, scripting->folder_module) == 0;

    if (user->source->language != used->source->language || !mentions(user->source, name))
        return FALSE;
    return (is_folder || mentions(user->source, text_of(stem))) &&
           (is_tested(grounds, user) || !is_tested(grounds, used));
}

void callers_add_users(const Grounds *grounds, Edition *edition, GArray *routines, const Unit *unit,
                       Text name, guint most)
{
    routines_add_users(routines, unit, name);
    EACH (const Unit, user, edition_units(edition))
        if (routines->len < most && user != unit && may_use(grounds, user, unit, name))
            routines_add_users(routines, user, name);
}

static void add_importing(GArray *routines, const Unit *user, const char *stem)
{
    const Source *source = user->source;

    EACH_UNDER (node, source->root) {
        Text text = source_text(source, node);
        const Node *binder = node_is(node, IS(STRING)) && node->region == 0 &&
                                     memmem(text.data, text.size, stem, strlen(stem)) != NULL
                                 ? node_ancestor(node, IS(IMPORT) | IS(DECLARATOR))
                                 : NULL;

        if (binder == NULL)
            continue;
        EACH_UNDER (name, binder)
            if (node_has(name, NODE_BINDS))
                routines_add_users(routines, user, source_text(source, name));
    }
}

void callers_add_importers(const Grounds *grounds, Edition *edition, GArray *routines,
                           const Unit *unit, guint most)
{
    g_autofree char *stem = stem_of(unit);

    EACH (const Unit, user, edition_units(edition))
        if (routines->len < most && may_use(grounds, user, unit, text_of(stem)))
            add_importing(routines, user, stem);
}

GArray *callers_gather(const Grounds *grounds, Edition *edition, const GArray *routines)
{
    GArray *all = g_array_copy((GArray *)routines);
    guint most = routines->len + MOST_CALLERS;

    for (guint i = 0; i < all->len && all->len < most; i++) {
        Routine callee = g_array_index(all, Routine, i);
        const Source *source = callee.unit->source;
        Routine outer = {callee.unit, routine_at(source, node_parent(callee.node))};
        Text name = routine_called(source, callee.node);

        if (outer.node != NULL && !routines_have(all, outer.node))
            g_array_append_val(all, outer);
        callers_add_users(grounds, edition, all, callee.unit, name, most);
    }
    return g_array_set_size(all, MIN(all->len, most));
}

static void add_module(json_t *modules, const Unit *unit)
{
    json_auto_t *path = runner_string(unit->source->path);

    for (gsize i = 0; i < json_array_size(modules); i++)
        if (json_equal(json_array_get(modules, i), path))
            return;
    if (json_array_size(modules) < MOST_MODULES)
        json_array_append(modules, path);
}

static Text head_of(const Source *source, const Node *class)
{
    const Node *body = class_body(class);
    const Node *name = node_child(class, SLOT_NAME);
    guint end = body != class ? body->start : (name != NULL ? name : class)->start;

    while (body == class && end < class->end && source->text.data[end] != '{')
        end++;
    return source_slice(source, class->start, end);
}

/* Whether a unit has a class of this name or, with `heir`, one whose head mentions it. */
static gboolean has_class(const Source *source, Text name, gboolean heir)
{
    EACH_UNDER (node, source->root) {
        if (!node_is(node, IS(CLASS)))
            continue;

        Text head = heir ? head_of(source, node) : source_text(source, node_child(node, SLOT_NAME));

        for (Text word; text_next_token(&head, &word);)
            if (text_equal(word, name))
                return TRUE;
    }
    return FALSE;
}

static void add_classes(json_t *modules, Edition *edition, Text name, gboolean heirs)
{
    EACH (const Unit, unit, edition_units(edition))
        if (mentions(unit->source, name) && has_class(unit->source, name, heirs))
            add_module(modules, unit);
}

json_t *callers_modules(Edition *edition, const GArray *routines)
{
    const Routine *first = &g_array_index(routines, Routine, 0);
    const Source *source = first->unit->source;
    Text parameters = source_text(source, node_child(first->node, SLOT_PARAMETERS));
    json_t *modules = json_array();

    add_module(modules, first->unit);
    for (Text word; text_next_token(&parameters, &word);)
        if (g_ascii_isupper(*word.data))
            add_classes(modules, edition, word, FALSE);
    for (guint i = 0; i < routines->len; i++)
        add_module(modules, g_array_index(routines, Routine, i).unit);
    add_classes(modules, edition,
                source_text(source, node_child(routine_class(first->node), SLOT_NAME)), TRUE);
    return modules;
}

json_t *callers_tests(const Grounds *grounds, const GArray *routines)
{
    const char *path = g_array_index(routines, Routine, 0).unit->source->path;
    json_t *tests = json_array();

    EACH (const TestFile, file, grounds->ledger->files)
        if (json_array_size(tests) < MOST_TESTS &&
            grounds_loads(file, codebase_find(grounds->codebase, path)))
            json_array_append_new(tests, runner_string(file->path));
    return tests;
}
