/* The languages that darn knows. */
#pragma once

#include "model/settings.h"

typedef struct Language Language;

/* NULL-terminated. */
extern const Language *const languages[];

/* The language of the source file with this name, or NULL. */
const Language *languages_for_path(const char *path);

/* The root of the project that an absolute folder lies in: the nearest folder up that holds
 * darn.conf, a language's project file or .git. NULL if there is none. */
char *languages_find_root(const char *folder);

/* settings_load(), with each language's own section. */
Settings *languages_load_settings(const char *root, GError **error);

/* Whether a folder with this name holds installed packages, which are never watched or edited. */
gboolean languages_is_package_folder(const char *name);
gboolean languages_is_output(const char *folder, const char *name); /* see Language */

/* Whether an environment variable chooses or configures a toolchain, and is safe to store. */
gboolean languages_is_toolchain_variable(const char *name);
