#include "repair/propose.h"

#include <string.h>

#include "syntax/scope.h"

/* A hole travels inside its text: these bytes, the first followed by a digit for its traits. */
#define HOLE_OPEN '\001'
#define HOLE_CLOSE '\002'

#define LEAVES_UNUSED 0.05

void proposer_init(Proposer *proposer, Suspicion *suspicion, const Test *lead, Pantry *pantry,
                   GPtrArray *out)
{
    *proposer = (Proposer){
        .suspicion = suspicion,
        .source = suspicion->unit->source,
        .words = suspicion->unit->source->language->vocabulary,
        .lead = lead,
        .pantry = pantry,
        .larder = pantry_larder(pantry, suspicion->unit),
        .most = G_MAXDOUBLE,
        .out = out,
        .strings = g_string_chunk_new(4096),
    };
}

void proposer_clear(Proposer *proposer)
{
    g_string_chunk_free(proposer->strings);
    g_clear_pointer(&proposer->tallies, g_hash_table_unref);
}

Expression expression_hole(Proposer *proposer, Expression condition)
{
    condition.text = format(proposer, "%c%d%s%c", HOLE_OPEN, condition.traits / TRAIT_EFFECTS,
                            condition.text, HOLE_CLOSE);
    return condition;
}

static void open_hole(Edit *edit)
{
    char *open = strchr(edit->text, HOLE_OPEN);
    char *close = open != NULL ? strchr(open, HOLE_CLOSE) : NULL;

    if (close == NULL || close < open + 2)
        return;
    edit->hole_traits = (open[1] - '0') * TRAIT_EFFECTS;
    edit->hole_tested = TRUE;
    edit->hole_start = open - edit->text;
    edit->hole_end = close - edit->text - 2;
    memmove(close, close + 1, strlen(close));
    memmove(open, open + 2, strlen(open + 1));
}

static gboolean withhold(Proposer *proposer, double prior)
{
    if (prior >= proposer->least && prior < proposer->most)
        return FALSE;
    proposer->withheld += prior;
    return TRUE;
}

gboolean is_withheld(Proposer *proposer, double prior)
{
    /* Types may yet lower a prior that is too high into the range. */
    return (prior < proposer->least || typing_at(proposer) == NULL) && withhold(proposer, prior);
}

/* A loop's terms include its own variable, which a statement or a guard outside it cannot use. */
static gboolean escapes_loop(const Proposer *proposer, const Edit *edit)
{
    const Node *loop = proposer->suspicion->node;
    const Node *first = node_is(loop, IS(LOOP)) ? node_child(loop, SLOT_INIT) : NULL;
    gboolean guards = edit->start == loop->start && edit->hole_end > 0;

    if (!node_is(first, IS(DECLARATION)) || node_has(first, NODE_HOISTED) ||
        !(guards || edit->kind >= SITE_BEFORE))
        return FALSE;
    EACH_UNDER (name, first) {
        Text rest = text_of(edit->text);

        rest.size = guards ? edit->hole_end : rest.size;
        for (Text word; node_has(name, NODE_BINDS) && text_next_token(&rest, &word);)
            if (text_equal(word, source_text(proposer->source, name)))
                return TRUE;
    }
    return FALSE;
}

static gboolean relates(const Vocabulary *words, Text token)
{
    const Operator *row = text_is_word(token) ? NULL : operator_find(words, token);

    return row != NULL &&
           (row->class == OPERATOR_ORDER || row->class == OPERATOR_EQUALITY || text_is(token, "="));
}

/* Whether a text compares something with itself, or assigns it to itself. */
static gboolean is_reflexive(const Vocabulary *words, const char *text)
{
    Text rest = text_of(text);

    for (Text token; text_next_token(&rest, &token);)
        if (relates(words, token) &&
            text_equal(text_trim((Text){text, token.data - text}), text_trim(rest)))
            return TRUE;
    return FALSE;
}

/* Such an edit can only be a way to drop an assignment or force a condition. */
static gboolean makes_reflexive(Proposer *proposer, const Edit *edit)
{
    const Source *source = proposer->source;
    const Node *node = node_spanning(source->root, edit->start, edit->end);

    while (node != NULL && !node_is(node, IS(BINARY) | IS(ASSIGN)) &&
           node_has(node, NODE_VALUE | NODE_TARGET))
        node = node_parent(node);
    if (!node_is(node, IS(BINARY) | IS(ASSIGN)) || (proposer->flags & CANDIDATE_RESTORES))
        return FALSE;

    g_autofree char *text =
        g_strdup_printf("%.*s%s%.*s", TEXT_ARGS(source_slice(source, node->start, edit->start)),
                        edit->text, TEXT_ARGS(source_slice(source, edit->end, node->end)));

    return is_reflexive(proposer->words, text);
}

/* Whether an edit replaces the only use of a parameter or a local variable. */
static gboolean orphans(Proposer *proposer, const Edit *edit)
{
    const Source *source = proposer->source;
    const Node *function = node_ancestor(proposer->suspicion->node, IS(FUNCTION));
    Text text = text_trim(text_of(edit->text));

    if (function == NULL || edit->start == edit->end || text.size == 0 ||
        (proposer->flags & (CANDIDATE_RESTORES | CANDIDATE_REMOVES | CANDIDATE_NEVER)))
        return FALSE;
    if (proposer->tallies == NULL)
        proposer->tallies = scope_tally(source, function);

    const Node *node = node_spanning(source->root, edit->start, edit->end);

    EACH_UNDER (name, node)
        if (node_is(name, IS(NAME)) && node_has(name, NODE_VALUE) && name->start >= edit->start &&
            name->end <= edit->end &&
            scope_count_uses(proposer->tallies, source_text(source, name)) == 1 &&
            !text_has_word(text, source_text(source, name)))
            return TRUE;
    return FALSE;
}

