/* Offers: tests that have been proved, kept in the cache under their ids.
 *
 * An offer is an entry of desk.h with these members too:
 *
 *     id, goal    its own, and the name of the goal that it was made for
 *     code        the test as it was first written
 *     sensitive   it fails on that goal's rival; null if there is none
 *     hits        the probes that it reaches, and a `numbering` by which to tell that they stand
 *     sources     the files whose code it ran, and a `digest` of what they held
 *     setting     a digest of all else that its proof rests on
 *
 * It goes stale when any of those files changes, and is not recalled in another setting.
 * Every function here blocks. */
#pragma once

#include "explore/script.h"
#include "repair/repair.h"

/* No fix's id starts with this. */
#define OFFER_MARK 't'

char *offer_id(const Script *script);

/* NULL if the codebase has numbered its probes anew. */
Hits *offer_hits(const json_t *offer, const Codebase *codebase);

/* Keeps a list of offers, for the goals of this source file. */
void offers_keep(Cache *cache, const char *root, const char *path, const json_t *offers);

/* Those that were kept for a source file, and are neither stale nor dismissed. */
json_t *offers_recall(const Case *sought, const char *root, const char *path);

/* The offer whose id starts with `prefix`. DARN_ERROR_STALE if it is no longer good for `version`.
 */
json_t *offer_find(Cache *cache, const char *root, const Version *version, const char *prefix,
                   GError **error);

/* Adds to a report the Fix that writes a list of offers into their file, which they all share. Its
 * family is "test", and its id the first one's. An error if the file has one of them already. */
Fix *offers_add_fix(Report *report, const char *root, const Version *version, const json_t *offers,
                    GError **error);
