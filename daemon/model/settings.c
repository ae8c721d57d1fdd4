#include "model/settings.h"

#include "model/conf.h"
#include "model/error.h"
#include "model/glob.h"

#include <stdlib.h>

#define FILE_NAME "darn.conf"
#define GRANT "grant"

typedef struct Key Key;

/* How one kind of value is read into its member of Settings, and how that member is held. */
typedef struct {
    gboolean (*parse)(const Key *key, const char *value, gpointer member, GError **error);
    enum { HELD_NUMBER, HELD_STRING, HELD_LIST } held;
} Kind;

struct Key {
    const char *section, *name;
    const Kind *kind;
    gsize offset;
    guint initial, min, max;    /* of a number */
    const char *const *choices; /* the names of 0, 1, ... */
};

static gboolean parse_number(const Key *key, const char *value, gpointer member, GError **error)
{
    g_autofree char *text = conf_strip_comment(value);
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, key->min, key->max, &number, NULL))
        return fail(error, DARN_ERROR_INVALID,
                    "`%s` must be a whole number from %u to %u, not `%.80s`", key->name, key->min,
                    key->max, text);
    *(guint *)member = number;
    return TRUE;
}

static gboolean parse_choice(const Key *key, const char *value, gpointer member, GError **error)
{
    g_autofree char *text = conf_strip_comment(value);
    for (guint i = 0; key->choices[i]; i++) {
        if (g_ascii_strcasecmp(text, key->choices[i]) == 0) {
            *(guint *)member = i;
            return TRUE;
        }
    }
    g_autofree char *choices = g_strjoinv(", ", (GStrv)key->choices);
    return fail(error, DARN_ERROR_INVALID, "`%s` must be one of %s, not `%.80s`", key->name,
                choices, text);
}

/* Quotes, backslashes and `#` are the shell's to read. */
static gboolean parse_command(const Key *key G_GNUC_UNUSED, const char *value, gpointer member,
                              GError **error G_GNUC_UNUSED)
{
    char **command = member;
    g_free(*command);
    *command = *value && *value != '#' ? g_strdup(value) : NULL;
    return TRUE;
}

static GStrv set_list(GStrv *member, const char *text)
{
    g_strfreev(*member);
    return *member = conf_split(text);
}

