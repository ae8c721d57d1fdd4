/* Finds out how a workspace's Java code is laid out. */
#pragma once

#include "lang/java/module.h"

/* The workspace's JavaModules, with darn.conf applied; empty if it has none. Unless darn.conf
 * names the roots, this may block while a build tool is asked. */
GPtrArray *java_layout(const Survey *survey, GError **error);
