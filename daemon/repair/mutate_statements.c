/* Edits to whole statements: deleting, moving and inserting them. */
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum { MOST_MOVED = 3, MOST_RENAMINGS = 4, MOST_ASSIGNED = 24, MOST_VALUES = 8 };

void delete_statement(Proposer *proposer, const Node *statement)
{
    if (!site_fits(statement, SITE_STATEMENT) || node_is(statement, IS(DECLARATION)))
        return;

    Edit edit = edit_deleting(proposer, statement);
    gboolean is_all = node_previous(statement) == NULL && node_next(statement) == NULL;

    /* An empty branch or function is not how anyone would write it. */
    proposer->flags |= CANDIDATE_REMOVES | (is_all ? CANDIDATE_NEVER : 0);
    if (statement->slot != SLOT_STATEMENT)
        edit = (Edit){edit.unit,           statement->start,
                      statement->end,      (char *)proposer->words->nothing,
                      .anchor = statement, .kind = SITE_STATEMENT};
    propose_edit(proposer, &edit, 0, statement->size <= 12 ? 1 : 12.0 / statement->size);
}

static gboolean holds(const Node *statement, Roles roles)
{
    EACH_UNDER (node, statement)
        if (node_is(node, roles))
            return TRUE;
    return FALSE;
}

/* At another depth, with its later lines shifted as its first is. */
static const char *reindent(Proposer *proposer, const char *text, const Node *from, const Node *to)
{
    g_autoptr(GString) shifted = g_string_new(text);

    g_string_replace(
        shifted,
        format(proposer, "\n%.*s", TEXT_ARGS(source_indent(proposer->source, from->start))),
        format(proposer, "\n%.*s", TEXT_ARGS(source_indent(proposer->source, to->start))), 0);
    return keep(proposer, text_of(shifted->str));
}

static void propose_move(Proposer *proposer, const Node *statement, const Node *to, SiteKind side,
                         double prior)
{
    const Source *source = proposer->source;

    if (to == NULL || to->slot != SLOT_STATEMENT || !site_fits(to, side) ||
        (side == SITE_AFTER && node_is(to, IS_JUMP)))
        return;

    const char *text =
        reindent(proposer, keep(proposer, source_text(source, statement)), statement, to);
    Edit removal = edit_deleting(proposer, statement);
    Edit arrival = edit_inserting(proposer, to, side, text);

    /* Where indentation makes blocks, one ends on the line of its last statement. */
    if (removal.start < arrival.start && arrival.start < removal.end) {
        removal.start -= strlen(source_line_break(source));
        removal.end = arrival.start;
    }

    Candidate *candidate = propose_edit(proposer, &removal, 0, prior);

    if (candidate == NULL)
        return;
    /* A declaration's scope and a loop's fuel would not survive a switch. */
    if (node_is(statement, IS(DECLARATION)) || holds(statement, IS(LOOP)))
        EDIT_AT(candidate, 0)->anchor = NULL;
    if (!candidate_add(candidate, &arrival)) {
        g_ptr_array_remove_index(proposer->out, proposer->out->len - 1);
        return;
    }
    candidate->description =
        g_strdup_printf("move line %u %s line %u", source_line(source, statement->start),
                        side == SITE_AFTER ? "after" : "before",
                        source_line(source, side == SITE_AFTER ? to->end - 1 : to->start));
}

static const Node *last_statement(const Node *block)
{
    const Node *last = NULL;

    if (node_is(block, IS(BLOCK)))
        EACH_CHILD (child, block)
            last = child;
    return last;
}

/* Out of its block, or into the one beside it. */
static void move_across(Proposer *proposer, const Node *statement)
{
    const Node *next = node_next(statement);
    const Node *previous = node_previous(statement);
    const Node *owner = node_parent(node_parent(statement));

    if (node_is(owner, IS(IF) | IS(LOOP)) && (previous != NULL || next != NULL) &&
        !holds(statement, IS(BREAK) | IS(CONTINUE))) {
        propose_move(proposer, statement, next == NULL ? owner : NULL, SITE_AFTER, 0.8);
        propose_move(proposer, statement, previous == NULL ? owner : NULL, SITE_BEFORE, 0.5);
    }
    if (node_is(previous, IS(IF) | IS(LOOP)) && !node_is(statement, IS_JUMP))
        propose_move(
            proposer, statement,
            last_statement(node_child(previous, node_is(previous, IS(IF)) ? SLOT_THEN : SLOT_BODY)),
            SITE_AFTER, 0.5);
    if (node_is(next, IS(IF) | IS(LOOP)))
        propose_move(proposer, statement,
                     node_child(node_child(next, node_is(next, IS(IF)) ? SLOT_THEN : SLOT_BODY),
                                SLOT_STATEMENT),
                     SITE_BEFORE, 0.5);
}

