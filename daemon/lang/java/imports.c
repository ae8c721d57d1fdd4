#include "lang/java/imports.h"

#include <string.h>

#include "model/each.h"

#define FLAGS (G_REGEX_RAW | G_REGEX_MULTILINE)
#define STATIC "static "

/* The neutral tree leaves these lines out. */
#define PACKAGE_LINE "(?:^|\\*/)[ \\t]*package\\s+([^\\s;]+)\\s*;"
#define IMPORT_LINE "^[ \\t]*import\\s+(static\\s+)?([^\\s;]+)\\s*;"

typedef struct {
    char *name;   /* after STATIC, if it is that */
    guint offset; /* of its line */
} Line;

struct JavaImports {
    const Source *source;
    char *package;
    guint after_package;
    GPtrArray *lines;
    GPtrArray *added; /* of names */
};

static GMatchInfo *find(const Source *source, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, FLAGS, 0, NULL);
    GMatchInfo *match = NULL;

    g_regex_match_full(regex, source->text.size > 0 ? source->text.data : "",
                       (gssize)source->text.size, 0, 0, &match, NULL);
    return match;
}

char *java_package_of(const Source *source)
{
    g_autoptr(GMatchInfo) match = find(source, PACKAGE_LINE);

    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : g_strdup("");
}

guint java_count(const Source *source, const char *pattern)
{
    g_autoptr(GMatchInfo) match = source != NULL ? find(source, pattern) : NULL;
    guint count = 0;

    for (; match != NULL && g_match_info_matches(match); g_match_info_next(match, NULL))
        count++;
    return count;
}

static void line_free(gpointer data)
{
    g_free(((Line *)data)->name);
    g_free(data);
}

JavaImports *java_imports_new(const Source *source)
{
    JavaImports *imports = g_new(JavaImports, 1);
    g_autoptr(GMatchInfo) package = find(source, PACKAGE_LINE);
    g_autoptr(GMatchInfo) match = find(source, IMPORT_LINE);
    int offset = 0;

    *imports =
        (JavaImports){source, java_package_of(source), 0, g_ptr_array_new_with_free_func(line_free),
                      g_ptr_array_new_with_free_func(g_free)};
    if (g_match_info_matches(package) && g_match_info_fetch_pos(package, 0, NULL, &offset))
        imports->after_package = offset;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *modifier = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        Line *line = g_new(Line, 1);

        g_match_info_fetch_pos(match, 0, &offset, NULL);
        *line = (Line){g_strconcat(*modifier != '\0' ? STATIC : "", name, NULL), offset};
        g_ptr_array_add(imports->lines, line);
    }
    return imports;
}

void java_imports_free(JavaImports *imports)
{
    g_free(imports->package);
    g_ptr_array_unref(imports->lines);
    g_ptr_array_unref(imports->added);
    g_free(imports);
}

/* The import, old or new, whose name ends in a dot and this; or NULL. */
static const char *import_of(const JavaImports *imports, const char *ending)
{
    g_autofree char *dotted = g_strconcat(".", ending, NULL);

    EACH (const Line, line, imports->lines)
        if (g_str_has_suffix(line->name, dotted))
            return line->name;
    EACH (const char, name, imports->added)
        if (g_str_has_suffix(name, dotted))
            return name;
    return NULL;
}

static void add_unless_covered(JavaImports *imports, const char *owner, const char *name)
{
    g_autofree char *all = g_strconcat(owner, ".*", NULL);

    EACH (const Line, line, imports->lines)
        if (g_strcmp0(line->name, all) == 0)
            return;
    g_ptr_array_add(imports->added, g_strconcat(owner, ".", name, NULL));
}

static gboolean declares(const Source *source, const char *name)
{
    EACH_UNDER (node, source->root)
        if (node_is(node, IS(CLASS)) &&
            text_is(source_text(source, node_child(node, SLOT_NAME)), name))
            return TRUE;
    return FALSE;
}

char *java_imports_class(JavaImports *imports, const char *package, const char *name)
{
    g_autofree char *whole = g_strconcat(package, *package != '\0' ? "." : "", name, NULL);
    const char *known = import_of(imports, name);

    if (known != NULL ? !g_str_equal(known, whole) : declares(imports->source, name))
        return g_steal_pointer(&whole);
    if (known == NULL && !g_str_equal(package, imports->package) &&
        !g_str_equal(package, "java.lang"))
        add_unless_covered(imports, package, name);
    return g_strdup(name);
}

void java_imports_method(JavaImports *imports, const char *owner, const char *name)
{
    g_autofree char *marked = g_strconcat(STATIC, owner, NULL);

    if (import_of(imports, name) == NULL)
        add_unless_covered(imports, marked, name);
}

static gboolean is_static(const char *name)
{
    return g_str_has_prefix(name, STATIC);
}

/* Static ones first. */
static int by_name(const void *a, const void *b)
{
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;

    return is_static(first) != is_static(second) ? is_static(second) - is_static(first)
                                                 : strcmp(first, second);
}

/* Beside the import of its kind that it shares most with, which keeps it within a group. */
static const Line *neighbour_of(const JavaImports *imports, const char *name)
{
    const Line *best = NULL;
    gsize most = 0;

    EACH (const Line, line, imports->lines) {
        gsize shared = 0;

        while (name[shared] != '\0' && name[shared] == line->name[shared])
            shared++;
        if (is_static(line->name) == is_static(name) &&
            (best == NULL || shared > most || (shared == most && strcmp(line->name, name) < 0))) {
            best = line;
            most = shared;
        }
    }
    return best;
}

void java_imports_insert(const JavaImports *imports, GArray *insertions)
{
    const Source *source = imports->source;
    const Line *last = each_at(imports->lines, imports->lines->len - 1);
    const char *previous = NULL;

    g_ptr_array_sort(imports->added, by_name);
    EACH (const char, name, imports->added) {
        const Line *line = neighbour_of(imports, name);
        guint above = is_static(name) || last == NULL ? imports->after_package : last->offset;
        gboolean opens_group = previous == NULL || is_static(previous) != is_static(name);

        if (line != NULL && strcmp(name, line->name) < 0)
            insertions_add(insertions, line->offset, "import %s;\n", name);
        else if (line != NULL)
            insertions_add(insertions, source_line_end(source, line->offset), "\nimport %s;", name);
        else if (above == 0 && (is_static(name) || last == NULL))
            insertions_add(insertions, 0, "import %s;\n%s", name,
                           name == imports->added->pdata[imports->added->len - 1] ? "\n" : "");
        else
            insertions_add(insertions, source_line_end(source, above), "%s\nimport %s;",
                           opens_group ? "\n" : "", name);
        previous = name;
    }
}
