/* The repertoire: scripts worth starting from, kept in the cache. Some are the calls that tests
 * really made, each with the calls that built its objects. The others did well in an earlier
 * exploration. */
#pragma once

#include "explore/edition.h"
#include "explore/grounds.h"
#include "explore/script.h"

typedef struct {
    Script *script;
    gboolean recorded; /* from a test; otherwise it was kept */
} Seed;

/* Records each test file that has changed since it last was, until the budget is spent. */
void repertoire_record(const Grounds *grounds);

/* Up to `most` Seeds that reach any of these Routines, of any edition: kept ones first, then those
 * that take different paths, then the shorter. A test file that reaches one is recorded first if
 * need be. */
GPtrArray *repertoire_seeds(const Grounds *grounds, const GArray *routines, guint most);

/* Up to `most` Seeds of the test files that load a unit, whatever they reach, on the most varied
 * paths. */
GPtrArray *repertoire_around(const Grounds *grounds, const Unit *unit, guint most);

/* The Seeds of one test, or for NULL of all in its file. */
GPtrArray *repertoire_of_test(const Grounds *grounds, const TestFile *file, const char *test);

/* Keeps Scripts for a routine, ahead of those that it has. */
void repertoire_keep(const Grounds *grounds, const Routine *routine, const GPtrArray *scripts);
