#include "repair/compare.h"

#include "explore/duel.h"
#include "explore/explorer.h"
#include "model/each.h"

enum {
    MOST_PLAYERS = 8,
    BATCH = 50,
    MOST_TRIED = 600,
    GENERATING_MS = 250,
    ENOUGH_TO_MERGE = 50, /* inputs on which two fixes agree */
    SHRINK_MS = 30,
};

/* What a fix's score is multiplied by. */
#define CRASHES 0.2
#define DEPARTS 0.25
#define FOLLOWS 0.99 /* so that of two alike, one is always ahead */

/* One version of the code, and how it did on each script. */
typedef struct {
    Contender *fix; /* NULL for the user's own versions */
    Edition *edition;
    GPtrArray *takes;
} Player;

/* The fixes for one failure. */
typedef struct {
    const Case *sought;
    Grounds grounds;
    gint64 until;
    Pool *pool;
    const Language *language;
    Player current, green; /* the second has no edition if there is no such version */
    GPtrArray *players;    /* of the fixes, best first */
    GPtrArray *scripts;    /* lightest first */
} Contest;

static void player_clear(Player *player)
{
    g_clear_pointer(&player->edition, edition_free);
    g_clear_pointer(&player->takes, g_ptr_array_unref);
}

static void player_free(gpointer data)
{
    player_clear(data);
    g_free(data);
}

static gboolean has_green(const Case *sought)
{
    return sought->green != NULL && g_hash_table_size(sought->green) > 0;
}

static gboolean can_run(const Case *sought, const Contender *fix)
{
    return EDIT_AT(fix->candidate, 0)->unit->source->language->scripting != NULL &&
           stage_refusal(sought->pools->pdata[fix->lead->file->project]) == NULL;
}

static gboolean are_rivals(const Contender *a, const Contender *b)
{
    return g_hash_table_contains(a->confirmation.repaired, b->lead);
}

/* Going back to the green text needs no comparison with it. */
static gboolean is_due(const Case *sought, const GPtrArray *fixes, const Contender *fix)
{
    guint rivals = 0;

    EACH (const Contender, other, fixes)
        rivals += other != fix && are_rivals(other, fix) && rank_has_room(fixes, other);
    return !fix->conduct.compared && can_run(sought, fix) && rank_has_room(fixes, fix) &&
           (rivals > 0 || (has_green(sought) && !(fix->candidate->flags & CANDIDATE_RESTORES)));
}

gboolean compare_is_due(const Case *sought, const GPtrArray *fixes)
{
    EACH (const Contender, fix, fixes)
        if (is_due(sought, fixes, fix))
            return TRUE;
    return FALSE;
}

/* Inputs */

/* The routine at an offset or, at the top level, those that read what is set there. */
static void add_routines_at(GArray *routines, const Unit *unit, guint offset)
{
    const Node *node = node_spanning(unit->source->root, offset, offset);
    Routine routine = {unit, routine_at(unit->source, node)};
    const Node *declarator = node_ancestor(node, IS(DECLARATOR));

    if (routine.node == NULL)
        routines_add_users(routines, unit,
                           source_text(unit->source, node_child(declarator, SLOT_NAME)));
    else if (!routines_have(routines, routine.node))
        g_array_append_val(routines, routine);
}

static void take_aim(const Contest *contest, GArray *routines, GArray *others)
{
    EACH (const Player, player, contest->players) {
        const Candidate *candidate = player->fix->candidate;
        const Edit *first = EDIT_AT(candidate, 0);

        for (guint i = 0; i < candidate->edits->len; i++)
            add_routines_at(routines, EDIT_AT(candidate, i)->unit, EDIT_AT(candidate, i)->start);
        add_routines_at(others, edition_find(player->edition, first->unit->source->path),
                        first->start);
    }
    for (guint i = 0; i < routines->len; i++)
        edition_gauge(contest->current.edition, g_array_index(routines, Routine, i).unit,
                      g_array_index(routines, Routine, i).node);
}

