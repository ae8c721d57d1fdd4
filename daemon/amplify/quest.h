/* A quest: the pursuit of one goal, from scripts that take it to tests that have passed.
 *
 * quests_hunt() finds scripts, quests_draft() makes tests of them, and drafts_prove() runs those.
 */
#pragma once

#include "amplify/goal.h"
#include "amplify/sketch.h"

/* A script that takes a goal, and returns or throws on purpose. */
typedef struct {
    Script *script;
    Hash path; /* through the goal's routine */
    double cost;
} Find;

typedef struct {
    const Goal *goal;
    Routine routine;    /* the first of goal_routines(); its node may be NULL */
    int project;        /* -1 if there is none */
    gboolean duels;     /* only a script on which the goal's rival differs is a find */
    gboolean bystander; /* it is not searched for, though it may be come upon */
    GPtrArray *finds;   /* the cheapest first, and one for each path */
    json_t *offers;     /* the tests that take it, the best first; see offer.h */

    /* For a goal that has no test. */
    char *reason;
    gboolean barred;   /* no search could start, so more time would not help */
    gboolean hindered; /* by the clock or a runner, so that another try may do better */
    char *nearest;     /* the script that came closest, for people to read; may be NULL */
} Quest;

Quest *quest_new(const Goal *goal, int project);
void quest_free(Quest *quest);

/* Takes the reason. */
void quest_excuse(Quest *quest, char *reason);

/* Whether a script took the goal, and returned or threw on purpose, as a test may. */
gboolean quest_is_taken(const Quest *quest, const Take *take);

/* Keeps a script that takes the goal, unless there are enough better ones. */
void quest_add_find(Quest *quest, const Script *script, const Take *take);

/* A stage that serves one quest after another, since loaded code runs ever faster. */
typedef struct {
    Stage *stage;
    int project;
} Venue;

Stage *venue_stage(Venue *venue, const Grounds *grounds, const Quest *quest, Edition *edition);
void venue_clear(Venue *venue);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Venue, venue_clear)

/* The goal's rival, to perform on. `stage` is NULL if it has none. */
typedef struct {
    Edition *edition;
    Stage *stage;
} Rival;

Rival quest_rival(const Quest *quest, const Grounds *grounds);
void rival_clear(Rival *rival);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rival, rival_clear)

/* The probes of the quest's routine among these. */
Hits *quest_part(const Quest *quest, Hits *hits);

typedef struct {
    const Grounds *grounds;
    const GPtrArray *seeds; /* of Seed, to start from in place of all that were recorded; or NULL */
    GTimeSpan each, all;    /* how long to search one routine, and all of them */
    gboolean is_quiet;      /* misses need no explaining */
} Hunt;

/* Adds to the Quests' finds. One that is left without any gets a reason. */
void quests_hunt(const Hunt *hunt, const GPtrArray *quests);

/* A test that has yet to pass. */
typedef struct {
    Quest *quest;
    Script *script;
    Hits *hits; /* of the script, and once it is proved, of the test */
    Grip grip;
    gboolean has_rival;
    Hits *loaded;     /* by its file */
    json_t *entry;    /* see desk.h */
    json_t *sketches; /* to try in turn */
    enum { DRAFT_UNTRIED, DRAFT_PROVED, DRAFT_REFUTED } state;
} Draft;

void test_draft_free(Draft *draft);

/* Makes the Quests' finds into Drafts without entries, and uses those finds up. A named goal gets
 * up to MOST_TESTS, the best first, each of which covers something of the routine that those before
 * it do not. Any other gets one, unless some draft takes it already.
 *
 * A duel's drafts count only if they fail on its rival, and then replace those that it had. Any
 * other quest whose best would pass on its rival goes in `weak`, which may be NULL. */
enum { MOST_TESTS = 3 };
void quests_draft(const Case *sought, const GPtrArray *quests, GPtrArray *drafts, GPtrArray *weak);

/* Settles the state of each Draft, and gives the quest of a refuted one a reason. */
void drafts_prove(const Case *sought, const char *root, const GPtrArray *drafts);

/* The offer of one that is proved. NULL if a save has got in the way. */
json_t *offer_new(const Case *sought, const char *root, const Draft *draft);
