/* The imports of a Java file: what it can name already, and where further ones go. */
#pragma once

#include "syntax/writer.h"

/* "" for the default package. */
char *java_package_of(const Source *source);

/* How often a regular expression matches in a source, which may be NULL. */
guint java_count(const Source *source, const char *pattern);

typedef struct JavaImports JavaImports;

JavaImports *java_imports_new(const Source *source);
void java_imports_free(JavaImports *imports);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaImports, java_imports_free)

/* What the file is to call a class: its own name, imported if need be, unless that is taken. */
char *java_imports_class(JavaImports *imports, const char *package, const char *name);

/* Makes a static method of the class `owner` known by its own name. */
void java_imports_method(JavaImports *imports, const char *owner, const char *name);

/* Adds the new imports, each at its place in the order of the others. */
void java_imports_insert(const JavaImports *imports, GArray *insertions);
