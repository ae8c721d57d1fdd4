/* The modules of a workspace's Maven and Gradle builds. */
#pragma once

#include "lang/java/module.h"

/* Adds their JavaModules. A tool's answer is cached for as long as the files that it may rest on
 * stay the same: all but the modules' own sources and resources, and documents.
 *
 * A survey that may run nothing gets a module with the usual layout for each build. */
gboolean builds_describe(const Survey *survey, GPtrArray *modules, GError **error);
