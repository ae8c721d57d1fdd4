#include "lang/js/package.h"

#include "lang/js/js.h"
#include "model/each.h"
#include "model/error.h"
#include "model/glob.h"

#include <string.h>

#define MANIFEST "package.json"
#define BOM "\xef\xbb\xbf"

char *package_read(const Package *package, const char *file)
{
    g_autofree char *path = g_build_filename(package->path, file, NULL);
    g_autoptr(GBytes) bytes = file_contents(path, TRUE);

    if (bytes == NULL)
        return NULL;

    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text = g_utf8_make_valid(size > 0 ? data : "", (gssize)size);

    return g_strdup(text + (g_str_has_prefix(text, BOM) ? strlen(BOM) : 0));
}

Package *package_new(const char *root, const char *folder)
{
    Package *package = g_new0(Package, 1);

    package->folder = g_strdup(folder);
    package->path = g_build_filename(root, folder, NULL);
    return package;
}

Package *package_load(const char *root, const char *folder, GError **error)
{
    g_autoptr(Package) package = package_new(root, folder);
    g_autofree char *text = package_read(package, MANIFEST);
    g_autofree char *name = g_build_filename(folder, MANIFEST, NULL);
    json_error_t problem;

    if (text == NULL)
        return NULL;
    package->manifest = json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &problem);
    if (package->manifest != NULL)
        return g_steal_pointer(&package);
    fail(error, DARN_ERROR_BROKEN, "%s:%d:%d: %s; correct the JSON and save", name, problem.line,
         problem.column, problem.text);
    return NULL;
}

void package_free(Package *package)
{
    g_free(package->folder);
    g_free(package->path);
    json_decref(package->manifest);
    g_free(package);
}

const char *package_string(const Package *package, const char *key)
{
    return json_string_value(json_object_get(package->manifest, key));
}

const char *package_script(const Package *package, const char *name)
{
    return json_string_value(json_object_get(json_object_get(package->manifest, "scripts"), name));
}

gboolean package_depends_on(const Package *package, const char *name)
{
    return json_object_get(json_object_get(package->manifest, "devDependencies"), name) != NULL ||
           json_object_get(json_object_get(package->manifest, "dependencies"), name) != NULL;
}

/* The list under `packages:`, whether it is written with dashes or in brackets. */
static void add_pnpm_patterns(GPtrArray *patterns, const char *yaml)
{
    g_autoptr(GRegex) section =
        g_regex_new("^[\"']?packages[\"']?\\s*:(.*(?:\\n(?:[ \\t\\r#-].*)?)*)", G_REGEX_MULTILINE,
                    G_REGEX_MATCH_NEWLINE_LF, NULL);
    g_autoptr(GRegex) item =
        g_regex_new("#.*|-\\s|(?|'([^']*)'|\"([^\"]*)\"|([^\\s,[\\]]+))", 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    g_autoptr(GMatchInfo) items = NULL;

    if (!g_regex_match(section, yaml, 0, &found))
        return;

    g_autofree char *list = g_match_info_fetch(found, 1);

    for (g_regex_match(item, list, 0, &items); g_match_info_matches(items);
         g_match_info_next(items, NULL))
        if (g_match_info_get_match_count(items) > 1)
            g_ptr_array_add(patterns, g_match_info_fetch(items, 1));
}

static GPtrArray *workspace_patterns(const Package *root)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *yaml = package_read(root, "pnpm-workspace.yaml");
    json_t *listed = json_object_get(root->manifest, "workspaces");
    json_t *pattern;
    gsize index;

    if (json_is_object(listed))
        listed = json_object_get(listed, "packages");
    json_array_foreach (listed, index, pattern)
        if (json_is_string(pattern))
            g_ptr_array_add(patterns, g_strdup(json_string_value(pattern)));
    if (yaml != NULL)
        add_pnpm_patterns(patterns, yaml);
    return patterns;
}

static gboolean includes(const GPtrArray *patterns, const char *folder)
{
    g_autofree char *manifest = g_build_filename(folder, MANIFEST, NULL);
    gboolean included = FALSE;

    EACH (char, pattern, patterns) {
        /* As the package managers do, so that a closing ** takes in the folder before it. */
        g_autofree char *glob = g_build_filename(pattern + (*pattern == '!'), MANIFEST, NULL);

        if (!glob_match(glob, manifest))
            continue;
        if (*pattern == '!')
            return FALSE;
        included = TRUE;
    }
    return included && !glob_match("**/node_modules/**", manifest);
}

static void collect_folder(const File *before G_GNUC_UNUSED, const File *file, gpointer folders)
{
    if (g_str_has_suffix(file->path, "/" MANIFEST))
        g_ptr_array_add(folders, g_path_get_dirname(file->path));
}

static int by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *package_members(const Package *root, const Version *version, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)package_free);
    g_autoptr(GPtrArray) patterns = workspace_patterns(root);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);

    if (patterns->len > 0)
        version_diff(NULL, version, collect_folder, folders);
    g_ptr_array_sort(folders, by_text);
    EACH (char, folder, folders) {
        GError *problem = NULL;
        Package *member =
            includes(patterns, folder) ? package_load(root->path, folder, &problem) : NULL;

        if (problem != NULL) {
            g_propagate_error(error, problem);
            return NULL;
        }
        if (member != NULL)
            g_ptr_array_add(members, member);
    }
    return g_steal_pointer(&members);
}

static gboolean gathers(const char *ancestor, const char *folder)
{
    g_autoptr(Package) package = package_load(ancestor, "", NULL);

    if (package == NULL)
        package = package_new(ancestor, "");

    g_autoptr(GPtrArray) patterns = workspace_patterns(package);

    return includes(patterns, folder + strlen(ancestor) + 1);
}

char *js_find_root(const char *folder)
{
    g_autofree char *manifest = g_build_filename(folder, MANIFEST, NULL);
    g_autofree char *ancestor = g_strdup(folder);

    if (!g_file_test(manifest, G_FILE_TEST_IS_REGULAR))
        return NULL;
    for (char *slash; (slash = strrchr(ancestor, '/')) != NULL && slash != ancestor;) {
        *slash = '\0';
        if (gathers(ancestor, folder))
            return g_steal_pointer(&ancestor);
    }
    return g_strdup(folder);
}