static void generate(Contest *contest)
{
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(Routine));

    take_aim(contest, routines, others);

    g_autoptr(Stage) stage =
        stage_new(contest->pool, USE_EXPLORE, contest->current.edition, &contest->grounds.budget);
    g_autoptr(Explorer) explorer =
        routines->len > 0
            ? explorer_new(&contest->grounds, stage, &(Aim){routines, .others = others}, NULL)
            : NULL;
    gint64 until =
        MIN(contest->until, g_get_monotonic_time() + GENERATING_MS * G_TIME_SPAN_MILLISECOND);

    for (guint tried = 0; explorer != NULL && tried < MOST_TRIED &&
                          (tried < 2 * BATCH || g_get_monotonic_time() < until);
         tried += BATCH) {
        g_autoptr(GPtrArray) scripts = explorer_propose(explorer, BATCH);
        g_autoptr(GPtrArray) takes = stage_perform(stage, scripts, (Manner){.blind = TRUE}, NULL);

        for (guint i = 0; takes != NULL && i < takes->len; i++) {
            const Take *take = takes->pdata[i];

            explorer_learn(explorer, scripts->pdata[i], take, FALSE);
            if (take->ending < ENDING_LOST && routines_reached(routines, take->hits))
                g_ptr_array_add(contest->scripts, json_incref(scripts->pdata[i]));
        }
    }
    scripts_sort(contest->scripts);
}

static gboolean play(const Contest *contest, Player *player)
{
    g_autoptr(Stage) stage =
        stage_new(contest->pool, USE_EXPLORE, player->edition, &contest->grounds.budget);

    if (g_get_monotonic_time() < contest->until)
        player->takes = stage_perform(stage, contest->scripts, (Manner){0}, NULL);
    return player->takes != NULL;
}

/* Findings */

static const Take *take_of(const Player *player, guint script)
{
    return player->takes->pdata[script];
}

static gboolean differ(const Contest *contest, const Player *a, const Player *b, guint script)
{
    Round round = {{a->takes, b->takes}};

    return (take_of(a, script)->ending == ENDING_LOST) !=
               (take_of(b, script)->ending == ENDING_LOST) ||
           round_is_split(&round, script, contest->scripts->pdata[script]);
}

static gboolean is_sound(const Player *player, guint script)
{
    return take_of(player, script)->ending <= ENDING_THREW;
}

/* The first script on which it crashes though the code did not, nor need it; or -1. */
static int first_crash(const Contest *contest, const Player *player)
{
    for (guint i = 0; i < contest->scripts->len; i++) {
        gboolean avoidable = FALSE;

        if (is_sound(player, i) || !differ(contest, player, &contest->current, i) ||
            !is_sound(&contest->current, i))
            continue;
        EACH (const Player, other, contest->players)
            avoidable |= is_sound(other, i);
        if (contest->green.takes != NULL ? is_sound(&contest->green, i) : avoidable)
            return (int)i;
    }
    return -1;
}

/* How a fix stands to the last green version. */
typedef struct {
    guint restores; /* scripts on which only the current code differs */
    guint departs;  /* on which only the fix does */
    guint differs;  /* on which the fix does at all */
    int example;
} Drift;

static Drift drift_of(const Contest *contest, const Player *player)
{
    Drift drift = {.example = -1};

    for (guint i = contest->green.takes != NULL ? contest->scripts->len : 0; i-- > 0;) {
        gboolean was_edited = differ(contest, &contest->current, &contest->green, i);
        gboolean differs = differ(contest, player, &contest->green, i);

        drift.restores += was_edited && !differs;
        drift.departs += differs && !was_edited;
        drift.differs += differs;
        if (differs && (!was_edited || drift.departs == 0))
            drift.example = (int)i;
    }
    return drift;
}

