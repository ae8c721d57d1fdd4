/* Edits inside strings and regular expressions. */
#include <math.h>
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"
#include "repair/regex.h"

/* NULL if it would take more than the usual escapes. */
static const char *escape(Proposer *proposer, Text text, char quote)
{
    g_autoptr(GString) out = g_string_new(NULL);

    for (gsize i = 0; i < text.size; i++) {
        const char *plain = "\n\r\t\\";
        const char *special = text.data[i] != '\0' ? strchr(plain, text.data[i]) : NULL;

        if (special != NULL)
            g_string_append_printf(out, "\\%c", "nrt\\"[special - plain]);
        else if (g_ascii_iscntrl(text.data[i]) || (quote == '`' && text.data[i] == '$'))
            return NULL;
        else
            g_string_append_printf(out, text.data[i] == quote ? "\\%c" : "%c", text.data[i]);
    }
    return g_utf8_validate(out->str, -1, NULL) ? keep(proposer, text_of(out->str)) : NULL;
}

/* If the literal holds the part of the actual text that differs from the expected, mends that. */
static void follow_expectation(Proposer *proposer, const Node *node, Text inside)
{
    enum { CONTEXT = 6, LONGEST = 60 };
    Text actual = text_of(proposer->lead->actual);
    Text expected = text_of(proposer->lead->expected);
    char quote = inside.data[-1];
    gsize least = MIN(actual.size, expected.size);
    gsize head = 0;
    gsize tail = 0;

    while (head < least && actual.data[head] == expected.data[head])
        head++;
    while (head + tail < least &&
           actual.data[actual.size - 1 - tail] == expected.data[expected.size - 1 - tail])
        tail++;
    if (expected.size - head - tail > LONGEST)
        return;

    for (gsize before = MIN(head, CONTEXT) + 1; before-- > 0;) {
        for (gsize after = MIN(tail, CONTEXT) + 1; after-- > 0;) {
            gsize from = head - before;
            const char *old = escape(
                proposer, (Text){actual.data + from, actual.size - tail + after - from}, quote);
            const char *new = escape(
                proposer, (Text){expected.data + from, expected.size - tail + after - from}, quote);
            const char *at = old && new &&*old != '\0'
                                 ? memmem(inside.data, inside.size, old, strlen(old))
                                 : NULL;

            if (at != NULL) {
                guint start = at - proposer->source->text.data;
                const char *mended =
                    format(proposer, "%.*s%s%.*s", (int)(start - node->start),
                           proposer->source->text.data + node->start, new,
                           (int)(node->end - start - strlen(old)), at + strlen(old));

                propose_text(proposer, node->start, node->end, mended, 0,
                             MIN(1, 0.15 * (double)(strlen(old) + 1)));
            }
        }
    }
}

/* Other text between a literal's own quotes. */
static Expression requoted(Proposer *proposer, const Node *literal, const char *inside)
{
    Quoted parts = source_quoted(proposer->source, literal);

    return expression_atom(
        format(proposer, "%.*s%s%.*s", TEXT_ARGS(parts.open), inside, TEXT_ARGS(parts.close)),
        KIND_STRING);
}

