/* Edits that put one literal, variable or member in the place of another. */
#include <math.h>
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

static gboolean is_octal(const char *literal)
{
    return literal[0] == '0' && g_ascii_isdigit(literal[1]) && strpbrk(literal, ".eE") == NULL;
}

/* In the base, width, case and type that the literal is written in. `suffix` is where it ends. */
static const char *respell_number(Proposer *proposer, const char *literal, const char *suffix,
                                  double value)
{
    gboolean hexadecimal = g_ascii_strncasecmp(literal, "0x", 2) == 0;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (hexadecimal && value >= 0)
        return format(proposer,
                      strpbrk(literal + 2, "abcdef") != NULL ? "%.2s%0*lx%s" : "%.2s%0*lX%s",
                      literal, (int)(suffix - literal) - 2, (unsigned long)value, suffix);
    if (is_octal(literal) && value > 0)
        return format(proposer, "0%lo%s", (unsigned long)value, suffix);
    g_ascii_formatd(digits, sizeof digits, "%.15g", value);
    return format(proposer, "%s%s%s", digits,
                  strchr(literal, '.') != NULL && strpbrk(digits, ".e") == NULL ? ".0" : "",
                  suffix);
}

/* A tolerance is wrong by orders of magnitude, and mostly by being too loose. */
static void change_exponent(Proposer *proposer, const Node *node, const char *literal)
{
    enum { FINEST = 16 };
    const char *exponent = strrchr(literal, '-');
    char *suffix;
    int old = exponent != NULL ? (int)g_ascii_strtoll(exponent + 1, &suffix, 10) : 0;

    for (int new = 1; exponent != NULL &&new <= FINEST; new ++)
        propose_expression(proposer, node,
                           expression_atom(format(proposer, "%.*s-%d%s", (int)(exponent - literal),
                                                  literal, new, suffix),
                                           KIND_NUMBER),
                           (new > old ? 0.15 : 0.05) * (new % 3 == 0 ? 2 : 1));
}

/* Nobody writes `x + 0` or `x * 1`, and dropping the operand does the same. */
static gboolean is_neutral(const Source *source, const Node *node, double value)
{
    const Node *parent = node_parent(node);

    const char *operators = node->slot == SLOT_LEFT ? (value == 0 ? "+" : "")
                            : value == 0            ? "+ -"
                                                    : "*";

    return node_is(parent, IS(BINARY)) && (value == 0 || value == 1) &&
           text_among(source_token(source, parent), operators);
}

static void change_number(Proposer *proposer, const Node *node)
{
    const char *literal = keep(proposer, source_text(proposer->source, node));
    char *end;
    double value = is_octal(literal) ? (double)g_ascii_strtoull(literal, &end, 8)
                                     : g_ascii_strtod(literal, &end);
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
    const char *suffixes = proposer->words->suffixes;
    gboolean is_plain = end > literal && (strlen(end) <= 1 ||
                                          (suffixes != NULL && end[strspn(end, suffixes)] == '\0'));

    change_exponent(proposer, node, is_plain ? literal : "");
    for (gsize i = 0; is_plain && i < G_N_ELEMENTS(others); i++)
        if (others[i].value != value && !is_neutral(proposer->source, node, others[i].value) &&
            (value != floor(value) || others[i].value == floor(others[i].value)) &&
            (others[i].value > 0 || !node_is(node_parent(node), IS(UNARY))))
            propose_expression(
                proposer, node,
                expression_atom(respell_number(proposer, literal, end, others[i].value),
                                KIND_NUMBER),
                others[i].prior);
    if (node_is(node_parent(node), IS(UNARY)) && is_plain)
        propose_expression(proposer, node_parent(node),
                           expression_atom(respell_number(proposer, literal, end, 0), KIND_NUMBER),
                           value == 1 ? 1 : 0.25);
    EACH (const Stock, stock, proposer->larder->literals)
        if (node_is(stock->first, IS(NUMBER)))
            propose_expression(proposer, node, expression_of(proposer, stock->first),
                               0.06 * stock_nearness(stock, proposer->source, node));
}

/* In the case that it is written in. */
static void flip_boolean(Proposer *proposer, const Node *node)
{
    const char *const *pairs = proposer->words->booleans;

    for (gsize i = 0; i < G_N_ELEMENTS(proposer->words->booleans) && pairs[i] != NULL; i++)
        if (text_is(source_text(proposer->source, node), pairs[i]))
            propose_expression(proposer, node, expression_atom(pairs[i ^ 1], KIND_BOOLEAN), 1);
}

