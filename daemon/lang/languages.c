#include "lang/languages.h"

#include "lang/c/c.h"
#include "lang/java/java.h"
#include "lang/js/js.h"
#include "lang/python/python.h"
#include "model/path.h"
#include "syntax/text.h"

const Language *const languages[] = {
    &language_js, &language_java, &language_python,
    &language_c, /* last, since it asks whether the others have found tests */
    NULL,
};

const Language *languages_for_path(const char *path)
{
    for (const Language *const *language = languages; *language != NULL; language++)
        if (language_dialect(*language, path) != NULL)
            return *language;
    return NULL;
}

char *languages_find_root(const char *folder)
{
    if (path_exists(folder, "darn.conf") || path_exists(folder, ".git"))
        return g_strdup(folder);
    for (const Language *const *language = languages; *language != NULL; language++) {
        char *root = (*language)->find_root(folder);

        if (root != NULL)
            return root;
    }

    g_autofree char *parent = g_path_get_dirname(folder);

    return g_str_equal(parent, folder) ? NULL : languages_find_root(parent);
}

Settings *languages_load_settings(const char *root, GError **error)
{
    SettingsSection sections[G_N_ELEMENTS(languages) + 1] = {{"alloy", "jar"}},
                                                       *next = sections + 1;

    for (const Language *const *language = languages; *language != NULL; language++)
        if ((*language)->section.name != NULL)
            *next++ = (*language)->section;
    return settings_load(root, sections, error);
}

gboolean languages_is_package_folder(const char *name)
{
    for (const Language *const *language = languages; *language != NULL; language++)
        if (text_among(text_of(name), (*language)->package_folders))
            return TRUE;
    return FALSE;
}

gboolean languages_is_output(const char *folder, const char *name)
{
    for (const Language *const *language = languages; *language != NULL; language++)
        if ((*language)->is_output != NULL && (*language)->is_output(folder, name))
            return TRUE;
    return FALSE;
}

gboolean languages_is_toolchain_variable(const char *name)
{
    for (const Language *const *language = languages; *language != NULL; language++)
        if (text_among(text_of(name), (*language)->variables))
            return TRUE;
    return text_among(text_of(name), "PATH ALLOY_JAR");
}