void move_statement(Proposer *proposer, const Node *statement)
{
    const Node *next = node_next(statement);
    const Node *previous = node_previous(statement);

    if (statement->slot != SLOT_STATEMENT || statement->region == 0 ||
        node_has(statement, NODE_PINNED | NODE_ATTACHED))
        return;
    if (node_is(statement, IS(DECLARATION)) || holds(statement, IS(LOOP))) {
        /* Otherwise it is the neighbour that moves. */
        if (node_is(next, IS(DECLARATION)) || (next != NULL && holds(next, IS(LOOP))))
            propose_move(proposer, statement, next, SITE_AFTER, 0.3);
        return;
    }
    if (!node_is(statement, IS(EFFECT) | IS(IF) | IS_JUMP))
        return;

    const Node *up = previous;
    const Node *down = node_is(statement, IS_JUMP) ? NULL : next;

    for (guint steps = 1; steps <= MOST_MOVED; steps++) {
        if (!node_is(statement, IS_JUMP))
            propose_move(proposer, statement, up, SITE_BEFORE, 1.0 / (steps * steps * steps));
        propose_move(proposer, statement, down, SITE_AFTER, 1.0 / (steps * steps * steps));
        up = up != NULL ? node_previous(up) : NULL;
        down = down != NULL ? node_next(down) : NULL;
    }
    move_across(proposer, statement);
}

void propose_beside(Proposer *proposer, const Node *statement, const char *text, double before,
                    double after)
{
    for (SiteKind side = SITE_BEFORE; side <= SITE_AFTER; side++) {
        if (!site_fits(statement, side) ||
            (side == SITE_AFTER && (node_next(statement) != NULL || node_is(statement, IS_JUMP))))
            continue;

        Edit edit = edit_inserting(proposer, statement, side, text);

        propose_edit(proposer, &edit, TRAITS, side == SITE_BEFORE ? before : after);
    }
}

static gboolean same_text(const Source *source, const Node *a, const Node *b)
{
    return a != NULL && b != NULL && a != b &&
           text_equal(source_text(source, a), source_text(source, b));
}

/* Whether a statement could stand at another's place: it jumps only where there is a way out. */
static gboolean fits_at(const Node *copied, const Node *place)
{
    gboolean in_loop = node_is(node_ancestor(place, IS(LOOP) | IS(FUNCTION)), IS(LOOP));

    if (node_is(copied, IS_JUMP))
        return FALSE;
    EACH_UNDER (node, copied)
        if ((node_is(node, IS(BREAK) | IS(CONTINUE)) && (!in_loop || node->size > 1)) ||
            (node_is(node, IS(UNARY) | IS(EXPRESSION) | IS(TYPE) | IS(FIELD)) &&
             node_has(node, TRAIT_ROOTED) && node->region != place->region &&
             (node_is(node, IS(UNARY) | IS(EXPRESSION)) ||
              node_ancestor(node, IS(CLASS)) != node_ancestor(place, IS(CLASS)))))
            return FALSE;
    return TRUE;
}

static void insert_sibling(Proposer *proposer, const Node *statement, const Stock *stock)
{
    const Source *source = proposer->source;
    const Node *copied = stock->first;
    const Node *stranger = terms_stranger(terms_of(proposer->suspicion), source, copied);
    double before = 0.5 * stock_nearness(stock, source, statement) * MIN(1, 10.0 / copied->size);
    double after = before;
    guint renamings = 0;

    /* Elsewhere it stands beside a statement like one of those here. */
    EACH (const Node, use, stock->all) {
        if (same_text(source, node_next(use), statement) ||
            same_text(source, node_previous(use), node_previous(statement)))
            before = 1;
        if (same_text(source, node_previous(use), statement))
            after = 1;
    }
    if (same_text(source, copied, statement) || copied == statement ||
        same_text(source, copied, node_previous(statement)) || copied == node_previous(statement))
        before = after = 0.01;
    if (stranger == NULL) {
        propose_beside(
            proposer, statement,
            reindent(proposer, keep(proposer, source_text(source, copied)), copied, statement),
            before, after);
        return;
    }
    EACH_TERM (term, proposer)
        if (term->is_local && term->expression.kinds != KIND_FUNCTION && before > 0.05 &&
            renamings++ < MOST_RENAMINGS &&
            (term->assignable || !node_has(stranger, NODE_TARGET)) &&
            !g_str_equal(term->expression.text, proposer->words->self)) {
            const char *renamed =
                rename_in(proposer, copied, source_text(source, stranger), term->expression.text);
            double weight = 0.3 * term->expression.weight;

            propose_beside(proposer, statement, reindent(proposer, renamed, copied, statement),
                           before * weight, after * weight);
        }
}

static void insert_assignment(Proposer *proposer, const Node *statement, Expression target,
                              Expression value, double prior)
{
    const char *text =
        statement_text(proposer, spell(proposer, proposer->words->assign, target.text, value.text));
    const Typing *typing = typing_at(proposer);

    prior *= target.weight * value.weight *
             typing_holds(typing, typing_of_text(typing, target.text), value);
    propose_beside(proposer, statement, text, prior, prior);
}