/* A character that is a number may be off by one or in the wrong case. */
static void change_character(Proposer *proposer, const Node *node, char old)
{
    const char others[] = {(char)(old + 1), (char)(old - 1), g_ascii_toupper(old),
                           g_ascii_tolower(old)};

    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i] != old && g_ascii_isprint(others[i]) && strchr("\\'", others[i]) == NULL)
            propose_expression(proposer, node,
                               expression_atom(format(proposer, "'%c'", others[i]), KIND_NUMBER),
                               0.3);
}

void change_literal(Proposer *proposer, const Node *node)
{
    const Vocabulary *words = proposer->words;
    Text text = source_text(proposer->source, node);

    if (text.size == 3 && text.data[0] == '\'')
        change_character(proposer, node, text.data[1]);
    if (node_is(node, IS(NUMBER)))
        change_number(proposer, node);
    else if (node_is(node, IS(BOOLEAN)))
        flip_boolean(proposer, node);

    EACH_IDIOM (idiom, words->constants)
        propose_expression(proposer, node,
                           expression_idiom(proposer, idiom, (Expression){0}, (Expression){0}),
                           idiom->gives == kinds_of(proposer, node) ? 0.1
                           : node_is(node, IS(NULL))                ? 0.05
                                                                    : 0.004);
}

/* What could stand where a variable does. Any condition may be a flag, and a target is to take the
 * value that it is given, whatever it held. */
static guint kinds_wanted(Proposer *proposer, const Node *node)
{
    const Node *given = node->slot == SLOT_LEFT && node_has(node, NODE_TARGET)
                            ? node_child(node_parent(node), SLOT_RIGHT)
                            : NULL;
    guint kinds = kinds_of(proposer, node);

    if (kinds != 0 && expression_is_tested(proposer->source, node))
        return kinds | KIND_BOOLEAN;
    return kinds != 0 && given != NULL ? kinds | kinds_of(proposer, given) : kinds;
}

void replace_variable(Proposer *proposer, const Node *node)
{
    Text text = source_text(proposer->source, node);
    guint kinds = kinds_wanted(proposer, node);
    gboolean is_target = node_has(node, NODE_TARGET);
    double prior = node_is(node, IS_LITERAL) ? 0.12 : 1;

    if (node->slot == SLOT_CALLEE && !node_is(node, IS(NAME)))
        return;
    /* A variable that held nothing may be wrong just for that, and says little of the right one. */
    if (kinds == KIND_NOTHING || (is_target && (kinds & KIND_NOTHING)))
        kinds = 0;
    EACH_TERM (term, proposer) {
        const Expression *with = &term->expression;
        double fits = kinds == 0 ? 0.6
                      : with->kinds == KIND_NOTHING
                          ? 0.1
                          : MAX(fit(with->kinds, kinds), term->is_local ? 0.12 : 0);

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

/* The same, or one is the other's first word. */
static gboolean is_akin(Text a, Text b)
{
    Text shorter = a.size < b.size ? a : b;
    Text longer = a.size < b.size ? b : a;

    return shorter.size > 0 && memcmp(shorter.data, longer.data, shorter.size) == 0 &&
           (longer.size == shorter.size || !g_ascii_islower(longer.data[shorter.size]));
}

/* The two sides of an assignment tend to share a name, as in `self.size = size`. Says how well a
 * new name for one side would, if the old one does not. */
static double echo_odds(const Source *source, const Node *side, Text name)
{
    const Node *parent = node_parent(side);
    gboolean is_value = side->slot == SLOT_RIGHT || side->slot == SLOT_VALUE;
    const Node *other = !node_is(parent, IS(ASSIGN) | IS(DECLARATOR) | IS(PAIR)) ? NULL
                        : is_value                                               ? parent + 1
                                   : node_child(parent, SLOT_RIGHT);
    Text echoed = source_last_name(source, other);

    return is_akin(echoed, name) && !is_akin(echoed, source_last_name(source, side)) ? 0.8 : 0;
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
    if (typing_at(proposer) != NULL)
        return;

    Text object = source_text(source, node + 1);
    Text name = source_text(source, key);
    guint kinds =
        node->slot == SLOT_CALLEE ? KIND_FUNCTION : kinds_wanted(proposer, node) & ~KIND_NOTHING;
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
                         MAX(MAX(any, likeness * (exists ? 0.6 : 1)),
                             echo_odds(source, node, text_of(other))));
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
                         MAX(name_odds(name, sibling_name) * stock_nearness(stock, source, node),
                             echo_odds(source, node, sibling_name)));
    }
}