/* That two versions differ on a script, every time; or NULL. */
static Witness *prove(const Contest *contest, const Player *before, const Player *after, int script)
{
    const Budget *budget = &contest->grounds.budget;
    g_autoptr(Stage) first = stage_new(contest->pool, USE_CONTRAST, before->edition, budget);
    g_autoptr(Stage) second = stage_new(contest->pool, USE_EXPLORE, after->edition, budget);

    if (script < 0 || g_get_monotonic_time() >= contest->until)
        return NULL;
    return duel_prove(&(Duel){.stages = {first, second}}, contest->scripts->pdata[script],
                      SHRINK_MS, NULL, NULL, NULL);
}

/* As one side sees it. NULL for NULL. */
static char *tell(const Contest *contest, const Witness *witness, Side side,
                  const char *others_name)
{
    if (witness == NULL)
        return NULL;

    g_autofree char *call = witness_call(witness, contest->language);
    g_autofree char *its = witness_tell(witness, side, contest->language);
    g_autofree char *others = witness_tell(witness, !side, contest->language);

    return g_strdup_printf("On `%s` it %s, where %s %s.", call, its, others_name, others);
}

static char *tell_apart(const Contest *contest, const Player *own, const Player *other, int script,
                        const char *others_name)
{
    g_autoptr(Witness) witness = prove(contest, other, own, script);

    return tell(contest, witness, SIDE_AFTER, others_name);
}

/* Takes the words, which may be NULL. */
static void charge(Contender *fix, char *words, double factor)
{
    if (words == NULL)
        return;
    g_ptr_array_add(fix->conduct.remarks, words);
    fix->conduct.factor *= factor;
    fix->score *= factor;
}

static const char *green_name(const Contest *contest)
{
    return contest->sought->green_is_commit ? "the last commit" : "the last green version";
}

/* A version that no fix goes back to knows nothing of what the failing test asks for. */
static void judge_drift(const Contest *contest)
{
    guint count = contest->players->len;
    g_autofree Drift *drifts = g_new(Drift, count);
    gboolean knows = FALSE;
    gboolean is_matched = FALSE;

    for (guint i = 0; i < count; i++) {
        drifts[i] = drift_of(contest, contest->players->pdata[i]);
        knows |= drifts[i].restores > 0;
        is_matched |= drifts[i].differs == 0;
    }
    for (guint i = 0; i < count && knows; i++) {
        const Player *player = contest->players->pdata[i];

        if (drifts[i].differs == 0)
            charge(player->fix,
                   g_strdup_printf("On %u generated inputs it behaves as %s does.",
                                   contest->scripts->len, green_name(contest)),
                   1);
        else if (is_matched || drifts[i].departs > 0)
            charge(player->fix,
                   tell_apart(contest, player, &contest->green, drifts[i].example,
                              green_name(contest)),
                   DEPARTS);
    }
}

static int first_difference(const Contest *contest, const Player *a, const Player *b)
{
    int faulty = -1;

    for (guint i = 0; i < contest->scripts->len; i++) {
        if (differ(contest, a, b, i) && is_sound(a, i) && is_sound(b, i))
            return (int)i;
        faulty = faulty < 0 && differ(contest, a, b, i) ? (int)i : faulty;
    }
    return faulty;
}

/* Inputs that never show what a fix changes cannot show that another does the same. */
static gboolean are_alike(const Contest *contest, const Player *a, const Player *b)
{
    guint comparable = 0;

    for (guint i = 0; i < contest->scripts->len; i++)
        comparable += contrast_is_possible(take_of(a, i), take_of(b, i));
    return comparable >= ENOUGH_TO_MERGE && first_difference(contest, a, b) < 0 &&
           first_difference(contest, a, &contest->current) >= 0;
}

static void merge(const Contest *contest, const Player *kept, const Player *twin)
{
    g_autofree char *description = candidate_describe(twin->fix->candidate);

    twin->fix->conduct.kind = kept->fix->conduct.kind;
    charge(twin->fix, g_strdup("A likelier patch behaves the same."), FOLLOWS);
    charge(kept->fix,
           g_strdup_printf("On %u generated inputs it behaves like another patch that passes: %s.",
                           contest->scripts->len, description),
           1);
}

