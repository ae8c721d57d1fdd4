/* Puts expressions together in the file's own style, and says how natural they are. */
#include <math.h>
#include <string.h>

#include "repair/propose.h"

#define UNKNOWN_FIT 0.3
#define WRITTEN_ELSEWHERE 2.0
#define MENTIONED 3.0
#define CRASHED_ON_NOTHING 4.0

const char *keep(Proposer *proposer, Text text)
{
    return g_string_chunk_insert_len(proposer->strings, text.data, (gssize)text.size);
}

const char *format(Proposer *proposer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *text = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    return g_string_chunk_insert(proposer->strings, text);
}

const char *spell(Proposer *proposer, const char *template, const char *first, const char *second)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *quoted = g_strdelimit(g_strdup(template), "'", proposer->larder->quote);

    FILL(text, quoted, first, second);
    return g_string_chunk_insert(proposer->strings, text->str);
}

static guint evident_kinds(Proposer *proposer, const Node *node)
{
    static const guint by_role[] = {
        [ROLE_NUMBER] = KIND_NUMBER,     [ROLE_STRING] = KIND_STRING,
        [ROLE_TEMPLATE] = KIND_STRING,   [ROLE_BOOLEAN] = KIND_BOOLEAN,
        [ROLE_NULL] = KIND_NOTHING,      [ROLE_REGEX] = KIND_REGEX,
        [ROLE_ARRAY] = KIND_LIST,        [ROLE_OBJECT] = KIND_OBJECT,
        [ROLE_FUNCTION] = KIND_FUNCTION, [ROLE_UPDATE] = KIND_NUMBER,
        [ROLE_NEW] = KIND_OBJECT,        [ROLE_COMPREHENSION] = KIND_LIST,
    };
    const Operator *row = node_is(node, IS(BINARY)) ? operator_of(proposer->source, node) : NULL;

    if (expression_is_negation(proposer->source, node))
        return KIND_BOOLEAN;
    if (row == NULL || row->class == OPERATOR_LOGICAL)
        return by_role[node->role];
    if (row->class == OPERATOR_ORDER || row->class == OPERATOR_EQUALITY ||
        row->class == OPERATOR_OTHER)
        return KIND_BOOLEAN;
    if (!g_str_equal(row->token, "+"))
        return KIND_NUMBER;

    guint operands =
        kinds_of(proposer, node + 1) | kinds_of(proposer, node_child(node, SLOT_RIGHT));

    return operands & KIND_STRING ? KIND_STRING : operands & KIND_NUMBER;
}

guint kinds_of(Proposer *proposer, const Node *node)
{
    const Terms *terms = proposer->suspicion->terms;

    if (node == NULL)
        return 0;
    node = node_unwrap(node);
    if (node_is(node, IS(CAST)) && node->size > 1 && node[1].slot != SLOT_TYPE)
        return kinds_of(proposer, node + 1);

    guint seen = terms != NULL ? terms_kinds(terms, source_text(proposer->source, node)) : 0;

    return seen != 0 ? seen : evident_kinds(proposer, node);
}

double fit(guint has, guint wanted)
{
    if (has == 0 || wanted == 0)
        return UNKNOWN_FIT;
    return (has & wanted) != 0;
}

Expression expression_of(Proposer *proposer, const Node *node)
{
    return (Expression){keep(proposer, source_text(proposer->source, node)),
                        expression_binds(proposer->source, node), node->flags & TRAITS,
                        kinds_of(proposer, node), 1};
}

Expression expression_atom(const char *text, guint kinds)
{
    return (Expression){text, *text == '-' ? BINDS_UNARY : BINDS_ATOM, 0, kinds, 1};
}

const char *operand(Proposer *proposer, Expression expression, guint needs)
{
    return expression.binds >= needs ? expression.text : format(proposer, "(%s)", expression.text);
}

Expression expression_idiom(Proposer *proposer, const Idiom *idiom, Expression first,
                            Expression second)
{
    gboolean has_first = first.text != NULL;
    gboolean has_second = second.text != NULL;
    /* On its left, an operator takes an operand that binds as it does itself. */
    guint left_needs = idiom->operands_bind - (idiom->operands_bind == idiom->binds + 1 &&
                                               g_str_has_prefix(idiom->template, "%1"));

    return (Expression){
        spell(proposer, idiom->template, has_first ? operand(proposer, first, left_needs) : "",
              has_second ? operand(proposer, second, idiom->operands_bind) : ""),
        idiom->binds,
        first.traits | second.traits,
        idiom->gives == KIND_ANY ? 0 : idiom->gives,
        idiom->commonness * (has_first ? first.weight : 1) * (has_second ? second.weight : 1),
    };
}

