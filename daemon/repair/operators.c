#include "repair/operators.h"

#include <math.h>

#define IS_OPERATION (IS(BINARY) | IS(ASSIGN) | IS(UPDATE))
#define IS_LIST (IS(ARGUMENTS) | IS(ARRAY) | IS(OBJECT))
#define PLACED (NODE_VALUE | NODE_TARGET)

#define UNLIKELY (1 / 13.0) /* of its family's prior */

/* In brackets, the operators of the mutation literature that each family has within it. */
const Family families[] = {
    /* Few statements hold one, and many faults are in one. */
    {"regular expressions", 3, 0, IS(REGEX), NODE_VALUE, FALSE, change_regex},
    {"analogies", 1.5, 0, IS(IF), NODE_STATEMENT, FALSE, follow_analogy},
    /* AORB, AORS, ASRS, COR, ROR, SOR, LOR */
    {"operators", 1, 0, IS_OPERATION, 0, FALSE, replace_operator},
    {"constants", 0.8, 0, IS(NUMBER) | IS(BOOLEAN) | IS(NULL), NODE_VALUE, FALSE, change_literal},
    /* COI, COD */
    {"negations", 0.6, 0, IS_ANY, NODE_VALUE, FALSE, negate},
    /* JTI, JTD */
    {"qualifiers", 0.6, 0, IS(NAME) | IS(MEMBER), PLACED, TRUE, change_qualifier},
    /* EOC */
    {"compared contents", 0.6, 0, IS(BINARY) | IS(CALL), NODE_VALUE, TRUE, compare_contents},
    /* JSI, JSD */
    {"shared fields", 0.6, 0, IS(NAME) | IS(MEMBER), PLACED, TRUE, change_sharing},
    {"wider variables", 0.6, 0, IS(DECLARATION), NODE_STATEMENT, TRUE, widen_variable},
    /* ODL, CDL, VDL */
    {"dropped operands", 0.6, 0, IS(BINARY) | IS(TERNARY), NODE_VALUE, FALSE, drop_operand},
    /* ROR's true and false */
    {"forced conditions", 0.0002, 0.5, IS_ANY, NODE_VALUE, FALSE, force_condition},
    /* SDL */
    {"deleted statements", 0.02, 0.5, IS_ANY, NODE_STATEMENT, FALSE, delete_statement},

    {"borrowed ranges", 0.45, 0, IS(LOOP), 0, FALSE, borrow_range},
    {"conversions", 0.45, 0, IS(BINARY) | IS(CAST), NODE_VALUE, TRUE, convert_number},
    {"off by one", 0.35, 0, IS_ANY, NODE_VALUE, FALSE, shift_by_one},
    {"swapped operands", 0.35, 0, IS(BINARY) | IS(TERNARY), NODE_VALUE, FALSE, swap_operands},
    {"parentheses", 0.35, 0, IS(BINARY) | IS(PARENTHESES) | IS(UNARY), NODE_VALUE, FALSE,
     regroup_operands},
    {"swapped items", 0.35, 0, IS(ARGUMENTS) | IS(ARRAY) | IS(PATTERN) | IS(EXPRESSION), 0, FALSE,
     swap_items},
    {"members", 0.35, 0, IS(MEMBER) | IS(NAME), PLACED, TRUE, replace_member},
    {"variables", 0.35, 0, IS_VARIABLE | IS_LITERAL | IS(SELF), PLACED, TRUE, replace_variable},
    /* EAM, EMM */
    {"accessors", 0.35, 0, IS_VARIABLE | IS(CALL), PLACED, TRUE, change_accessor},
    {"methods", 0.35, 0, IS(CALL), NODE_VALUE, TRUE, change_method},

    {"slices", 0.3, 0, IS(INDEX), NODE_VALUE, TRUE, change_slice},
    {"strings", 0.3, 0, IS(STRING) | IS(TEMPLATE), NODE_VALUE, FALSE, change_string},
    {"defaults", 0.25, 0, IS_VARIABLE | IS(CALL), NODE_VALUE, TRUE, supply_default},
    {"missing values", 0.25, 0, IS_VARIABLE | IS(CALL) | IS(NULL), NODE_VALUE, TRUE, avoid_missing},
    /* EOA */
    {"copied contents", 0.25, 0, IS_VARIABLE, NODE_VALUE, TRUE, copy_contents},
    {"added clauses", 0.25, 0, IS_ANY, NODE_VALUE, TRUE, add_clause},
    /* AOIU, AODU, AOIS, AODS, LOI, LOD */
    {"unary operators", 0.2, 0, IS_ANY, NODE_VALUE, FALSE, change_unary},
    {"jumps", 0.2, 0, IS_JUMP | IS(EFFECT) | IS(IF), 0, FALSE, change_jump},
    {"forced jumps", 0.002, 0.15, IS_ANY, NODE_STATEMENT, FALSE, scout_jumps},
    {"added items", 0.15, 0, IS_LIST, 0, TRUE, add_item},
    {"filters", 0.15, 0, IS(COMPREHENSION), 0, TRUE, change_filter},
    {"wrapped values", 0.15, 0, IS_ANY, NODE_VALUE, TRUE, wrap_value},
    {"inserted statements", 0.15, 0, IS_ANY, NODE_STATEMENT, TRUE, insert_statement},
    {"inserted calls", 0.15, 0, IS_ANY, NODE_STATEMENT, TRUE, call_method},
    {"applied methods", 0.12, 0, IS_ANY, NODE_VALUE, TRUE, pass_through_method},
    /* JID, JDC */
    {"dropped initializations", 0.1, 0, IS_ANY, NODE_STATEMENT, FALSE, drop_initialization},
    {"moved statements", 0.1, 0, IS_ANY, NODE_STATEMENT, FALSE, move_statement},
    {"guards", 0.1, 0, IS_ANY, NODE_STATEMENT, TRUE, add_guard},
    {"synthesized expressions", 0.1, 0, IS_ANY, NODE_VALUE, TRUE, synthesize},
    {"unwrapped values", 0.06, 0, IS(CALL) | IS(MEMBER) | IS(INDEX) | IS(ARRAY), NODE_VALUE, FALSE,
     unwrap_value},
    {"unwrapped calls", 0.06, 0, IS(CALL), NODE_VALUE, FALSE, unwrap_all},
    {"dropped items", 0.05, 0, IS_LIST, 0, FALSE, drop_item},
    {"replaced clauses", 0.04, 0, IS_ANY, NODE_VALUE, TRUE, replace_clause},
    {0},
};

