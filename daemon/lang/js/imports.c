#include "lang/js/imports.h"

#include <string.h>

#include "lang/js/package.h"
#include "syntax/scope.h"

char *imports_quote(const Habits *habits, const char *code)
{
    GString *out = g_string_new(code);
    Text rest = text_of(code);

    for (Text token; habits->double_quotes && text_next_token(&rest, &token);)
        if (token.size >= 2 && token.data[0] == '\'' && memchr(token.data, '"', token.size) == NULL)
            out->str[token.data - code] = out->str[token.data + token.size - 1 - code] = '"';
    return g_string_free(out, FALSE);
}

static char *without_extension(const char *path)
{
    g_autoptr(GRegex) ending =
        g_regex_new("(/index)?\\.[cm]?[jt]sx?$|/index$", G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(ending, path, -1, 0, "", 0, NULL);
}

/* Both are written from the root, with a slash before them. */
static gboolean is_same_module(const char *root, const char *named, const char *module)
{
    g_autoptr(Package) package = package_load(root, named + 1, NULL);
    const char *main = package != NULL ? package_string(package, "main") : NULL;
    g_autofree char *entry = g_canonicalize_filename(main != NULL ? main : ".", named);
    g_autofree char *first = without_extension(g_str_equal(entry, "/") ? "" : entry);
    g_autofree char *second = without_extension(module);

    return g_str_equal(first, second);
}

static gboolean is_from(const Importer *importer, const Binding *binding, const char *module)
{
    g_autofree char *specifier = text_copy(binding->specifier);
    g_autofree char *folder = g_strconcat("/", importer->desk->path, "/..", NULL);
    g_autofree char *named = g_canonicalize_filename(specifier, folder);
    g_autofree char *whole = g_strconcat("/", module, NULL);

    return *specifier == '.' && is_same_module(importer->desk->root, named, whole);
}

static char *specifier_for(const Importer *importer, const char *module)
{
    const char *from = importer->desk->path;
    GString *out = g_string_new(NULL);
    gsize shared = 0;

    for (gsize i = 0; from[i] != '\0' && from[i] == module[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')) != NULL; slash++)
        g_string_append(out, "../");
    g_string_append_printf(out, "%s%s", out->len == 0 ? "./" : "", module + shared);

    const char *dot = strrchr(out->str, '.');

    if (!importer->habits->names_extensions && text_among(text_of(dot), ".js .jsx .ts .tsx"))
        g_string_truncate(out, dot - out->str);
    else if (g_str_has_suffix(dot, "ts"))
        out->str[out->len - 2] = 'j';
    g_string_replace(out, "\\", "\\\\", 0);
    g_string_replace(out, "'", "\\'", 0);
    return g_string_free(out, FALSE);
}

static gboolean is_declared(const Importer *importer, const char *name)
{
    const Source *source = importer->source;

    EACH_UNDER (node, source->root)
        if (node_is(node, IS(NAME)) && text_is(source_text(source, node), name) &&
            (node_ancestor(node, IS(IMPORT)) != NULL ||
             (node_has(node, NODE_BINDS) && node_holds(scope_of(node), importer->host))))
            return TRUE;
    return g_hash_table_contains(importer->added, name);
}

static char *free_name(Importer *importer, const char *wanted)
{
    char *name = g_strdup(wanted);

    for (guint i = 2; is_declared(importer, name); i++) {
        g_free(name);
        name = g_strdup_printf("%s%u", wanted, i);
    }
    g_hash_table_insert(importer->added, g_strdup(name), g_strdup(name));
    return name;
}

static char *list_item(const Importer *importer, const char *member, const char *local)
{
    if (g_str_equal(member, local))
        return g_strdup(local);
    return g_strconcat(member, importer->habits->is_module ? " as " : ": ", local, NULL);
}

static void add_line(Importer *importer, const char *local, const char *specifier,
                     const char *member)
{
    const Habits *habits = importer->habits;
    gboolean is_default = habits->is_module && g_str_equal(member, "default");
    g_autofree char *item = list_item(importer, member, local);
    g_autofree char *what = *member != '\0' && !is_default     ? g_strdup_printf("{ %s }", item)
                            : habits->is_module && !is_default ? g_strconcat("* as ", local, NULL)
                                                               : g_strdup(local);
    g_autofree char *line =
        habits->is_module   ? g_strdup_printf("import %s from '%s'", what, specifier)
        : !habits->uses_var ? g_strdup_printf("const %s = require('%s')", what, specifier)
                            : g_strdup_printf("var %s = require('%s')%s%s", local, specifier,
                                              *member != '\0' ? "." : "", member);
    g_autofree char *quoted = imports_quote(habits, line);
    const char *end = habits->semicolons ? ";" : "";
    const Source *source = importer->source;

    if (habits->last_import != NULL)
        insertions_add(importer->insertions, source_line_end(source, habits->last_import->end),
                       "\n%s%s", quoted, end);
    else
        insertions_add(importer->insertions, source->root->size > 1 ? source->root[1].start : 0,
                       "%s%s\n", quoted, end);
}

void imports_need(Importer *importer, const char *local, const char *package, const char *member)
{
    if (is_declared(importer, local))
        return;
    g_free(free_name(importer, local));
    add_line(importer, local, package,
             *member == '\0' && importer->habits->is_module ? "default" : member);
}

/* What an ES module imports by default from any other kind is that module's own value. */
static gboolean is_whole(const Binding *binding, gboolean exports)
{
    return binding->member.size == 0 || (!exports && text_is(binding->member, "default"));
}

static char *add_import(Importer *importer, const json_t *import, const Binding *listed)
{
    const char *module = sketch_text(import, "module");
    const char *name = sketch_text(import, "name");
    gboolean by_default =
        importer->habits->is_module && !json_is_true(json_object_get(import, "exports"));
    g_autofree char *local = free_name(importer, sketch_text(import, "local"));
    g_autofree char *specifier = specifier_for(importer, module);
    g_autofree char *item = list_item(importer, name, local);

    if (listed != NULL && *name != '\0')
        insertions_add(importer->insertions, listed->item->end, ", %s", item);
    else
        add_line(importer, local, specifier, *name == '\0' && by_default ? "default" : name);
    return g_steal_pointer(&local);
}

char *imports_provide(Importer *importer, const json_t *import)
{
    const char *name = sketch_text(import, "name");
    gboolean exports = json_is_true(json_object_get(import, "exports"));
    const Binding *listed = NULL;
    const Binding *whole = NULL;

    EACH_BINDING(binding, importer->habits)
    {
        if (!is_from(importer, binding, sketch_text(import, "module")))
            continue;
        if (*name != '\0' && text_is(binding->member, name))
            return text_copy(binding->local);
        whole = is_whole(binding, exports) ? binding : whole;
        listed = binding->item != NULL ? binding : listed;
    }
    if (whole == NULL)
        return add_import(importer, import, listed);
    return g_strdup_printf("%.*s%s%s", TEXT_ARGS(whole->local), *name != '\0' ? "." : "", name);
}
