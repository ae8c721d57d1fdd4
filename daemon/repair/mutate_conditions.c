/* Edits that bring in a condition: clauses and guards.
 *
 * Each first has scouts that force the outcome, whatever the values. Where one makes the failing
 * test pass, the search comes back early and enumerates conditions that give that outcome. */
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum { FEW_CLAUSES = 120, MOST_JUMPS = 6 };

#define EACH_CLAUSE(clause, proposer, most)                                                 \
    for (const Expression *(clause) = (const Expression *)clauses_for(proposer)->data,      \
                          *clause##_end = (clause) + MIN(clauses_for(proposer)->len, most); \
         (clause) < clause##_end; (clause)++)

static gboolean is_logical(const Source *source, const Node *node)
{
    return node_is(node, IS(BINARY)) && expression_is(source, node, OPERATOR_LOGICAL);
}

/* A condition, a part of one, or a truth value that is returned or stored. */
static gboolean is_condition(Proposer *proposer, const Node *node)
{
    const Node *whole = node;

    if (node_is(node, IS_LITERAL | IS(PARENTHESES)) ||
        expression_is_negation(proposer->source, node_parent(node)))
        return FALSE;
    while (is_logical(proposer->source, node_parent(whole)))
        whole = node_parent(whole);
    return expression_is_tested(proposer->source, node) ||
           (node_has(whole, NODE_DELIMITED) && !node_is(whole, IS_VARIABLE) &&
            kinds_of(proposer, node) == KIND_BOOLEAN);
}

/* Whether a condition already tests this, one way or the other. */
static gboolean tests_already(Proposer *proposer, const Node *node, const char *subject)
{
    while (!node_has(node, NODE_DELIMITED | NODE_STATEMENT) ||
           node_is(node_parent(node), IS(PARENTHESES)))
        node = node_parent(node);
    EACH_UNDER (part, node)
        if (text_is(source_text(proposer->source, part), subject) &&
            (part == node || expression_is_tested(proposer->source, part) ||
             is_logical(proposer->source, node_ancestor(part, ~IS(PARENTHESES)))))
            return TRUE;
    return FALSE;
}

/* As in `a == null && a.b`, which is false or else a crash. */
static gboolean invites_crash(Proposer *proposer, const Node *node, const char *token,
                              const char *clause)
{
    const Vocabulary *words = proposer->words;

    if (words->types == NULL)
        return FALSE;
    EACH_UNDER (object, node)
        if (object->slot == SLOT_OBJECT && g_str_has_suffix(clause, words->types->nothing) &&
            g_str_equal(clause,
                        format(proposer, "%.*s %s %s",
                               TEXT_ARGS(source_text(proposer->source, object)),
                               g_str_equal(token, words->and) ? words->equal : words->unequal,
                               words->types->nothing)))
            return TRUE;
    return FALSE;
}

/* People put first the test that the other relies on, or one that is much shorter. */
static double order_odds(Proposer *proposer, const char *old, const char *token, const char *clause,
                         gboolean in_front)
{
    const char *subject = negation_strip(proposer->words, text_of(clause)).data;
    gboolean negated = subject != clause;
    gboolean shields =
        g_str_equal(token, proposer->words->and) != negated && strstr(old, subject) != NULL;

    if (shields)
        return in_front ? 1.5 : 0.4;
    return (2 * strlen(clause) < strlen(old)) == in_front ? 1 : 0.7;
}

static void join_clauses(Proposer *proposer, const Node *node, const char *token, gboolean in_front,
                         guint most, double prior)
{
    Expression old = expression_of(proposer, node);

    EACH_CLAUSE (clause, proposer, most) {
        double odds = prior * order_odds(proposer, old.text, token, clause->text, in_front);

        if (is_withheld(proposer, odds * clause->weight) ||
            invites_crash(proposer, node, token, clause->text) ||
            tests_already(proposer, node,
                          negation_strip(proposer->words, text_of(clause->text)).data))
            continue;

        Expression added = expression_hole(proposer, *clause);

        propose_expression(proposer, node,
                           in_front ? expression_join(proposer, added, token, old)
                                    : expression_join(proposer, old, token, added),
                           odds);
    }
}

void add_clause(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *parent = node_parent(node);
    const char *const tokens[] = {proposer->words->and, proposer->words->or };

    if (!is_condition(proposer, node))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(tokens); i++) {
        double prior = i == 0 ? 1 : 0.8;

        /* The chain outside the parentheses takes it without more of them. */
        if (node_is(parent, IS(PARENTHESES)) && is_logical(source, node_parent(parent)) &&
            text_is(source_token(source, node_parent(parent)), tokens[i]))
            continue;
        /* A chain of one operator grows at its ends, and an operand of the other gets a partner. */
        if (!is_logical(source, parent)) {
            join_clauses(proposer, node, tokens[i], FALSE, G_MAXUINT, prior);
            join_clauses(proposer, node, tokens[i], TRUE, G_MAXUINT, prior);
        } else if (!text_is(source_token(source, parent), tokens[i])) {
            join_clauses(proposer, node, tokens[i], FALSE, FEW_CLAUSES, prior * 0.4);
            join_clauses(proposer, node, tokens[i], TRUE, FEW_CLAUSES, prior * 0.4);
        } else if (node->slot == SLOT_LEFT) {
            join_clauses(proposer, node, tokens[i], FALSE, FEW_CLAUSES, prior * 0.3);
        }
    }
}