/* Whether an edit has an assignment go to a local variable that nothing reads afterwards, which
 * deletes it in disguise. */
static gboolean stores_in_vain(const Proposer *proposer, const Edit *edit)
{
    const Source *source = proposer->source;
    const Node *target = node_spanning(source->root, edit->start, edit->end);
    const Node *function = node_ancestor(target, IS(FUNCTION));
    Text name = text_of(edit->text);

    if (proposer->tallies == NULL || function == NULL || target->slot != SLOT_LEFT ||
        !node_is(target, IS(NAME)) || !node_is(node_parent(target), IS(ASSIGN)) ||
        node_ancestor(target, IS(LOOP)) != NULL || scope_count_uses(proposer->tallies, name) < 0)
        return FALSE;
    EACH_UNDER (inner, function)
        if (inner != function && node_is(inner, IS(FUNCTION)))
            return FALSE;
    return !text_has_word(source_slice(source, node_parent(target)->end, function->end), name);
}

Candidate *propose_edit(Proposer *proposer, const Edit *given, guint traits, double prior)
{
    if (withhold(proposer, prior))
        return NULL;
    g_autofree char *text = g_strdup(given->text);
    Edit edit = *given;

    edit.text = text;
    open_hole(&edit);
    Text old = source_slice(proposer->source, edit.start, edit.end);

    if (prior <= 0 || text_is(old, text) || escapes_loop(proposer, &edit) ||
        makes_reflexive(proposer, &edit) ||
        pantry_count_oracles(proposer->pantry, text_of(text)) >
            pantry_count_oracles(proposer->pantry, old))
        return NULL;

    g_autoptr(Candidate) candidate = candidate_new(
        proposer->family, proposer->suspicion,
        proposer->family_prior * prior *
            (orphans(proposer, &edit) || stores_in_vain(proposer, &edit) ? LEAVES_UNUSED : 1));

    candidate->traits = traits;
    candidate->flags = proposer->flags;
    if (!candidate_add(candidate, &edit))
        return NULL;
    g_ptr_array_add(proposer->out, candidate);
    return g_steal_pointer(&candidate);
}

Candidate *propose_text(Proposer *proposer, guint start, guint end, const char *text, guint traits,
                        double prior)
{
    Edit edit = {
        .unit = proposer->suspicion->unit, .start = start, .end = end, .text = (char *)text};

    return propose_edit(proposer, &edit, traits, prior);
}

Candidate *propose_token(Proposer *proposer, Text old, const char *token, double prior)
{
    guint start = (guint)(old.data - proposer->source->text.data);
    gboolean would_join = g_ascii_isalpha(*token) && start > 0 && !g_ascii_isspace(old.data[-1]);

    return propose_text(proposer, start, start + old.size,
                        would_join ? format(proposer, " %s ", token) : token, 0, prior);
}

/* Whether text put at a node would run into what is before it, as in `a - -1` or `typeof(x)`. */
static gboolean would_fuse(const Source *source, const Node *node, const char *text)
{
    char before = node->start > 0 ? source->text.data[node->start - 1] : ' ';

    return (before == *text && strchr("+-/", before) != NULL) ||
           (g_ascii_isalnum(before) && g_ascii_isalnum(*text));
}

/* Whether text may start a statement or a function's body without being taken for something else.
 */
static gboolean may_lead(Proposer *proposer, const Node *node, const char *text)
{
    const Node *statement = node_statement(node);
    gboolean leads = statement != NULL && statement->start == node->start;

    if (*text == '{')
        return !leads && node->slot != SLOT_BODY;
    return !leads || proposer->larder->terminates ||
           strchr(proposer->words->continuers, *text) == NULL;
}

Candidate *propose_expression(Proposer *proposer, const Node *node, Expression with, double prior)
{
    const Source *source = proposer->source;
    const Node *parent = node_parent(node);

    prior *= typing_replaces(typing_at(proposer), node, with);
    if (prior * with.weight <= 0)
        return NULL;
    /* `a < a` and `a - a` are constants in disguise. */
    if (node_is(parent, IS(BINARY)) && !text_among(source_token(source, parent), "+ *") &&
        text_is(source_text(source,
                            node_child(parent, node->slot == SLOT_LEFT ? SLOT_RIGHT : SLOT_LEFT)),
                with.text))
        return NULL;
    /* Parentheses that only the old expression needed go with it. */
    if (node_is(parent, IS(PARENTHESES)) && with.binds > expression_binds(source, node) &&
        with.binds >= expression_needs(source, parent) && node_has(parent, NODE_VALUE))
        node = parent;

    const char *text = operand(proposer, with, expression_needs(source, node));

    if (!may_lead(proposer, node, text) || (node->slot == SLOT_OBJECT && g_ascii_isdigit(*text)))
        return NULL;
    if (would_fuse(source, node, text))
        text = format(proposer, " %s", text);

    Edit edit = {proposer->suspicion->unit,
                 node->start,
                 node->end,
                 (char *)text,
                 .hole_end =
                     node->slot != SLOT_CALLEE && node_has(node, NODE_VALUE) ? strlen(text) : 0,
                 .hole_traits = with.traits,
                 .hole_tested = expression_is_tested(source, node)};

    return propose_edit(proposer, &edit, with.traits, prior * with.weight);
}
