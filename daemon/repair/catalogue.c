#include "repair/catalogue.h"

#include "exec/runner.h"
#include "syntax/language.h"

struct Catalogue {
    json_t *answer; /* holds the strings */
    GHashTable *types;
    GPtrArray *shapes; /* of arrays of Member; the last is empty */
};

static gboolean flag(const json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

static const Type *type_at(const Catalogue *catalogue, const json_t *object, const char *member)
{
    return catalogue_type(catalogue, json_string_value(json_object_get(object, member)));
}

static void read_types(Catalogue *catalogue, json_t *described)
{
    const char *name;
    json_t *about;

    json_object_foreach (described, name, about) {
        Type type = {
            .name = name,
            .written = runner_text(about, "written"),
            .kinds = runner_number(about, "kinds"),
            .width = runner_number(about, "width"),
            .fractional = flag(about, "fractional"),
            .primitive = flag(about, "primitive"),
            .library = flag(about, "library"),
            .universal = flag(about, "universal"),
            .supertypes = json_object_get(about, "is"),
        };

        g_hash_table_insert(catalogue->types, (gpointer)name, g_memdup2(&type, sizeof type));
    }
    json_object_foreach (described, name, about)
        ((Type *)catalogue_type(catalogue, name))->element = type_at(catalogue, about, "element");
}

static void member_free(gpointer data)
{
    g_clear_pointer(&((Member *)data)->takes, g_ptr_array_unref);
    g_free(data);
}

static GPtrArray *read_members(const Catalogue *catalogue, const json_t *described)
{
    GPtrArray *members = g_ptr_array_new_with_free_func(member_free);
    gsize i;
    gsize j;
    json_t *about;
    json_t *name;

    json_array_foreach (described, i, about) {
        const json_t *takes = json_object_get(about, "takes");
        Member member = {
            .name = runner_text(about, "name"),
            .type = type_at(catalogue, about, "type"),
            .shared = flag(about, "shared"),
            .constant = flag(about, "constant"),
            .variadic = flag(about, "variadic"),
        };

        if (member.type == NULL)
            continue;
        member.takes = takes != NULL ? g_ptr_array_new() : NULL;
        json_array_foreach (takes, j, name)
            g_ptr_array_add(member.takes,
                            (gpointer)catalogue_type(catalogue, json_string_value(name)));
        g_ptr_array_add(members, g_memdup2(&member, sizeof member));
    }
    return members;
}

Catalogue *catalogue_new(json_t *answer)
{
    const json_t *shapes = json_object_get(answer, "members");

    if (json_object_get(answer, "types") == NULL)
        return NULL;

    Catalogue *catalogue = g_atomic_rc_box_new(Catalogue);

    *catalogue = (Catalogue){json_incref(answer),
                             g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    read_types(catalogue, json_object_get(answer, "types"));
    for (gsize i = 0; i <= json_array_size(shapes); i++)
        g_ptr_array_add(catalogue->shapes, read_members(catalogue, json_array_get(shapes, i)));
    return catalogue;
}

Catalogue *catalogue_ref(Catalogue *catalogue)
{
    return g_atomic_rc_box_acquire(catalogue);
}

static void catalogue_clear(gpointer data)
{
    Catalogue *catalogue = data;

    g_ptr_array_unref(catalogue->shapes);
    g_hash_table_unref(catalogue->types);
    json_decref(catalogue->answer);
}

void catalogue_unref(Catalogue *catalogue)
{
    g_atomic_rc_box_release_full(catalogue, catalogue_clear);
}

const Type *catalogue_type(const Catalogue *catalogue, const char *name)
{
    return name != NULL ? g_hash_table_lookup(catalogue->types, name) : NULL;
}

const GPtrArray *catalogue_members(const Catalogue *catalogue, const json_t *number)
{
    gsize last = catalogue->shapes->len - 1;

    return catalogue->shapes
        ->pdata[json_is_integer(number) ? MIN((gsize)json_integer_value(number), last) : last];
}

gboolean type_takes(const Type *wanted, const Type *given)
{
    gsize i;
    json_t *name;

    if (wanted == NULL || given == NULL || wanted == given)
        return TRUE;
    if (given->kinds == KIND_NOTHING)
        return !wanted->primitive;
    json_array_foreach (given->supertypes, i, name)
        if (g_strcmp0(json_string_value(name), wanted->name) == 0)
            return TRUE;
    return FALSE;
}

gboolean types_are_related(const Type *a, const Type *b)
{
    return type_takes(a, b) || type_takes(b, a);
}

gboolean member_takes(const Member *member, const Type *const *arguments, guint count)
{
    guint fixed = member->takes != NULL ? member->takes->len - (member->variadic != 0) : 0;

    if (member->takes == NULL || count < fixed || (count > fixed && !member->variadic))
        return FALSE;
    for (guint i = 0; i < fixed; i++)
        if (!type_takes(member->takes->pdata[i], arguments[i]))
            return FALSE;
    return TRUE;
}