static void oppose(const Contest *contest, const Player *best, const Player *other)
{
    g_autoptr(Witness) witness =
        prove(contest, best, other, first_difference(contest, best, other));
    Contender *fixes[SIDES] = {best->fix, other->fix};

    for (Side side = 0; side < SIDES; side++) {
        g_autofree char *id = contender_id(fixes[!side]);
        g_autofree char *name = g_strdup_printf("fix %s", id);

        charge(fixes[side], tell(contest, witness, side, name), 1);
    }
}

static int by_score(const void *a, const void *b)
{
    return contender_compare(&(*(Player *const *)a)->fix, &(*(Player *const *)b)->fix);
}

static void judge(Contest *contest, const GPtrArray *fixes)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();

    EACH (const Player, player, contest->players) {
        contender_forget_conduct(player->fix);
        charge(player->fix,
               tell_apart(contest, player, &contest->current, first_crash(contest, player),
                          "the code as it is"),
               CRASHES);
    }
    judge_drift(contest);
    g_ptr_array_sort(contest->players, by_score);
    EACH (Player, player, contest->players) {
        const Player *like = NULL;

        EACH (const Player, other, distinct)
            like = like == NULL && are_alike(contest, other, player) ? other : like;
        player->fix->conduct.kind = player->fix->candidate->id;
        if (like != NULL)
            merge(contest, like, player);
        else
            g_ptr_array_add(distinct, player);
    }
    for (guint i = 1; i < distinct->len; i++)
        if (rank_has_room(fixes, ((const Player *)distinct->pdata[i])->fix))
            oppose(contest, distinct->pdata[0], distinct->pdata[i]);
}

static void put_green(gpointer path, gpointer text, gpointer edition)
{
    edition_put(edition, path, text);
}

static void enter(Contest *contest, Contender *fix)
{
    Player *player = g_new0(Player, 1);

    player->fix = fix;
    player->edition = edition_new(contest->sought->codebase);
    EACH (const Change, change, fix->patch)
        edition_put(player->edition, change->path, change->after);
    g_ptr_array_add(contest->players, player);
}

static void hold_contest(const Case *sought, const GPtrArray *fixes, const Contender *first,
                         gint64 until)
{
    g_autoptr(GPtrArray) players = g_ptr_array_new_with_free_func(player_free);
    g_autoptr(GPtrArray) scripts = scripts_new();
    Contest contest = {sought,
                       case_grounds(sought),
                       until,
                       sought->pools->pdata[first->lead->file->project],
                       EDIT_AT(first->candidate, 0)->unit->source->language,
                       .current.edition = edition_new(sought->codebase),
                       .players = players,
                       .scripts = scripts};

    EACH (Contender, fix, fixes) {
        if (are_rivals(fix, first) && players->len < MOST_PLAYERS)
            enter(&contest, fix);
        fix->conduct.compared |= are_rivals(fix, first);
    }
    pool_stock(contest.pool, USE_CONTRAST, codebase_probed_scene(sought->codebase), NULL);
    generate(&contest);

    gboolean played = scripts->len > 0 && play(&contest, &contest.current);

    EACH (Player, player, players)
        played = played && play(&contest, player);
    if (played && has_green(sought)) {
        contest.green.edition = edition_new(sought->codebase);
        g_hash_table_foreach(sought->green, put_green, contest.green.edition);
        play(&contest, &contest.green);
    }
    if (played)
        judge(&contest, fixes);
    g_debug("compared %u fixes on %u inputs%s", players->len, scripts->len,
            played ? "" : ", or tried to");
    player_clear(&contest.current);
    player_clear(&contest.green);
}

void compare_fixes(const Case *sought, GPtrArray *fixes, gint64 until)
{
    EACH (const Contender, fix, fixes)
        if (is_due(sought, fixes, fix))
            hold_contest(sought, fixes, fix, until);
    g_ptr_array_sort(fixes, contender_compare);
}