/* `return true` or `while (true)`, where something should have been tested. */
static void compute_truth(Proposer *proposer, const Node *node)
{
    if (node_is(node_parent(node), IS(RETURN) | IS(LOOP)))
        EACH_CLAUSE (clause, proposer, G_MAXUINT)
            propose_expression(proposer, node, expression_hole(proposer, *clause), 2);
}

void replace_clause(Proposer *proposer, const Node *node)
{
    if (node_is(node, IS(BOOLEAN)))
        compute_truth(proposer, node);
    if (!is_condition(proposer, node))
        return;

    Text old = source_text(proposer->source, node);
    gboolean compound = is_logical(proposer->source, node);

    EACH_CLAUSE (clause, proposer, compound ? FEW_CLAUSES : G_MAXUINT) {
        double likeness = text_likeness(old, text_of(clause->text));

        propose_expression(proposer, node, *clause,
                           (compound ? 0.2 : 1) * (0.15 + 0.85 * likeness));
    }
}

static void add_jump(GArray *jumps, const char *text, double weight)
{
    for (guint i = 0; i < jumps->len; i++)
        if (g_str_equal(g_array_index(jumps, Expression, i).text, text))
            return;
    g_array_append_val(jumps, ((Expression){text, 0, 0, 0, weight}));
}

static const char *returning(Proposer *proposer, const char *value)
{
    return statement_text(proposer, spell(proposer, proposer->words->return_value, value, ""));
}

/* The ways to leave early from before a statement, as statements with weights. */
static GArray *jumps_at(Proposer *proposer, const Node *statement)
{
    const Vocabulary *words = proposer->words;
    const Node *function = node_ancestor(statement, IS(FUNCTION));
    GArray *jumps = g_array_new(FALSE, FALSE, sizeof(Expression));
    const Terms *terms = terms_of(proposer->suspicion);
    gboolean gives_value = FALSE;

    if (function == NULL || statement->slot != SLOT_STATEMENT || !site_fits(statement, SITE_BEFORE))
        return jumps;
    if (node_is(node_ancestor(statement, IS(FUNCTION) | IS(LOOP)), IS(LOOP))) {
        add_jump(jumps, statement_text(proposer, words->continue_loop), 1);
        add_jump(jumps, statement_text(proposer, words->break_loop), 0.7);
    }
    EACH_UNDER (jump, function) {
        if (!node_is(jump, IS(RETURN) | IS(THROW)) || jump->region != statement->region)
            continue;
        gives_value |= node_is(jump, IS(RETURN)) && jump->size > 1;
        if (jump != statement && jumps->len < MOST_JUMPS && !node_has(jump, NODE_FROZEN) &&
            (jump->size <= 3 || node_is(jump, IS(THROW))) &&
            terms_stranger(terms, proposer->source, jump) == NULL)
            add_jump(jumps, keep(proposer, source_text(proposer->source, jump)),
                     node_is(jump, IS(THROW)) ? 0.3 : 1);
    }
    if (!gives_value) {
        add_jump(jumps, statement_text(proposer, words->return_nothing), 1);
        return jumps;
    }

    const Node *parameter = node_child(node_child(function, SLOT_PARAMETERS), SLOT_NAME);

    while (node_is(parameter, IS(PATTERN)))
        parameter = node_child(parameter, SLOT_NAME);
    if (node_is(parameter, IS(NAME)) && may_return(proposer, expression_of(proposer, parameter)))
        add_jump(jumps,
                 returning(proposer, keep(proposer, source_text(proposer->source, parameter))),
                 0.5);
    EACH_IDIOM (idiom, words->constants)
        if (idiom->commonness >= 0.5 &&
            may_return(proposer, expression_atom(idiom->template, idiom->gives)))
            add_jump(jumps, returning(proposer, spell(proposer, idiom->template, "", "")),
                     0.4 * idiom->commonness);
    return jumps;
}