Expression expression_join(Proposer *proposer, Expression left, const char *token, Expression right)
{
    const Operator *row = operator_find(proposer->words, text_of(token));
    gboolean associates = row->class == OPERATOR_LOGICAL;

    return (Expression){
        format(proposer, "%s %s %s", operand(proposer, left, operator_needs(row, SLOT_LEFT)), token,
               operand(proposer, right, operator_needs(row, associates ? SLOT_LEFT : SLOT_RIGHT))),
        row->binds,
        left.traits | right.traits,
        row->class == OPERATOR_ORDER || row->class == OPERATOR_EQUALITY ? KIND_BOOLEAN : left.kinds,
        left.weight * right.weight * typing_joins(typing_at(proposer), left, row, right),
    };
}

Expression expression_not(Proposer *proposer, Expression negated)
{
    const char *token = proposer->words->not ;
    guint binds = negation_binds(proposer->words);

    return (Expression){format(proposer, "%s%s%s", token, g_ascii_isalpha(*token) ? " " : "",
                               operand(proposer, negated, binds)),
                        binds, negated.traits, KIND_BOOLEAN, negated.weight};
}

Expression expression_choice(Proposer *proposer, Expression condition, Expression then,
                             Expression otherwise)
{
    const char *template = proposer->words->choice;
    g_autoptr(GString) text = g_string_new(NULL);

    FILL(text, template != NULL ? template : "%1 ? %2 : %3",
         operand(proposer, condition, BINDS_TERNARY + 1), then.text, otherwise.text);
    return (Expression){keep(proposer, text_of(text->str)), BINDS_TERNARY,
                        condition.traits | then.traits | otherwise.traits, 0, condition.weight};
}

Expression expression_negate(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Operator *row = operator_of(source, node);
    Expression opposite = expression_of(proposer, node);

    if (expression_is_negation(source, node))
        return expression_of(proposer, node_unwrap(node + 1));
    if (row == NULL || row->opposite == NULL || expression_is_chain(node))
        return expression_not(proposer, opposite);
    opposite.text =
        format(proposer, "%.*s%s%.*s",
               TEXT_ARGS(source_slice(source, node->start, node->token_start)), row->opposite,
               TEXT_ARGS(source_slice(source, node->token_start + node->token_size, node->end)));
    return opposite;
}

const char *rename_in(Proposer *proposer, const Node *node, Text from, const char *to)
{
    const Source *source = proposer->source;
    g_autoptr(GString) text = g_string_new(NULL);
    guint copied = node->start;

    EACH_UNDER (name, node) {
        if (node_is(name, IS(NAME)) && text_equal(source_text(source, name), from)) {
            g_string_append_len(text, source->text.data + copied, name->start - copied);
            /* A shorthand property keeps its key. */
            if (node_is(node_parent(name), IS(OBJECT)))
                g_string_append_printf(text, "%.*s: ", TEXT_ARGS(from));
            g_string_append(text, to);
            copied = name->end;
        }
    }
    g_string_append_len(text, source->text.data + copied, node->end - copied);
    return g_string_chunk_insert(proposer->strings, text->str);
}

double familiarity(Proposer *proposer, const char *text)
{
    GHashTable *mentions = pantry_mentions(proposer->pantry, proposer->lead);
    Text rest = text_of(text);
    double odds = g_hash_table_contains(proposer->larder->phrases, HASH_KEY(text_hash_tokens(rest)))
                      ? WRITTEN_ELSEWHERE
                      : 1;

    for (Text token; text_next_token(&rest, &token);) {
        gboolean quoted = token.size > 2 && strchr("'\"", *token.data) != NULL;

        if (g_hash_table_contains(
                mentions, HASH_KEY(hash_data(token.data + quoted, token.size - 2 * (gsize)quoted))))
            return odds * MENTIONED;
    }
    return odds;
}

double name_odds(Text old, Text new)
{
    return 0.35 + 0.65 * pow(text_likeness(old, new), 2);
}

double crash_odds(const Proposer *proposer)
{
    for (const char *const *sign = proposer->words->missing_value; *sign != NULL; sign++)
        if (strstr(proposer->lead->message, *sign) != NULL)
            return CRASHED_ON_NOTHING;
    return 1;
}

gboolean may_return(const Proposer *proposer, Expression value)
{
    const Typing *typing = typing_at(proposer);

    return typing == NULL || typing->returns == NULL ||
           (typing->returns->kinds != 0 && typing_holds(typing, typing->returns, value) > 0);
}

const char *statement_text(Proposer *proposer, const char *text)
{
    return proposer->larder->terminates
               ? format(proposer, "%s%s", text, proposer->words->terminator)
               : text;
}
