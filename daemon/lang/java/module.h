/* A Java module: all that the runner must know to compile and test one folder of a workspace.
 *
 * A path is relative to the workspace's root, or absolute if it lies outside. Lists are never NULL,
 * and a folder that one of them names need not exist. */
#pragma once

#include <jansson.h>

#include "syntax/language.h"

typedef struct {
    char *folder; /* where its tests run; "" for the root */
    char *origin; /* who described it, for `darn doctor`: "Maven", say */

    GStrv sources, tests; /* roots of packages */
    GStrv generated;      /* roots that are compiled with `sources`, and never edited */
    GStrv resources, test_resources;
    GStrv depends; /* the `folder` of each module that it needs, directly or not */
    GStrv borrows; /* of those, the ones whose test code it needs too */

    GStrv classpath;      /* of its tests, without what the workspace's own modules give */
    GStrv processor_path; /* if empty, annotation processors are looked for on `classpath` */
    GStrv compiler_options;
    char *release;  /* as for `javac --release`; NULL for the JDK's own */
    char *source;   /* without `release`: as for `javac -source`, which leaves the API whole */
    char *encoding; /* of the sources; NULL for UTF-8 */

    GStrv jvm_options;
    GStrv properties, environment; /* of its tests, each as NAME=VALUE */

    /* Globs over the paths of test classes' sources, relative to their root. Without `includes`,
     * every class that holds tests runs. After "regex:" comes a regular expression over the paths
     * of their class files instead. */
    GStrv includes, excludes;
    GStrv uncompiled; /* the same, of sources that its build leaves out */

    /* JUnit 5's tag expressions, or the classes of JUnit 4's categories. */
    GStrv tags, excluded_tags;
} JavaModule;

JavaModule *java_module_new(const char *folder, const char *origin);
void java_module_free(JavaModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaModule, java_module_free)

/* An object with the members above, under the same names. Its inverse takes missing ones for empty.
 */
json_t *java_module_to_json(const JavaModule *module);
JavaModule *java_module_from_json(const json_t *object);

/* The keys of darn.conf's [java] section. */
#define JAVA_SECTION "java"
#define JAVA_KEYS                                                                         \
    "sources tests resources classpath processor_path compiler_options release encoding " \
    "jvm_options"

/* Replaces each member that darn.conf sets. */
void java_module_override(JavaModule *module, const Settings *settings);
