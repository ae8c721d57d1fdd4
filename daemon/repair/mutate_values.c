/* Edits that put one literal, variable or member in the place of another. */
#include <math.h>
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"
#include "repair/regex.h"

/* In the base, width and case that the literal is written in. */
static const char *respell_number(Proposer *proposer, const char *literal, double value)
{
    gboolean hexadecimal = g_ascii_strncasecmp(literal, "0x", 2) == 0;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (!hexadecimal || value < 0)
        return keep(proposer, text_of(g_ascii_formatd(digits, sizeof digits, "%.15g", value)));
    return format(proposer, strpbrk(literal + 2, "abcdef") != NULL ? "%.2s%0*lx" : "%.2s%0*lX",
                  literal, (int)strlen(literal) - 2, (unsigned long)value);
}

static void change_number(Proposer *proposer, const Node *node)
{
    const char *literal = keep(proposer, source_text(proposer->source, node));
    char *end;
    double value = g_ascii_strtod(literal, &end);
    const struct {
        double value, prior;
    } others[] = {
        {value + 1, 1},     {value - 1, value == 0 ? 0.5 : 1},
        {0, 0.25},          {1, 0.2},
        {value + 2, 0.1},   {value - 2, 0.08},
        {value * 2, 0.08},  {value / 2, 0.05},
        {value * 10, 0.05}, {value / 10, 0.05},
        {-1, 0.05},         {2, 0.05},
    };

    for (gsize i = 0; *end == '\0' && i < G_N_ELEMENTS(others); i++)
        if (others[i].value != value &&
            (value != floor(value) || others[i].value == floor(others[i].value)) &&
            (others[i].value >= 0 || !node_is(node_parent(node), IS(UNARY))))
            propose_expression(
                proposer, node,
                expression_atom(respell_number(proposer, literal, others[i].value), KIND_NUMBER),
                others[i].prior);
    EACH (const Stock, stock, proposer->larder->literals)
        if (node_is(stock->first, IS(NUMBER)))
            propose_expression(proposer, node, expression_of(proposer, stock->first),
                               0.06 * stock_nearness(stock, proposer->source, node));
}

void change_literal(Proposer *proposer, const Node *node)
{
    const Vocabulary *words = proposer->words;
    gboolean is_yes = text_is(source_text(proposer->source, node), words->yes);

    if (node_is(node, IS(NUMBER)))
        change_number(proposer, node);
    else if (node_is(node, IS(BOOLEAN)))
        propose_expression(proposer, node,
                           expression_atom(is_yes ? words->no : words->yes, KIND_BOOLEAN), 1);

    EACH_IDIOM (idiom, words->constants)
        propose_expression(proposer, node,
                           expression_idiom(proposer, idiom, (Expression){0}, (Expression){0}),
                           idiom->gives == kinds_of(proposer, node) ? 0.1
                           : node_is(node, IS(NULL))                ? 0.05
                                                                    : 0.004);
}

static double name_odds(Text old, Text new)
{
    return 0.35 + 0.65 * pow(text_likeness(old, new), 2);
}

void replace_variable(Proposer *proposer, const Node *node)
{
    Text text = source_text(proposer->source, node);
    guint kinds = kinds_of(proposer, node);
    gboolean is_target = node_has(node, NODE_TARGET);
    double prior = node_is(node, IS_LITERAL) ? 0.12 : 1;

    if (node->slot == SLOT_CALLEE && !node_is(node, IS(NAME)))
        return;
    /* A variable that held nothing may be wrong just for that, and says little of the right one. */
    if (kinds == KIND_NOTHING || (is_target && (kinds & KIND_NOTHING)))
        kinds = 0;
    EACH_TERM (term, proposer) {
        const Expression *with = &term->expression;
        double fits = kinds == 0                    ? 0.6
                      : with->kinds == KIND_NOTHING ? 0.1
                                                    : fit(with->kinds, kinds);

        if (kinds == 0 && with->kinds == KIND_FUNCTION && node->slot != SLOT_CALLEE)
            fits = 0.02;
        if (!is_target || term->assignable)
            propose_expression(proposer, node, *with,
                               prior * fits * name_odds(text, text_of(with->text)));
    }
    if (is_target || node_is(node, IS_LITERAL) || node->slot == SLOT_OBJECT ||
        node->slot == SLOT_CALLEE || expression_is_tested(proposer->source, node))
        return;
    proposer->flags |= CANDIDATE_REMOVES;
    EACH_IDIOM (idiom, proposer->words->constants)
        propose_expression(proposer, node,
                           expression_idiom(proposer, idiom, (Expression){0}, (Expression){0}),
                           0.03 * MAX(fit(kinds, idiom->gives), 0.15));
}