double family_urgency(const Family *family)
{
    return MAX(family->prior, family->scouting);
}

static void add_words(GHashTable *words, Text text)
{
    for (Text token; text_next_token(&text, &token);)
        if (text_is_word(token))
            g_hash_table_add(words, HASH_KEY(hash_data(token.data, token.size)));
}

/* A fix tends to use the variables of the statement that it mends: the Jaccard coefficient of the
 * statement's names before and after, from one half to one. */
static double similarity(const Candidate *candidate, GHashTable *before, GHashTable *brought)
{
    guint shared = 0;
    GHashTableIter iter;
    gpointer word;

    g_hash_table_remove_all(brought);
    add_words(brought, text_of(EDIT_AT(candidate, 0)->text));
    g_hash_table_iter_init(&iter, brought);
    while (g_hash_table_iter_next(&iter, &word, NULL))
        shared += g_hash_table_contains(before, word);

    guint both = g_hash_table_size(before);
    guint either = both + g_hash_table_size(brought) - shared;

    return either == 0 ? 1 : 0.5 + 0.5 * both / either;
}

/* A family's odds are shared among its candidates, so each of very many counts for less, unless it
 * stands out. `mass` is their sum and `own` this one's part, both relative to the family's prior.
 */
static double dilution(double mass, double own)
{
    const double undiluted = 6;
    double share = mass > undiluted ? pow(undiluted / mass, 0.7) : 1;

    return share + (1 - share) * 0.6 * pow(MIN(own, 1), 2);
}

double family_propose(const Family *family, Portion portion, Proposer *proposer)
{
    enum { MOST_NODES = 400, MOST_CANDIDATES = 20 * 1000, LONGEST_LIST = 600 /* nodes */ };
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) brought = g_hash_table_new(NULL, NULL);
    guint first = proposer->out->len;
    guint visited = 0;

    proposer->family = family->name;
    proposer->family_prior = family->prior;
    proposer->least = portion == PORTION_LIKELIER ? UNLIKELY : 0;
    proposer->most = portion == PORTION_REST ? UNLIKELY : G_MAXDOUBLE;
    proposer->withheld = 0;
    EACH_OWN (node, proposer->suspicion->node) {
        if (node_is(node, IS(NAME) | IS(FIELD) | IS(SELF)))
            add_words(before, source_text(proposer->source, node));
        /* A large table gets the simple edits throughout, but not the wide ones. */
        if (!node_is(node, family->roles) ||
            (family->flags != 0 && !node_has(node, family->flags)) ||
            (family->needs_values && visited++ > MOST_NODES) ||
            (node_is(node, IS_LIST) && node->size > LONGEST_LIST))
            continue;
        if (proposer->out->len - first > MOST_CANDIDATES)
            break;
        proposer->flags = 0;
        family->mutate(proposer, node);
    }
    proposer->least = 0;
    proposer->most = G_MAXDOUBLE;

    double mass = proposer->withheld;

    for (guint i = first; i < proposer->out->len; i++)
        mass += ((Candidate *)proposer->out->pdata[i])->prior / family->prior;
    for (guint i = first; i < proposer->out->len; i++) {
        Candidate *candidate = proposer->out->pdata[i];

        candidate->scouting = family->scouting * candidate->prior / family->prior;
        candidate->prior *= similarity(candidate, before, brought) *
                            dilution(mass, candidate->prior / family->prior);
    }
    return portion == PORTION_LIKELIER && proposer->withheld > 0
               ? family->prior * UNLIKELY * dilution(mass, UNLIKELY)
               : 0;
}