/* How this file writes an `if` around one short statement. */
static const char *guarded(Proposer *proposer, const Node *beside, const char *condition,
                           const char *body)
{
    const Source *source = proposer->source;
    const char *head = spell(proposer, proposer->words->if_head, condition, "");
    Text indent = source_indent(source, beside->start);
    const char *line_break = source_line_break(source);

    if (proposer->larder->guard == GUARD_BARE && strchr(body, '\n') == NULL)
        return format(proposer, "%s %s", head, body);
    if (proposer->larder->guard == GUARD_INLINE && strchr(body, '\n') == NULL)
        return format(proposer, "%s { %s }", head, body);

    g_autoptr(GString) inner = g_string_new(body);

    g_string_replace(inner, "\n", format(proposer, "\n%.*s", TEXT_ARGS(proposer->larder->indent)),
                     0);
    if (proposer->words->indents)
        return format(proposer, "%s%s%.*s%.*s%s", head, line_break, TEXT_ARGS(indent),
                      TEXT_ARGS(proposer->larder->indent), inner->str);
    return format(proposer, "%s {%s%.*s%.*s%s%s%.*s}", head, line_break, TEXT_ARGS(indent),
                  TEXT_ARGS(proposer->larder->indent), inner->str, line_break, TEXT_ARGS(indent));
}

void scout_jumps(Proposer *proposer, const Node *statement)
{
    g_autoptr(GArray) jumps = jumps_at(proposer, statement);

    /* Unconditional, so it would leave the rest of its block dead. */
    proposer->flags |= CANDIDATE_NEVER;
    for (guint i = 0; i < jumps->len; i++) {
        Edit edit = edit_inserting(proposer, statement, SITE_BEFORE,
                                   g_array_index(jumps, Expression, i).text);

        propose_edit(proposer, &edit, 0, g_array_index(jumps, Expression, i).weight);
    }
}

static void guard_insertion(Proposer *proposer, const Node *statement, SiteKind side,
                            const char *body, guint most, double prior)
{
    EACH_CLAUSE (clause, proposer, most) {
        if (is_withheld(proposer, prior * clause->weight))
            continue;

        Edit edit = edit_inserting(
            proposer, statement, side,
            guarded(proposer, statement, expression_hole(proposer, *clause).text, body));

        propose_edit(proposer, &edit, clause->traits, prior * clause->weight);
    }
}

void add_guard(Proposer *proposer, const Node *statement)
{
    g_autoptr(GArray) jumps = jumps_at(proposer, statement);
    /* Guards gather at the start of a function or a loop. */
    double prior =
        node_previous(statement) == NULL && node_parent(statement)->slot == SLOT_BODY ? 1 : 0.5;

    for (guint i = 0; i < jumps->len; i++) {
        const Expression *jump = &g_array_index(jumps, Expression, i);

        guard_insertion(proposer, statement, SITE_BEFORE, jump->text,
                        jump->weight >= 0.7 ? G_MAXUINT : FEW_CLAUSES, prior * jump->weight);
    }
    if (statement->slot != SLOT_STATEMENT || !node_is(statement, IS(EFFECT) | IS(LOOP) | IS_JUMP) ||
        !site_fits(statement, SITE_STATEMENT) ||
        (node_is(statement, IS(RETURN)) && node_parent(statement)->slot == SLOT_BODY))
        return;

    const char *body = keep(proposer, source_text(proposer->source, statement));
    double wrapping = node_is(statement, IS(LOOP)) ? 0.3 : 1;

    EACH_CLAUSE (clause, proposer, G_MAXUINT)
        if (!is_withheld(proposer, wrapping * clause->weight))
            propose_text(
                proposer, statement->start, statement->end,
                guarded(proposer, statement, expression_hole(proposer, *clause).text, body),
                clause->traits, wrapping * clause->weight);
}

void propose_conditional(Proposer *proposer, const Candidate *candidate)
{
    const Edit *edit = EDIT_AT(candidate, 0);
    const Node *node = node_spanning(proposer->source->root, edit->start, edit->end);

    proposer->family = "conditional edits";
    proposer->family_prior = candidate->prior;
    proposer->flags = candidate->flags | CANDIDATE_COMPOUND;
    if (candidate->edits->len > 1 || edit->anchor == NULL)
        return;
    if (edit->kind == SITE_BEFORE || edit->kind == SITE_AFTER) {
        if (edit->hole_end == 0)
            guard_insertion(proposer, edit->anchor, edit->kind,
                            keep(proposer, text_trim(text_of(edit->text))), G_MAXUINT, 0.4);
    } else if (node_has(node, NODE_DELIMITED) && node->start == edit->start &&
               node->end == edit->end && !expression_is_tested(proposer->source, node) &&
               !node_is(node, IS(BOOLEAN) | IS(REGEX))) {
        EACH_CLAUSE (clause, proposer, FEW_CLAUSES)
            propose_expression(
                proposer, node,
                expression_choice(proposer, expression_hole(proposer, *clause),
                                  (Expression){edit->text, .traits = candidate->traits},
                                  expression_of(proposer, node)),
                0.05);
    }
}
