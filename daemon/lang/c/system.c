#include "lang/c/system.h"

#include <string.h>

#include "lang/c/c.h"
#include "model/path.h"

/* It exists only in the runners' views. */
#define OWN_FOLDER ".darn-build"

typedef struct {
    const char *name, *manifests;
    const char *program, *harness;

    /* A file of a configured build folder, and a line of it that ends in the source folder. */
    const char *marker, *source_line;

    /* Templates: %1 is the build folder, %2 the options, %3 how many jobs. */
    const char *configure, *build, *test;
} Kind;

/* In the order in which they are chosen, if no build folder says which the user prefers. */
static const Kind kinds[] = {
    {"Meson", "meson.build", "meson", "meson", "meson-info/meson-info.json", "\"source\": \"",
     "meson setup %1%2", "", "meson test -C %1 --wrapper true"},
    {"CMake", "CMakeLists.txt", "cmake", "ctest", "CMakeCache.txt",
     "CMAKE_HOME_DIRECTORY:INTERNAL=", "cmake -S . -B %1%2", "cmake --build %1 -j%3", ""},
    {"Autotools", "configure.ac configure.in", "make", "", "config.status", NULL,
     "{ test -f configure || autoreconf --install; } && mkdir -p %1 && cd %1 && ../configure%2",
     "make -C %1 -j%3", "make -C %1 -j%3 -k check"},
    {"Make", "GNUmakefile makefile Makefile", "make", "", NULL, NULL, "", "make -k%2", "make -k%2"},
};

static const Kind *const make = &kinds[G_N_ELEMENTS(kinds) - 1];

static char *read_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static char *manifest_in(const Kind *kind, const char *folder)
{
    g_auto(GStrv) names = g_strsplit(kind->manifests, " ", 0);

    for (char **name = names; *name != NULL; name++)
        if (path_exists(folder, *name))
            return g_strdup(*name);
    return NULL;
}

/* One that was configured for the same sources at another path would build those. */
static gboolean is_configured(const Kind *kind, const char *root, const char *relative)
{
    g_autofree char *folder = g_build_filename(root, relative, NULL);

    if (kind->marker == NULL || !path_exists(folder, kind->marker))
        return FALSE;
    if (kind->source_line == NULL)
        return path_exists(folder, "Makefile");

    g_autofree char *text = read_in(folder, kind->marker);
    g_autofree char *line = g_strconcat(kind->source_line, root, NULL);
    const char *found = strstr(text, line);

    return found != NULL && strchr("\"\r\n", found[strlen(line)]) != NULL;
}

/* The user's own build folder has the user's own options. Of several, the first by name. */
static char *find_configured(const Kind *kind, const char *root, const char *relative, guint depth)
{
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GDir) listing = depth > 0 ? g_dir_open(folder, 0, NULL) : NULL;
    char *best = NULL;

    if (is_configured(kind, root, relative))
        return g_strdup(relative);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *inner =
            g_str_equal(relative, ".") ? g_strdup(name) : g_build_filename(relative, name, NULL);
        gboolean holds_builds = text_among(text_of(name), "build builds _build out");
        char *found = find_configured(kind, root, inner, holds_builds ? depth - 1 : 0);

        if (found != NULL && (best == NULL || strcmp(found, best) < 0)) {
            g_free(best);
            best = found;
        } else {
            g_free(found);
        }
    }
    return best;
}

