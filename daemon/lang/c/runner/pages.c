#include "lang/c/runner/pages.h"

#include <string.h>

#include "lang/c/hooks/marks.h"
#include "lang/c/runner/session.h"
#include "model/each.h"

/* One way to a page. Links may give it several. */
typedef struct {
    Page *page;
    char *beside; /* where its own includes are looked for first */
} Route;

static GHashTable *routes; /* by the path as it is spelt */
static GHashTable *by_path;
static GHashTable *by_step; /* of arrays of Page */

typedef struct {
    GPtrArray *folders; /* to look in */
    GPtrArray *pages;
    GHashTable *seen; /* of Routes and Pages */
} Search;

/* Adds the name between quotes or angle brackets, if one starts here. */
static void add_name(GStrvBuilder *names, const char *at)
{
    gsize size = *at == '"' || *at == '<' ? strcspn(at + 1, "\">\n") : 0;
    g_autofree char *name = size > 0 ? g_strndup(at + 1, size) : NULL;

    if (name != NULL && strchr(name, '.') != NULL)
        g_strv_builder_add(names, name);
}

/* A macro that stands for a file's name may be included too. */
static GStrv names_in(const char *text)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (const char *at = text; (at = strchr(at, '#')) != NULL;) {
        at += 1 + strspn(at + 1, " \t");
        if (g_str_has_prefix(at, "include") || g_str_has_prefix(at, "define") ||
            g_str_has_prefix(at, "embed"))
            add_name(names, at + strcspn(at, "\"<\n"));
    }
    return g_strv_builder_end(names);
}

static void read_page(Page *page)
{
    g_autofree char *text = NULL;
    gsize size = 0;

    page->exists = g_file_get_contents(page->path, &text, &size, NULL);

    const char *content = page->exists ? text : "";
    const char *last_line = memrchr(content, '\n', size);
    gboolean marked = last_line != NULL && g_str_has_prefix(last_line + 1, MARK_FILE);

    page->hash = hash_data(content, marked ? (gsize)(last_line - content) : size);
    page->file_probe = marked ? g_ascii_strtoll(last_line + 1 + strlen(MARK_FILE), NULL, 10) : -1;
    page->probed = marked && strstr(content, MARK_PROBE) != NULL;
    page->switched = marked && strstr(content, MARK_OPEN) != NULL;
    page->includes = names_in(content);
}

static Page *page_at(const char *spelt)
{
    g_autofree char *path = session_resolve(spelt);
    Page *page = g_hash_table_lookup(by_path, path);

    if (page == NULL) {
        page = g_new0(Page, 1);
        page->path = g_steal_pointer(&path);
        read_page(page);
        g_hash_table_insert(by_path, page->path, page);
    }
    return page;
}

static Route *route_to(const char *name, const char *folder)
{
    g_autofree char *spelt = g_canonicalize_filename(name, folder);
    Route *route = g_hash_table_lookup(routes, spelt);

    if (route == NULL) {
        g_autofree char *beside = g_path_get_dirname(spelt);

        route = g_new(Route, 1);
        *route = (Route){page_at(spelt), session_resolve(beside)};
        g_hash_table_insert(routes, g_steal_pointer(&spelt), route);
    }
    return route;
}

static void add_page(Search *search, Route *route);

/* Every file of that name counts, so that the order of the folders does not matter. */
static void add_included(Search *search, const char *name, const char *beside)
{
    add_page(search, route_to(name, beside));
    EACH (const char, folder, search->folders)
        add_page(search, route_to(name, folder));
}

static void add_page(Search *search, Route *route)
{
    Page *page = route->page;

    if (!page->exists || !g_hash_table_add(search->seen, route))
        return;
    if (g_hash_table_add(search->seen, page))
        g_ptr_array_add(search->pages, page);
    for (char **name = page->includes; *name != NULL; name++)
        add_included(search, *name, route->beside);
}

/* The value of one of these options at a word of a command line, or NULL. */
static const char *value_at(char **word, const char *const *options)
{
    for (; *options != NULL; options++)
        if (g_str_has_prefix(*word, *options))
            return (*word)[strlen(*options)] != '\0' ? *word + strlen(*options) : word[1];
    return NULL;
}

static void add_folders(Search *search, const Command *command)
{
    static const char *const options[] = {"-I", "-iquote", "-isystem", "-idirafter", NULL};

    for (char **word = command->argv; *word != NULL; word++) {
        const char *value = value_at(word, options);
        g_autofree char *folder = value ? g_canonicalize_filename(value, command->folder) : NULL;

        if (folder != NULL &&
            (g_str_has_prefix(folder, session.root) || !g_str_has_prefix(folder, "/usr/")))
            g_ptr_array_add(search->folders, g_steal_pointer(&folder));
    }
}

static void add_forced(Search *search, const Step *step)
{
    static const char *const options[] = {"-include", "-imacros", NULL};
    g_autoptr(GStrvBuilder) defined = g_strv_builder_new();
    g_autofree char *beside = g_path_get_dirname(step->source);

    for (char **word = step->command->argv; *word != NULL; word++) {
        if (value_at(word, options) != NULL)
            add_included(search, value_at(word, options), step->command->folder);
        else if (strchr(*word, '=') != NULL)
            add_name(defined, strchr(*word, '=') + 1);
    }

    g_auto(GStrv) names = g_strv_builder_end(defined);

    for (char **name = names; *name != NULL; name++)
        add_included(search, *name, beside);
}

const GPtrArray *pages_of(const Step *step)
{
    if (by_path == NULL) {
        routes = g_hash_table_new(g_str_hash, g_str_equal);
        by_path = g_hash_table_new(g_str_hash, g_str_equal);
        by_step = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    }
    if (g_hash_table_contains(by_step, step))
        return g_hash_table_lookup(by_step, step);

    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {folders, g_ptr_array_new(), seen};

    if (step->kind == STEP_COMPILE) {
        add_folders(&search, step->command);
        add_page(&search, route_to(step->source, "/"));
        add_forced(&search, step);
    }
    g_hash_table_insert(by_step, (gpointer)step, search.pages);
    return search.pages;
}

GPtrArray *pages_of_entry(const Entry *entry)
{
    g_autoptr(GPtrArray) steps = steps_for(entry->programs);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *pages = g_ptr_array_new();

    EACH (const Step, step, steps)
        EACH (Page, page, pages_of(step))
            if (g_hash_table_add(seen, page))
                g_ptr_array_add(pages, page);
    return pages;
}

void pages_refresh(const char *path)
{
    Page *page = by_path != NULL ? g_hash_table_lookup(by_path, path) : NULL;

    if (page == NULL)
        return;

    g_auto(GStrv) included = page->includes;
    gboolean existed = page->exists;

    read_page(page);
    if (existed != page->exists ||
        !g_strv_equal((const char *const *)included, (const char *const *)page->includes))
        g_hash_table_remove_all(by_step);
}
