#include "workspace/watch/rules.h"

#include "model/version.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    GStrv names;       /* a glob for each name of a path */
    gboolean anchored; /* otherwise there is one glob, for the last name */
    gboolean only_folders;
    Ruling ruling;
} Pattern;

struct Rules {
    gsize base_length;
    GArray *patterns;
    Hash digest;
};

static void pattern_clear(gpointer pattern)
{
    g_strfreev(((Pattern *)pattern)->names);
}

/* Drops a carriage return, then the spaces that no backslash protects. */
static void trim_end(char *line)
{
    char *end = line;

    if (g_str_has_suffix(line, "\r"))
        line[strlen(line) - 1] = '\0';
    for (char *at = line; *at; at++) {
        if (*at == '\\' && at[1])
            end = ++at + 1;
        else if (*at != ' ')
            end = at + 1;
    }
    *end = '\0';
}

static void add_pattern(Rules *rules, char *line)
{
    Pattern pattern = {.ruling = *line == '!' ? RULING_KEEP : RULING_IGNORE};

    if (*line == '#')
        return;
    trim_end(line);
    line += pattern.ruling == RULING_KEEP;
    pattern.only_folders = g_str_has_suffix(line, "/");
    if (pattern.only_folders)
        line[strlen(line) - 1] = '\0';
    pattern.anchored = strchr(line, '/') != NULL;

    /* At the end, two stars stand for at least one name. */
    g_autofree char *glob =
        g_strconcat(line + (*line == '/'), g_str_has_suffix(line, "/**") ? "/*" : "", NULL);

    if (*glob) {
        pattern.names = g_strsplit(glob, "/", -1);
        g_array_append_val(rules->patterns, pattern);
    }
}

static Rules *parse(GBytes *contents, const char *base)
{
    static const char bom[] = "\xef\xbb\xbf";
    g_autofree char *text =
        contents ? g_strndup(g_bytes_get_data(contents, NULL), g_bytes_get_size(contents)) : NULL;
    Rules *rules = g_new0(Rules, 1);

    rules->base_length = strlen(base) + !g_str_has_suffix(base, "/");
    rules->patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
    g_array_set_clear_func(rules->patterns, pattern_clear);
    if (!text)
        return rules;
    rules->digest = hash_add_string(rules->base_length, text);
    for (char *rest = text + (g_str_has_prefix(text, bom) ? strlen(bom) : 0); rest;)
        add_pattern(rules, strsep(&rest, "\n"));
    return rules;
}

Rules *rules_load(const char *file, const char *base)
{
    g_autoptr(GBytes) contents = file_contents(file, TRUE);

    return parse(contents, base);
}

Rules *rules_load_folder(const char *base)
{
    g_autofree char *file = g_build_filename(base, RULES_FILE, NULL);
    g_autoptr(GBytes) contents = file_contents(file, FALSE);

    return parse(contents, base);
}

void rules_free(Rules *rules)
{
    g_array_unref(rules->patterns);
    g_free(rules);
}

static gboolean is_any_depth(const char *glob)
{
    return glob && g_str_has_prefix(glob, "**") && glob[strspn(glob, "*")] == '\0';
}

/* Only the latest pair of stars ever needs to take more, so no pattern is slow. */
static gboolean names_match(GStrv globs, GStrv names)
{
    GStrv retry_globs = NULL, retry_names = NULL;

    while (*names) {
        if (is_any_depth(*globs)) {
            retry_globs = ++globs;
            retry_names = names;
        } else if (*globs && fnmatch(*globs, *names, 0) == 0) {
            globs++;
            names++;
        } else if (retry_globs) {
            globs = retry_globs;
            names = ++retry_names;
        } else {
            return FALSE;
        }
    }
    return *globs == NULL;
}

Ruling rules_match(const Rules *rules, const char *path, gboolean is_folder)
{
    const char *name = strrchr(path, '/') + 1;
    g_auto(GStrv) names = NULL;

    for (guint i = rules->patterns->len; i-- > 0;) {
        const Pattern *pattern = &g_array_index(rules->patterns, Pattern, i);

        if (pattern->only_folders && !is_folder)
            continue;
        if (pattern->anchored && !names)
            names = g_strsplit(path + rules->base_length, "/", -1);
        if (pattern->anchored ? names_match(pattern->names, names)
                              : fnmatch(pattern->names[0], name, 0) == 0)
            return pattern->ruling;
    }
    return RULING_NONE;
}

Hash rules_digest(const Rules *rules)
{
    return rules->digest;
}

gboolean rules_is_temporary(const char *name)
{
    static const char *const globs[] = {
        "*~",               /* Vim, Emacs and others */
        ".*.sw[a-px]",      /* Vim */
        ".*.swpx",          /* Vim */
        ".sw[a-p]",         /* Vim, for a buffer with no name */
        "4913",             /* Vim, testing whether it can write here */
        ".#*",              /* Emacs */
        "#*#",              /* Emacs */
        "*___jb_???___",    /* JetBrains */
        "*.vsctmp",         /* Visual Studio Code */
        ".subl*.tmp",       /* Sublime Text */
        "*.kate-swp",       /* Kate */
        "*.bck",            /* Helix */
        ".goutputstream-*", /* GNOME */
        "*.crswap",         /* editors in a browser */
        ".darn-*",          /* darn itself */
    };

    for (gsize i = 0; i < G_N_ELEMENTS(globs); i++)
        if (fnmatch(globs[i], name, 0) == 0)
            return TRUE;
    return FALSE;
}