void change_string(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    Text inside = literal_inside(source, node);
    Text trimmed = text_trim(inside);
    char quote = inside.data[-1];

    follow_expectation(proposer, node, inside);
    if (node_is(node, IS(TEMPLATE)))
        return;

    g_autofree char *lower = g_ascii_strdown(inside.data, (gssize)inside.size);
    const char *const neighbours[] = {keep(proposer, trimmed),
                                      format(proposer, "%.*s ", TEXT_ARGS(inside)),
                                      format(proposer, " %.*s", TEXT_ARGS(inside)),
                                      lower,
                                      "",
                                      " "};

    for (gsize i = 0; i < G_N_ELEMENTS(neighbours); i++)
        if (!g_str_has_suffix(neighbours[i], "\\"))
            propose_expression(proposer, node, requoted(proposer, node, neighbours[i]), 0.15);
    EACH (const Stock, stock, proposer->larder->literals)
        if (node_is(stock->first, IS(STRING)))
            propose_expression(proposer, node, expression_of(proposer, stock->first),
                               0.4 * stock_nearness(stock, source, node) *
                                   name_odds(inside, literal_inside(source, stock->first)));

    proposer->flags |= CANDIDATE_BORROWS;
    EACH (const char, clue, pantry_clues(proposer->pantry, proposer->lead)) {
        const char *escaped = escape(proposer, text_of(clue), quote);

        if (escaped != NULL)
            propose_expression(proposer, node, requoted(proposer, node, escaped),
                               0.01 + 0.5 * pow(text_likeness(inside, text_of(escaped)), 2));
    }
}

typedef struct {
    Proposer *proposer;
    const Node *node;
} RegexPlace;

static gboolean file_has_pattern_with(Proposer *proposer, const char *construct)
{
    EACH (const Stock, stock, proposer->larder->literals) {
        Text text = source_text(proposer->source, stock->first);

        if (node_is(stock->first, IS(REGEX)) &&
            memmem(text.data, text.size, construct, strlen(construct)) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* People keep to the constructs that they already use. */
static void propose_regex(const char *pattern, const char *flags, double likelihood, gpointer data)
{
    static const char *const constructs[] = {"\\b", "(?:", "(?=", "(?!", "(?<", "*?", "+?", "{"};
    const RegexPlace *place = data;
    Proposer *proposer = place->proposer;
    char quote = *source_quoted(proposer->source, place->node).close.data;
    g_autoptr(GString) text =
        g_string_new(quote == '/' ? format(proposer, "/%s/%s", pattern, flags)
                                  : requoted(proposer, place->node, pattern).text);

    /* A pattern in a raw string has its flags elsewhere, and no need to escape a slash. */
    if (quote != '/' && (*flags != '\0' || strchr(pattern, quote) != NULL))
        return;
    if (quote != '/')
        g_string_replace(text, "\\/", "/", 0);
    if (!file_has_pattern_with(proposer, "(?:") && strstr(text->str, "\\(?:") == NULL &&
        strstr(text->str, "(?:") != NULL) {
        propose_expression(proposer, place->node, expression_atom(text->str, KIND_REGEX),
                           0.2 * likelihood);
        g_string_replace(text, "(?:", "(", 0);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(constructs); i++)
        if (strstr(text->str, constructs[i]) != NULL &&
            !file_has_pattern_with(proposer, constructs[i]))
            likelihood *= 0.25;
    propose_expression(proposer, place->node, expression_atom(text->str, KIND_REGEX),
                       likelihood * familiarity(proposer, text->str));
}

void change_regex(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    Text pattern = literal_inside(source, node);
    g_autoptr(GPtrArray) siblings = pantry_patterns(proposer->pantry, proposer->suspicion->unit);
    RegexIngredients ingredients = {pantry_clues(proposer->pantry, proposer->lead), siblings};
    Text close = source_quoted(source, node).close;
    g_autoptr(GString) slashed = g_string_new_len(pattern.data, (gssize)pattern.size);

    proposer->flags |= CANDIDATE_PATTERN;
    if (*close.data != '/') {
        g_string_replace(slashed, "\\/", "/", 0);
        g_string_replace(slashed, "/", "\\/", 0);
    }
    regex_neighbours(text_of(slashed->str),
                     (Text){close.data + 1, *close.data == '/' ? close.size - 1 : 0}, &ingredients,
                     propose_regex, &(RegexPlace){proposer, node});
    EACH (const Stock, stock, proposer->larder->literals)
        if (node_is(stock->first, IS(REGEX)))
            propose_expression(
                proposer, node, expression_of(proposer, stock->first),
                2 * pow(text_likeness(pattern, literal_inside(source, stock->first)), 2));
}
