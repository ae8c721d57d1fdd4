/* A goal in words, and in the text of its rival. */
#include "amplify/goal.h"
#include "amplify/target.h"
#include "syntax/expression.h"

/* The condition is still evaluated, since it may have effects. */
static GBytes *forced(const Source *source, const Node *node, gboolean outcome)
{
    const Vocabulary *words = source->language->vocabulary;
    g_autofree char *text =
        g_strdup_printf(" ((%.*s) %s %s)", TEXT_ARGS(source_text(source, node)),
                        outcome ? words->or : words->and, outcome ? words->yes : words->no);

    return source_splice(source, node->start, node->end, text_of(text));
}

static GBytes *skipped(const Source *source, const Node *list, const char *jump)
{
    const Node *first = node_child(list, SLOT_STATEMENT);
    g_autofree char *text = g_strconcat(jump, source->language->vocabulary->terminator, NULL);
    const Node *last = first != NULL ? first : list;

    while (first != NULL && node_next(last) != NULL)
        last = node_next(last);
    if (first == NULL && node_is(list, IS(BLOCK) | IS(CASE)))
        return NULL;
    return source_splice(source, first != NULL ? first->start : list->start, last->end,
                         text_of(text));
}

GBytes *goal_rival(const Goal *goal)
{
    const Source *source = goal->unit->source;
    const Vocabulary *words = source->language->vocabulary;

    if (goal->branch == NULL)
        return goal->mutant != NULL ? mutant_text(goal->mutant) : NULL;
    if (goal->branch->decision == DECISION_CONDITION)
        return forced(source, goal->node, !goal->outcome);
    if (goal->branch->decision == DECISION_CASE)
        return skipped(source, goal->node, words->break_loop);
    if (goal->branch->decision == DECISION_ITEMS && goal->outcome &&
        node_child(goal->node, SLOT_BODY) != NULL)
        return skipped(source, node_child(goal->node, SLOT_BODY), words->continue_loop);
    return NULL;
}

guint goal_offset(const Goal *goal)
{
    return goal->branch != NULL && goal->branch->node == goal->node ? branch_offset(goal->branch)
                                                                    : goal->node->start;
}

char *goal_code(const Goal *goal)
{
    const Source *source = goal->unit->source;
    const Node *body = node_child(goal->node, SLOT_BODY);

    if (goal->branch != NULL)
        return target_excerpt(branch_text(source, goal->node));
    return target_excerpt(goal->mutant == NULL && body != NULL
                              ? source_slice(source, goal->node->start, body->start)
                              : source_text(source, goal->node));
}

static char *denial(const Source *source, const Node *node)
{
    const Operator *row = node_is(node, IS(BINARY)) ? operator_of(source, node) : NULL;

    if (expression_is_negation(source, node))
        return g_strdup_printf(
            "when %.*s",
            TEXT_ARGS(source_text(source, node_unwrap(node_child(node, SLOT_OPERAND)))));
    if (row != NULL && row->opposite != NULL &&
        (row->class == OPERATOR_ORDER || row->class == OPERATOR_EQUALITY))
        return g_strdup_printf(
            "when %.*s %s %.*s", TEXT_ARGS(source_text(source, node_child(node, SLOT_LEFT))),
            row->opposite, TEXT_ARGS(source_text(source, node_child(node, SLOT_RIGHT))));
    return g_strdup_printf("unless %.*s", TEXT_ARGS(source_text(source, node)));
}

char *goal_circumstance(const Goal *goal)
{
    static const char *const templates[][2] = {
        [DECISION_CONDITION] = {NULL, "when %1"},
        [DECISION_PRESENCE] = {"when %1 is missing", "when %1 is given"},
        [DECISION_ITEMS] = {"after the last item", "when there are items"},
        [DECISION_CASE] = {NULL, "for %1"},
        [DECISION_SWITCH] = {"when no case matches", NULL},
        [DECISION_CATCH] = {NULL, "after catching an error"},
    };
    g_autofree char *code = goal_code(goal);
    g_autoptr(GString) words = g_string_new(NULL);

    if (goal->mutant != NULL) {
        g_string_printf(words, "because of %s", code);
    } else if (goal->branch != NULL && templates[goal->branch->decision][goal->outcome] != NULL) {
        FILL(words, templates[goal->branch->decision][goal->outcome], code);
    } else if (goal->branch != NULL) {
        g_autofree char *denied = denial(goal->unit->source, node_unwrap(goal->node));

        g_string_assign(words, denied);
    }
    g_string_truncate(words, words->len - g_str_has_suffix(words->str, ":"));
    for (guint i = goal->path != NULL ? goal->path->len : 0; i-- > 0;) {
        g_autofree char *part = goal_circumstance(goal->path->pdata[i]);

        g_string_prepend(g_string_prepend(words, " and "), part);
    }
    return target_excerpt((Text){words->str, words->len});
}