static gboolean has_target(const char *makefile, const char *target)
{
    g_autofree char *rule =
        g_strdup_printf("^([^\\s#:=][^#:=\\n]* )?%s( [^#:=\\n]*)?:(?!=)", target);

    return g_regex_match_simple(rule, makefile, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* Whether plain `make` makes it. */
static gboolean is_default(const char *makefile, const char *target)
{
    g_autofree char *first = g_strdup_printf(
        "\\A(?:(?![\\w-]+\\s*:(?!=)).*\\n)*(?:%s\\s*:|[\\w-]+\\s*:.*\\s%s\\s)", target, target);

    return g_regex_match_simple(first, makefile, G_REGEX_RAW, 0);
}

/* The first of these targets that the Makefile has, or the list's end. */
static const char *const *find_target(const char *makefile, const char *const *targets)
{
    while (*targets != NULL && !has_target(makefile, *targets))
        targets++;
    return targets;
}

static char *spell(const char *template, const char *folder, const Settings *settings)
{
    const char *const *given = settings_list(settings, C_SECTION, "options");
    g_autoptr(GString) options = g_string_new(NULL);
    g_autofree char *quoted = strpbrk(folder, " \t\n\"'\\$`&|;<>()*?[#~") != NULL || *folder == '-'
                                  ? g_shell_quote(folder)
                                  : g_strdup(folder);
    g_autofree char *jobs = g_strdup_printf("%u", MAX(settings->jobs, 1));
    GString *line = g_string_new(NULL);

    for (; given != NULL && *given != NULL; given++) {
        g_autofree char *option = g_shell_quote(*given);

        g_string_append_printf(options, " %s", option);
    }
    FILL(line, template, quoted, options->str, jobs);
    return g_string_free(line, FALSE);
}

static void replace(char **line, const char *with)
{
    g_free(*line);
    *line = g_strdup(with);
}

/* FALSE if the Makefile has no tests. Of two targets, the first may be only a linter. */
static gboolean aim_make(System *system, const char *root)
{
    static const char *const targets[] = {"check", "test", "tests", NULL};
    g_autofree char *makefile = read_in(root, system->manifest);
    const char *const *target = find_target(makefile, targets);

    if (*target == NULL)
        return FALSE;

    const char *other = *find_target(makefile, target + 1);
    g_autofree char *line = g_strjoin(" ", system->test, *target, NULL);

    system->fallback = other != NULL ? g_strjoin(" ", system->test, other, NULL) : NULL;
    replace(&system->test, line);
    if (is_default(makefile, *target))
        replace(&system->build, "");
    return TRUE;
}

/* A test command of the user's knows nothing of a folder that darn would configure. */
static void obey(System *system, const Settings *settings)
{
    if (settings->command != NULL && *system->configure != '\0') {
        replace(&system->configure, "");
        replace(&system->build, "");
    }
    if (settings->command != NULL) {
        replace(&system->test, settings->command);
        replace(&system->fallback, NULL);
        system->harness = "";
    }
    if (settings->build != NULL)
        replace(&system->build, settings->build);
}

static System *system_new(const Kind *kind, char *manifest, const char *configured,
                          const Survey *survey)
{
    const Settings *settings = survey->settings;
    const char *folder = kind == make ? "." : configured != NULL ? configured : OWN_FOLDER;
    System *system = g_new(System, 1);

    *system =
        (System){kind->name,
                 kind->program,
                 kind->harness,
                 manifest,
                 g_strdup(folder),
                 spell(configured != NULL ? "" : kind->configure, folder, settings),
                 spell(kind->build, folder, settings),
                 spell(kind->test, folder, settings),
                 configured != NULL && (!g_str_equal(configured, ".") || kind->source_line != NULL),
                 NULL};
    if (kind == make && !aim_make(system, survey->root) && settings->command == NULL) {
        system_free(system);
        return NULL;
    }
    obey(system, settings);
    return system;
}

static System *by_command_alone(const Settings *settings)
{
    System *system = g_new(System, 1);

    *system = (System){"darn.conf",   "sh",         "",           g_strdup("darn.conf"),
                       g_strdup("."), g_strdup(""), g_strdup(""), g_strdup(""),
                       FALSE,         NULL};
    obey(system, settings);
    return system;
}

System *system_find(const Survey *survey, gboolean may_borrow)
{
    const Settings *settings = survey->settings;
    gboolean reuses = may_borrow && settings_list(settings, C_SECTION, "options") == NULL;

    for (int configured_only = TRUE; configured_only >= FALSE; configured_only--)
        for (const Kind *kind = kinds; kind <= make; kind++) {
            g_autofree char *manifest = manifest_in(kind, survey->root);
            /* Autoconf refuses any other folder once the source folder has been configured. */
            guint depth = reuses ? 2 : 0;
            g_autofree char *configured = manifest != NULL && (reuses || kind->source_line == NULL)
                                              ? find_configured(kind, survey->root, ".", depth)
                                              : NULL;

            if (manifest != NULL && (configured != NULL || !configured_only))
                return system_new(kind, g_steal_pointer(&manifest), configured, survey);
        }
    return settings->command != NULL ? by_command_alone(settings) : NULL;
}

void system_free(System *system)
{
    g_free(system->manifest);
    g_free(system->folder);
    g_free(system->configure);
    g_free(system->build);
    g_free(system->test);
    g_free(system->fallback);
    g_free(system);
}

static gboolean holds_build(const char *folder, const Kind *kind)
{
    g_autofree char *manifest = manifest_in(kind, folder);

    return manifest != NULL;
}

static gboolean holds_sources(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;

    while (listing != NULL && (name = g_dir_read_name(listing)) != NULL &&
           !g_str_has_suffix(name, ".c") && !g_str_has_suffix(name, ".h"))
        continue;
    return name != NULL;
}

/* A Makefile is no sign of C by itself. */
static gboolean holds_project(const char *folder)
{
    g_autofree char *sources = g_build_filename(folder, "src", NULL);

    for (const Kind *kind = kinds; kind < make; kind++)
        if (holds_build(folder, kind))
            return TRUE;
    return holds_build(folder, make) && (holds_sources(folder) || holds_sources(sources));
}

/* Each folder of a project may have a build file, so the root is the last one up that does. */
char *system_find_root(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    return holds_project(folder) && !holds_project(parent) ? g_strdup(folder) : NULL;
}

gboolean system_is_output(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    for (const Kind *kind = kinds; kind < make; kind++)
        if (path_exists(path, kind->marker) && !holds_build(path, kind))
            return TRUE;
    return text_among(text_of(name), "CMakeFiles autom4te.cache .deps .libs");
}

gboolean system_knows_command(const char *command)
{
    return g_regex_match_simple("(^|[\\s;&|(])(ctest|meson|ninja|cmake|cc|gcc|clang)(\\s|$)",
                                command, G_REGEX_RAW, 0);
}
