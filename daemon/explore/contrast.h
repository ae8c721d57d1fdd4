/* Tells in which domains two versions behaved differently, and sets noise aside. */
#pragma once

#include "explore/stage.h"

typedef enum {
    DOMAIN_RETURN,
    DOMAIN_EXCEPTION,
    DOMAIN_STATE, /* of receivers and arguments */
    DOMAIN_OUTPUT,
    DOMAIN_FILES,
    DOMAIN_TERMINATION,
    DOMAIN_SERIALIZABILITY,
    DOMAIN_COUNT
} Domain;

typedef guint Domains; /* a set: 1 << Domain */

const char *domain_name(Domain domain);

/* Whether two takes of a script say anything about their versions. They do not if either version
 * lacks what it calls, or if neither could make sense of it. */
gboolean contrast_is_possible(const Take *before, const Take *after);

/* The domains that differ, given Takes with accounts, one or more of each version. Whatever varies
 * among the takes of one version is noise, down to a single word of a text. */
Domains contrast(const GPtrArray *before, const GPtrArray *after);
Domains contrast_pair(const Take *before, const Take *after);

/* Whether two takes differ in more than what a getter says of the objects of its class. */
gboolean contrast_beyond(const Take *before, const Take *after, Text class, Text getter);

/* Whether the result of some step before this one differs. */
gboolean contrast_is_early(const Take *before, const Take *after, guint last_step);

/* Whether two values of accounts differ. Of two instances of a class, only the members that both
 * have, and hold in the same kind of container, count; and their `class`, if a duel gave both one.
 */
gboolean contrast_values(const json_t *before, const json_t *after);
