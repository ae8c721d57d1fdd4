/* How a JVM is started for a module's tests. */
#pragma once

#include "lang/java/module.h"

/* For a runner that must start fast; NULL-terminated. */
extern const char *const java_quick_options[];

/* The `java` of JAVA_HOME, or else of the PATH. The error says how to get a JDK. */
char *java_find_program(const char *const *env, GError **error);

/* Sets a project's `argv`, `env` and `visible`. `modules` has the JavaModule under test, and then
 * those that it depends on. */
gboolean java_launch_prepare(Project *project, const GPtrArray *modules, const Survey *survey,
                             GError **error);