static void insert_assignments(Proposer *proposer, const Node *statement, Expression target)
{
    guint values = 0;

    for (const char *sign = "+-"; (target.kinds & KIND_NUMBER) && *sign != '\0'; sign++) {
        gboolean doubles = operator_find(proposer->words, text_of("++")) != NULL;
        const char *step =
            format(proposer, doubles ? "%1$s%2$c%2$c" : "%1$s %2$c= 1", target.text, *sign);
        double prior = (*sign == '+' ? 0.4 : 0.2) * target.weight;

        propose_beside(proposer, statement, statement_text(proposer, step), prior, prior);
    }
    EACH_IDIOM (idiom, proposer->words->constants)
        if (idiom->commonness >= 0.5)
            insert_assignment(
                proposer, statement, target,
                expression_idiom(proposer, idiom, (Expression){0}, (Expression){0}),
                (target.kinds == KIND_BOOLEAN ? 0.5 : 0.15) *
                    MAX(fit(target.kinds, idiom->gives), idiom->gives == KIND_NOTHING ? 0.2 : 0));
    EACH_TERM (term, proposer) {
        Expression value = term->expression;

        if (!(value.kinds &
              (target.kinds == KIND_NOTHING ? ~(guint)KIND_FUNCTION : target.kinds)) ||
            g_str_equal(value.text, target.text) || values++ >= MOST_VALUES)
            continue;
        insert_assignment(proposer, statement, target, value, 0.15);
        if (value.kinds == KIND_NUMBER)
            insert_assignment(
                proposer, statement, target,
                expression_join(proposer, value, "+", expression_atom("1", KIND_NUMBER)), 0.05);
    }
}

void insert_statement(Proposer *proposer, const Node *statement)
{
    guint assigned = 0;

    if (statement->slot != SLOT_STATEMENT || statement->region == 0)
        return;
    EACH (const Stock, stock, proposer->larder->statements)
        if (fits_at(stock->first, statement))
            insert_sibling(proposer, statement, stock);
    EACH_TERM (term, proposer)
        if (term->assignable && term->expression.kinds != KIND_FUNCTION &&
            assigned++ < MOST_ASSIGNED)
            insert_assignments(proposer, statement, term->expression);
}

static void replace_jump(Proposer *proposer, const Node *jump, const char *with, double prior)
{
    gboolean terminated =
        proposer->source->text.data[jump->end - 1] == *proposer->words->terminator;

    propose_text(proposer, jump->start, jump->end - terminated, with, 0, prior);
}

void change_jump(Proposer *proposer, const Node *node)
{
    const Vocabulary *words = proposer->words;
    const Node *around = node_ancestor(node, IS(LOOP) | IS(SWITCH) | IS(FUNCTION));
    gboolean in_loop = node_is(node_ancestor(node, IS(LOOP) | IS(FUNCTION)), IS(LOOP));

    if (around == NULL || !node_has(node, NODE_STATEMENT))
        return;
    if (node_is(node, IS(RETURN) | IS(BREAK) | IS(CONTINUE)) && in_loop) {
        double prior = node->size > 1 ? 0.1 : 1;

        replace_jump(proposer, node, words->break_loop, prior);
        replace_jump(proposer, node, words->continue_loop, prior);
    }
    if (node->region == 0)
        return;
    if (node_is(node, IS(BREAK) | IS(CONTINUE)))
        replace_jump(proposer, node, words->return_nothing, 0.3);
    if (node_is(node, IS(EFFECT)) && node_next(node) == NULL && node_count(node, SLOT_VALUE) == 1 &&
        may_return(proposer, expression_of(proposer, node + 1)) &&
        !node_is(node + 1, IS(ASSIGN) | IS(UPDATE) | IS(EXPRESSION)))
        propose_text(proposer, node->start, node->end,
                     spell(proposer, words->return_value,
                           keep(proposer, source_text(proposer->source, node)), ""),
                     0, 0.8);

    /* A branch or a case that falls through where it should have left. */
    if (node->slot == SLOT_STATEMENT && node_next(node) == NULL && !node_is(node, IS_JUMP) &&
        node_parent(node)->slot != SLOT_BODY) {
        if (in_loop || !(node_is(around, IS(FUNCTION)) || node_has(around, NODE_EXCLUSIVE)))
            propose_beside(proposer, node, statement_text(proposer, words->break_loop), 0, 0.8);
        if (in_loop)
            propose_beside(proposer, node, statement_text(proposer, words->continue_loop), 0, 0.6);
        proposer->flags |= CANDIDATE_REMOVES;
        propose_beside(proposer, node, statement_text(proposer, words->return_nothing), 0, 0.5);
    }
}