static gboolean parse_globs(const Key *key G_GNUC_UNUSED, const char *value, gpointer member,
                            GError **error)
{
    g_autofree char *text = conf_strip_comment(value);
    for (GStrv glob = set_list(member, text); *glob; glob++) {
        if (g_path_is_absolute(*glob))
            return fail(error, DARN_ERROR_INVALID,
                        "the glob `%.80s` must be relative to the workspace's root", *glob);
        if (!glob_check(*glob, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean parse_paths(const Key *key, const char *value, gpointer member, GError **error)
{
    /* Taking the end of "/data #2" for a comment would name another folder. */
    g_autofree char *text = conf_strip_comment(value);
    if (!g_str_equal(text, value))
        return fail(error, DARN_ERROR_INVALID,
                    "`%s` takes no comment; give it a line of its own, or write `\\#` in a path",
                    key->name);
    for (GStrv path = set_list(member, text); *path; path++) {
        conf_unescape(*path);
        if (!g_path_is_absolute(*path))
            return fail(error, DARN_ERROR_INVALID, "the path `%.80s` must start with `/`", *path);
    }
    return TRUE;
}

static const Kind number = {parse_number, HELD_NUMBER};
static const Kind choice = {parse_choice, HELD_NUMBER};
static const Kind command = {parse_command, HELD_STRING};
static const Kind globs = {parse_globs, HELD_LIST};
static const Kind places = {parse_paths, HELD_LIST};

static const char *const booleans[] = {"false", "true", NULL};
static const char *const modes[] = {
    [SANDBOX_AUTO] = "auto",
    [SANDBOX_BUBBLEWRAP] = "bubblewrap",
    [SANDBOX_LANDLOCK] = "landlock",
    [SANDBOX_OFF] = "off",
    NULL,
};

#define AT(member) .offset = offsetof(Settings, member)

/* A row and a member of Settings are all that a new key needs. Rows of a section stay together. */
static const Key keys[] = {
    {"tests", "include", &globs, AT(include)},
    {"tests", "exclude", &globs, AT(exclude)},
    {"tests", "command", &command, AT(command)},
    {"tests", "build", &command, AT(build)},
    {"tests", "timeout", &number, AT(test_seconds), .min = 1, .max = 86400},
    {"search", "background", &choice, AT(background), .initial = TRUE, .choices = booleans},
    {"search", "budget", &number, AT(budget_seconds), .initial = 20, .min = 1, .max = 86400},
    {"search", "battery", &number, AT(battery_seconds), .initial = 3, .min = 1, .max = 86400},
    {"search", "hints", &choice, AT(hints), .choices = booleans},
    {"search", "jobs", &number, AT(jobs), .initial = 4, .min = 1, .max = 256},
    {"changes", "background", &choice, AT(changes), .initial = TRUE, .choices = booleans},
    {"sandbox", "mode", &choice, AT(sandbox.mode), .initial = SANDBOX_AUTO, .choices = modes},
    {"sandbox", "memory", &number, AT(sandbox.memory_mb), .initial = 2048, .min = 16,
     .max = 1 << 20},
    {"sandbox", "processes", &number, AT(sandbox.processes), .initial = 256, .min = 1,
     .max = 1 << 16},
    {GRANT, "network", &choice, AT(grant.network), .choices = booleans},
    {GRANT, "paths", &places, AT(grant.paths)},
    {GRANT, "candidates", &choice, AT(grant.candidates), .choices = booleans},
};

/* Sections that a file which arrives with a repository may not hold. */
static const char *const users_only[] = {"sandbox", GRANT, NULL};

#define EACH_KEY(key) \
    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) /* NOLINT */

static int compare_names(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

static Settings *settings_new(void)
{
    Settings *settings = g_new0(Settings, 1);
    settings->lists = g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_strfreev);
    EACH_KEY (key) {
        if (key->kind->held == HELD_NUMBER)
            G_STRUCT_MEMBER(guint, settings, key->offset) = key->initial;
        else if (key->kind->held == HELD_LIST)
            G_STRUCT_MEMBER(GStrv, settings, key->offset) = g_new0(char *, 1);
    }
    settings->jobs = MIN(settings->jobs, g_get_num_processors());
    return settings;
}

void settings_free(Settings *settings)
{
    if (!settings)
        return;
    EACH_KEY (key) {
        if (key->kind->held == HELD_STRING)
            g_free(G_STRUCT_MEMBER(char *, settings, key->offset));
        else if (key->kind->held == HELD_LIST)
            g_strfreev(G_STRUCT_MEMBER(GStrv, settings, key->offset));
    }
    g_tree_unref(settings->lists);
    g_free(settings);
}

static Hash add_list(Hash hash, GStrv list)
{
    for (hash = hash_add(hash, g_strv_length(list)); *list; list++)
        hash = hash_add_string(hash, *list);
    return hash;
}

static Hash digest_of(const Settings *settings)
{
    Hash hash = 0;
    EACH_KEY (key) {
        if (key->kind->held == HELD_NUMBER) {
            hash = hash_add(hash, G_STRUCT_MEMBER(guint, settings, key->offset));
        } else if (key->kind->held == HELD_STRING) {
            const char *string = G_STRUCT_MEMBER(char *, settings, key->offset);
            hash = hash_add_string(hash, string ? string : "");
        } else {
            hash = add_list(hash, G_STRUCT_MEMBER(GStrv, settings, key->offset));
        }
    }
    for (GTreeNode *node = g_tree_node_first(settings->lists); node; node = g_tree_node_next(node))
        hash = add_list(hash_add_string(hash, g_tree_node_key(node)), g_tree_node_value(node));
    return hash;
}

static char *users_file(void)
{
    return g_build_filename(g_get_user_config_dir(), "darn", FILE_NAME, NULL);
}

typedef struct {
    const char *root;
    const SettingsSection *sections;
    gboolean in_users_file;
    Settings *settings;
    Settings *unused; /* takes the grants of other workspaces, which are checked all the same */

    const char *section; /* as `keys` names it */
    Settings *target;    /* of this section's values */
} Loader;

static const SettingsSection *find_section(const Loader *loader, const char *name)
{
    for (const SettingsSection *section = loader->sections; section && section->name; section++)
        if (g_str_equal(section->name, name))
            return section;
    return NULL;
}

/* The keys of a section, or with NULL the sections, for a message. */
static char *known_names(const char *section)
{
    GString *names = g_string_new(NULL);
    EACH_KEY (key) {
        if (section ? g_str_equal(key->section, section)
                    : key == keys || !g_str_equal(key->section, key[-1].section))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   section ? key->name : key->section);
    }
    return g_string_free(names, FALSE);
}

/* With a NULL name, the section's first key. */
static const Key *find_key(const char *section, const char *name)
{
    EACH_KEY (key)
        if (g_str_equal(key->section, section) && (!name || g_str_equal(key->name, name)))
            return key;
    return NULL;
}

static gboolean same_folder(const char *a, const char *b)
{
    g_autofree char *real_a = realpath(a, NULL);
    g_autofree char *real_b = realpath(b, NULL);
    return real_a && real_b && g_str_equal(real_a, real_b);
}

static gboolean enter_section(Loader *loader, const char *heading, GError **error)
{
    g_autofree char *word = g_strndup(heading, strcspn(heading, " \t"));
    const char *folder = heading + strlen(word) + strspn(heading + strlen(word), " \t");
    gboolean is_grant = g_str_equal(word, GRANT);

    const Key *first = find_key(is_grant ? GRANT : heading, NULL);
    if (!first) {
        g_autofree char *known = known_names(NULL);
        g_autoptr(GString) more = g_string_new(NULL);
        for (const SettingsSection *section = loader->sections; section && section->name; section++)
            g_string_append_printf(more, ", %s", section->name);
        return fail(error, DARN_ERROR_INVALID, "unknown section [%.80s]; the sections are %s%s",
                    heading, known, more->str);
    }
    if (!loader->in_users_file && g_strv_contains(users_only, first->section)) {
        g_autofree char *file = users_file();
        return fail(error, DARN_ERROR_INVALID, "a workspace may not set [%s]; move it to %s",
                    first->section, file);
    }
    if (is_grant && !g_path_is_absolute(folder))
        return fail(error, DARN_ERROR_INVALID,
                    "a grant names its workspace by absolute path, as in [grant /src/app]");

    loader->section = first->section;
    loader->target =
        is_grant && !same_folder(folder, loader->root) ? loader->unused : loader->settings;
    return TRUE;
}

static gboolean unknown_key(const char *section, const char *name, const char *known,
                            GError **error)
{
    return fail(error, DARN_ERROR_INVALID, "unknown key `%.80s`; the keys of [%s] are %s", name,
                section, known);
}

static gboolean take_list(Settings *settings, const SettingsSection *section, const char *name,
                          const char *value, GError **error)
{
    g_auto(GStrv) names = g_strsplit(section->keys, " ", 0);
    if (!g_strv_contains((const char *const *)names, name)) {
        g_autofree char *known = g_strjoinv(", ", names);
        return unknown_key(section->name, name, known, error);
    }
    g_autofree char *text = conf_strip_comment(value);
    GStrv items = conf_split(text);
    for (GStrv item = items; *item; item++)
        conf_unescape(*item);
    g_tree_replace(settings->lists, g_strjoin(" ", section->name, name, NULL), items);
    return TRUE;
}

static gboolean take_line(const char *section, const char *name, const char *value, gpointer data,
                          GError **error)
{
    Loader *loader = data;
    const SettingsSection *brought = find_section(loader, section);
    if (brought)
        return !name || take_list(loader->settings, brought, name, value, error);
    if (!name)
        return enter_section(loader, section, error);

    const Key *key = find_key(loader->section, name);
    if (!key) {
        g_autofree char *known = known_names(loader->section);
        return unknown_key(loader->section, name, known, error);
    }
    return key->kind->parse(key, value, G_STRUCT_MEMBER_P(loader->target, key->offset), error);
}

Settings *settings_load(const char *root, const SettingsSection *sections, GError **error)
{
    g_autoptr(Settings) settings = settings_new();
    g_autoptr(Settings) unused = settings_new();
    Loader loader = {.root = root,
                     .sections = sections,
                     .in_users_file = TRUE,
                     .settings = settings,
                     .unused = unused};

    g_autofree char *users = users_file();
    if (!conf_read(users, users, take_line, &loader, error))
        return NULL;

    loader.in_users_file = FALSE;
    g_autofree char *workspaces = g_build_filename(root, FILE_NAME, NULL);
    if (!conf_read(workspaces, FILE_NAME, take_line, &loader, error))
        return NULL;

    settings->digest = digest_of(settings);
    return g_steal_pointer(&settings);
}

const char *const *settings_list(const Settings *settings, const char *section, const char *key)
{
    g_autofree char *name = g_strjoin(" ", section, key, NULL);
    return g_tree_lookup(settings->lists, name);
}

/* A glob that names a folder stands for all that is in it. */
static gboolean any_covers(GStrv patterns, const char *path)
{
    for (; *patterns; patterns++) {
        g_autofree char *part = g_strdup(path);
        for (char *end = part + strlen(part); end; end = strrchr(part, '/')) {
            *end = '\0';
            if (glob_match(*patterns, part))
                return TRUE;
        }
    }
    return FALSE;
}

gboolean settings_selects(const Settings *settings, const char *path)
{
    return (!*settings->include || any_covers(settings->include, path)) &&
           !any_covers(settings->exclude, path);
}

gboolean grant_is_empty(const Grant *grant)
{
    return !grant->network && !(grant->paths && *grant->paths);
}

/* Paths come from what tests print, and must not be able to add a line of their own. */
static gboolean fits_on_a_line(const char *path)
{
    for (const char *c = path; *c; c++)
        if (g_ascii_iscntrl(*c))
            return FALSE;
    return g_path_is_absolute(path) && !g_str_has_suffix(path, " ");
}

char *grant_advice(const char *root, gboolean network, const char *const *paths)
{
    if (!fits_on_a_line(root))
        return g_strdup("rename the workspace's folder: " FILE_NAME " cannot spell its name");

    g_autofree char *file = users_file();
    GString *advice = g_string_new(NULL);
    g_string_printf(advice, "add to %s:\n[" GRANT " %s]", file, root);
    if (network)
        g_string_append(advice, "\nnetwork = true");
    for (const char *before = "\npaths = "; paths && *paths; paths++) {
        if (!fits_on_a_line(*paths))
            continue;
        g_autofree char *item = conf_escape(*paths);
        g_string_append_printf(advice, "%s%s", before, item);
        before = "; ";
    }
    return g_string_free(advice, FALSE);
}
