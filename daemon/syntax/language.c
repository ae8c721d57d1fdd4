#include "syntax/language.h"

#include <string.h>

#include "model/glob.h"
#include "syntax/source.h"

/* The folders that mean "not ours" in every language. */
#define FOREIGN \
    "**/{vendor,_vendor,vendored,third_party,third-party,3rdparty,generated,__generated__}/**"
#define HIDDEN "**/.*/**"

const Dialect *language_dialect(const Language *language, const char *path)
{
    const char *dot = strrchr(path, '.');

    for (const Dialect *dialect = language->dialects; dot && dialect->name != NULL; dialect++)
        if (text_among(text_of(dot + 1), dialect->extensions))
            return dialect;
    return NULL;
}

gboolean language_leaves_alone(const Language *language, const char *path)
{
    return glob_match(HIDDEN, path) || glob_match_any(language->other_files, path) ||
           (language->package_of == NULL && glob_match(FOREIGN, path));
}

gboolean language_disowns(const Source *source)
{
    if (source->language->package_of == NULL || !glob_match(FOREIGN, source->path))
        return FALSE;

    g_autofree char *package = source->language->package_of(source);
    g_auto(GStrv) parts = g_strsplit(package, ".", -1);
    g_auto(GStrv) names = g_strsplit(source->path, "/", -1);
    guint name = g_strv_length(names) - 1;

    for (guint part = g_strv_length(parts);
         part > 0 && name > 0 && g_str_equal(parts[part - 1], names[name - 1]); part--)
        names[--name][0] = '-'; /* so that it matches nothing */

    g_autofree char *rest = g_strjoinv("/", names);

    return glob_match(FOREIGN, rest);
}
