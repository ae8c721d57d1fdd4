/* What leads to a routine, going by names: its callers, and the modules and tests around it. */
#pragma once

#include <jansson.h>

#include "explore/edition.h"
#include "explore/grounds.h"

/* Each adds Routines until there are `most`: those that use a name which a unit defines, and those
 * that use whatever they import from a unit. */
void callers_add_users(const Grounds *grounds, Edition *edition, GArray *routines, const Unit *unit,
                       Text name, guint most);
void callers_add_importers(const Grounds *grounds, Edition *edition, GArray *routines,
                           const Unit *unit, guint most);

/* These Routines, then their callers and theirs, nearest first, up to a limit. */
GArray *callers_gather(const Grounds *grounds, Edition *edition, const GArray *routines);

/* The paths of the routines' files, of those that name the first one's class and so may extend it,
 * and of those that declare the classes that its parameters name. */
json_t *callers_modules(Edition *edition, const GArray *routines);

/* The paths of a few test files that load the first routine. */
json_t *callers_tests(const Grounds *grounds, const GArray *routines);