/* Proposes the library names that get mixed up with the text of `node`. */
static void propose_kin(Proposer *proposer, const Node *node)
{
    for (const char *const *kin = proposer->words->kin; *kin != NULL; kin++) {
        if (!text_among(source_text(proposer->source, node), *kin))
            continue;

        g_auto(GStrv) names = g_strsplit(*kin, " ", 0);

        for (char **name = names; *name != NULL; name++)
            propose_text(proposer, node->start, node->end, *name, TRAIT_EFFECTS,
                         1.6 / g_strv_length(names));
    }
}

void replace_member(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *key = node_child(node, SLOT_KEY);

    if (node->slot == SLOT_CALLEE)
        propose_kin(proposer, node);
    if (key == NULL)
        return;
    propose_kin(proposer, key);

    Text object = source_text(source, node + 1);
    Text name = source_text(source, key);
    guint kinds =
        node->slot == SLOT_CALLEE ? KIND_FUNCTION : kinds_of(proposer, node) & ~KIND_NOTHING;
    guint traits = node->slot == SLOT_CALLEE ? TRAIT_EFFECTS : 0;
    json_t *members = terms_members(terms_of(proposer->suspicion), object);
    gboolean exists = members == NULL || json_object_get(members, keep(proposer, name)) != NULL;
    gboolean of_library =
        kinds_of(proposer, node + 1) & (KIND_STRING | KIND_LIST | KIND_NUMBER | KIND_REGEX);
    const char *other;
    json_t *other_kinds;

    json_object_foreach (members, other, other_kinds) {
        double likeness = pow(text_likeness(name, text_of(other)), 3);
        double any = of_library ? 0.004 : exists ? 0.05 : 0.1;

        propose_text(proposer, key->start, key->end, other, traits,
                     fit(json_integer_value(other_kinds), kinds) *
                         MAX(any, likeness * (exists ? 0.6 : 1)));
    }
    EACH (const Stock, stock, proposer->larder->members) {
        const Node *sibling = stock->first;
        Text sibling_name = source_text(source, node_child(sibling, SLOT_KEY));
        const char *text = keep(proposer, sibling_name);
        guint sibling_kinds = json_integer_value(json_object_get(members, text));

        if (text_equal(source_text(source, sibling + 1), object) && sibling_name.size > 0 &&
            (sibling->slot == SLOT_CALLEE) == (node->slot == SLOT_CALLEE) &&
            (sibling_kinds == 0 || fit(sibling_kinds, kinds) > 0))
            propose_text(proposer, key->start, key->end, text, traits | (sibling->flags & TRAITS),
                         name_odds(name, sibling_name) * stock_nearness(stock, source, node));
    }
}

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
    char quote = proposer->source->text.data[node->start];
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

void change_string(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    Text inside = literal_inside(source, node);
    Text trimmed = text_trim(inside);
    char quote = source->text.data[node->start];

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
            propose_expression(
                proposer, node,
                expression_atom(format(proposer, "%c%s%c", quote, neighbours[i], quote),
                                KIND_STRING),
                0.15);
    EACH (const Stock, stock, proposer->larder->literals)
        if (node_is(stock->first, IS(STRING)))
            propose_expression(proposer, node, expression_of(proposer, stock->first),
                               0.4 * stock_nearness(stock, source, node) *
                                   name_odds(inside, literal_inside(source, stock->first)));

    proposer->flags |= CANDIDATE_BORROWS;
    EACH (const char, clue, pantry_clues(proposer->pantry, proposer->lead)) {
        const char *escaped = escape(proposer, text_of(clue), quote);

        if (escaped != NULL)
            propose_expression(
                proposer, node,
                expression_atom(format(proposer, "%c%s%c", quote, escaped, quote), KIND_STRING),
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
    g_autoptr(GString) text = g_string_new(format(proposer, "/%s/%s", pattern, flags));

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

    regex_neighbours(
        pattern, source_slice(source, MIN(node->start + pattern.size + 2, node->end), node->end),
        &ingredients, propose_regex, &(RegexPlace){proposer, node});
    EACH (const Stock, stock, proposer->larder->literals)
        if (node_is(stock->first, IS(REGEX)))
            propose_expression(
                proposer, node, expression_of(proposer, stock->first),
                2 * pow(text_likeness(pattern, literal_inside(source, stock->first)), 2));
}
