/* Edits that static types call for: conversions, wider variables, and contents for references. */
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum { MOST_WIDENED = 6 };

#define EACH_WIDE(wide, proposer) \
    for (const WideType *(wide) = (proposer)->words->types->wide; (wide)->name != NULL; (wide)++)

static Expression cast_to(Proposer *proposer, const char *type, Expression value)
{
    value.text =
        spell(proposer, proposer->words->types->cast, type, operand(proposer, value, BINDS_UNARY));
    value.binds = BINDS_UNARY;
    return value;
}

static gboolean is_arithmetic(const Source *source, const Node *node)
{
    return node_is(node, IS(BINARY)) && (expression_is(source, node, OPERATOR_ARITHMETIC) ||
                                         expression_is(source, node, OPERATOR_SHIFT));
}

/* The widest type that a number goes on to, in the calculation that it is part of. */
static guint widest_use(Proposer *proposer, const Node *node)
{
    const Typing *typing = typing_at(proposer);
    const Node *parent = node_parent(node);
    const Type *type = typing_wanted(typing, node);
    guint width = type != NULL ? type->width : 0;

    if (node_is(parent, IS(PARENTHESES) | IS(UNARY) | IS(CAST) | IS(ASSIGN)) ||
        is_arithmetic(proposer->source, parent)) {
        guint outer = widest_use(proposer, parent);

        return MAX(width, outer);
    }
    /* A comparison is as good in one type as in another. */
    return node_is(parent, IS(BINARY)) ? G_MAXUINT : width;
}

static gboolean is_whole_number(const Source *source, const Node *node)
{
    g_autofree char *text = text_copy(source_text(source, node));

    return node_is(node, IS(NUMBER)) && text[strspn(text, "0123456789")] == '\0';
}

/* Has an operation on whole numbers done in a type where it neither overflows nor rounds. */
static void widen_operation(Proposer *proposer, const Node *node, const Type *type)
{
    const Source *source = proposer->source;
    Text token = source_token(source, node);
    const Node *left = node + 1;
    const Node *right = node_child(node, SLOT_RIGHT);
    const Node *literal = is_whole_number(source, left)                             ? left
                          : is_whole_number(source, right) && !text_is(token, "<<") ? right
                                                                                    : NULL;
    const Node *around = node_ancestor(node, ~IS(PARENTHESES));
    guint used = widest_use(proposer, node);

    EACH_WIDE(wide, proposer)
    {
        double prior = text_is(token, "/")    ? wide->fractional
                       : text_is(token, "*")  ? 0.9
                       : text_is(token, "<<") ? !wide->fractional
                                              : 0.4 * text_among(token, "+ -");

        if (wide->width <= type->width || wide->width > used ||
            (is_arithmetic(source, left) && !text_is(token, "/")))
            continue;
        /* The type that the result is wanted in comes first. */
        prior *= wide->width == used ? 1 : wide->fractional == text_is(token, "/") ? 0.5 : 0.15;
        if (literal != NULL)
            propose_text(proposer, literal->start, literal->end,
                         spell(proposer, wide->literal, expression_of(proposer, literal).text, ""),
                         0, prior);
        else if (node_is(around, IS(CAST)) &&
                 text_is(source_text(source, node_child(around, SLOT_TYPE)), wide->name))
            propose_expression(
                proposer, around,
                expression_join(proposer,
                                cast_to(proposer, wide->name, expression_of(proposer, left)),
                                keep(proposer, token), expression_of(proposer, right)),
                prior);
        else
            propose_text(proposer, left->start, left->end,
                         cast_to(proposer, wide->name, expression_of(proposer, left)).text, 0,
                         prior);
    }
}

static void change_cast(Proposer *proposer, const Node *cast, const Type *type)
{
    const Node *written = node_child(cast, SLOT_TYPE);

    propose_expression(proposer, cast, expression_of(proposer, node_child(cast, SLOT_OPERAND)),
                       0.3);
    EACH_WIDE(wide, proposer)
    if (written != NULL)
        propose_text(proposer, written->start, written->end, wide->name, 0,
                     wide->width > type->width ? 0.6 : 0.1);
}

void convert_number(Proposer *proposer, const Node *node)
{
    const Type *type = typing_at(proposer) != NULL ? typing_of(typing_at(proposer), node) : NULL;

    if (type == NULL || type->width == 0)
        return;
    if (node_is(node, IS(CAST)))
        change_cast(proposer, node, type);
    else if (!type->fractional && is_arithmetic(proposer->source, node))
        widen_operation(proposer, node, type);
}

/* `sum += x` quietly cuts x down to the type of `sum`. */
static gboolean accumulates(const Source *source, const Node *declaration)
{
    Text name = source_text(source, node_child(node_child(declaration, SLOT_TYPE) + 1, SLOT_NAME));

    EACH_UNDER (node, node_parent(declaration))
        if (node_is(node, IS(ASSIGN)) && node->token_size > 1 &&
            text_equal(source_text(source, node + 1), name))
            return TRUE;
    return FALSE;
}

/* What a variable feeds must be as wide as it, so the function's others of its type go along. */
static void widen_together(Proposer *proposer, const Candidate *one, const Node *written)
{
    const Node *function = node_ancestor(written, IS(FUNCTION));
    g_autoptr(Candidate) all = candidate_copy(one);

    EACH_UNDER (other, function != NULL ? function : written) {
        if (other->slot == SLOT_TYPE && other != written &&
            node_is(node_parent(other), IS(DECLARATION)) &&
            node_has(node_parent(other), NODE_STATEMENT) &&
            text_equal(source_text(proposer->source, other),
                       source_text(proposer->source, written)))
            candidate_add(all, &(Edit){proposer->suspicion->unit, other->start, other->end,
                                       EDIT_AT(one, 0)->text, .anchor = NULL});
    }
    all->prior *= 0.7;
    if (all->edits->len > 1 && all->edits->len <= MOST_WIDENED)
        g_ptr_array_add(proposer->out, g_steal_pointer(&all));
}

void widen_variable(Proposer *proposer, const Node *declaration)
{
    const Node *written = node_child(declaration, SLOT_TYPE);
    const Type *type = typing_at(proposer) != NULL ? typing_of(typing_at(proposer), written) : NULL;

    if (type == NULL || !type->primitive || type->width == 0)
        return;
    EACH_WIDE(wide, proposer)
    {
        const Type *returns = typing_at(proposer)->returns;
        double prior = (accumulates(proposer->source, declaration) ? 1 : 0.1) *
                       (returns != NULL && returns->width == wide->width ? 1 : 0.6);
        Candidate *one =
            wide->width > type->width
                ? propose_text(proposer, written->start, written->end, wide->name, 0, prior)
                : NULL;

        if (one != NULL)
            widen_together(proposer, one, written);
    }
}

static Expression apply(Proposer *proposer, const Idiom *idiom, const Node *first,
                        const Node *second)
{
    return expression_idiom(proposer, idiom, expression_of(proposer, first),
                            second != NULL ? expression_of(proposer, second) : (Expression){0});
}

/* `a == b` for `a.equals(b)`, or the reverse. */
void compare_contents(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Typing *typing = typing_at(proposer);
    const Node *right = node_child(node, SLOT_RIGHT);
    const Node *argument = node_child(node_child(node, SLOT_ARGUMENTS), SLOT_ITEM);
    const Node *object = node_child(node_child(node, SLOT_CALLEE), SLOT_OBJECT);
    const Type *type =
        typing != NULL ? typing_of(typing, object != NULL ? object : node + 1) : NULL;

    if (type == NULL || type->primitive)
        return;

    const TypeWords *words = proposer->words->types;
    const Idiom *same = type->kinds == KIND_LIST ? &words->same_items : &words->same_contents;

    if (expression_is(source, node, OPERATOR_EQUALITY) && !node_is(right, IS(NULL)) &&
        !node_is(node + 1, IS(NULL))) {
        Expression equal = apply(proposer, same, node + 1, right);

        propose_expression(proposer, node,
                           text_is(source_token(source, node), proposer->words->equal)
                               ? equal
                               : expression_not(proposer, equal),
                           1);
    } else if (object != NULL && argument != NULL &&
               text_hash_tokens(source_text(source, node)) ==
                   text_hash_tokens(
                       text_of(apply(proposer, &words->same_contents, object, argument).text))) {
        Expression identical = {
            format(proposer, "%s %s %s", expression_of(proposer, object).text,
                   proposer->words->equal,
                   operand(proposer, expression_of(proposer, argument), BINDS_UNARY)),
            operator_find(proposer->words, text_of(proposer->words->equal))->binds,
            node->flags & TRAITS, KIND_BOOLEAN, 1};

        propose_expression(proposer, node, identical, 0.25);
        propose_expression(proposer, node, apply(proposer, same, object, argument), 1);
    }
}

static gboolean has_copy_constructor(const GPtrArray *members, const Type *type)
{
    EACH (const Member, member, members)
        if (*member->name == '\0' && !member->variadic && member_takes(member, &type, 1))
            return TRUE;
    return FALSE;
}

/* A reference that is stored or handed out, where a copy of what it refers to was meant. */
void copy_contents(Proposer *proposer, const Node *node)
{
    const Typing *typing = typing_at(proposer);
    const Type *type = typing != NULL ? typing_of(typing, node) : NULL;
    const GPtrArray *members = type != NULL ? typing_members_of(typing, node) : NULL;

    if (members == NULL || !(type->kinds & (KIND_LIST | KIND_OBJECT)) ||
        !node_has(node, NODE_DELIMITED))
        return;

    const TypeWords *words = proposer->words->types;
    Expression value = expression_of(proposer, node);
    Expression copy = {format(proposer, "%s.%s()", value.text, words->copy), BINDS_ATOM,
                       value.traits | TRAIT_EFFECTS, type->kinds, 1};
    double prior = node_is(node_parent(node), IS(ARGUMENTS)) ? 0.3 : 1;

    if (type->kinds == KIND_LIST)
        propose_expression(proposer, node, copy, prior);
    EACH (const Member, member, members)
        if (g_str_equal(member->name, words->copy) && member_takes(member, NULL, 0))
            propose_expression(proposer, node,
                               member->type == type ? copy : cast_to(proposer, type->written, copy),
                               prior);
    if (has_copy_constructor(members, type) && !type->library) {
        copy.text = spell(proposer, words->construct, type->written, value.text);
        propose_expression(proposer, node, copy, prior);
    }
    for (const char *const *row = words->copies; *row != NULL; row += 2) {
        copy.text = spell(proposer, row[1], value.text, "");
        if (type->library && text_among(text_of(type->written), row[0]))
            propose_expression(proposer, node, copy, prior);
    }
}

/* Something in place of a missing value: an empty list, or a default where it is used. */
void avoid_missing(Proposer *proposer, const Node *node)
{
    const Typing *typing = typing_at(proposer);
    const Type *wanted = typing != NULL ? typing_wanted(typing, node) : NULL;
    const Node *subject = node;

    if (wanted == NULL || !node_has(node, NODE_DELIMITED) || node->slot == SLOT_CONDITION)
        return;

    const TypeWords *words = proposer->words->types;

    if (node_is(node, IS(NULL)) && wanted->element != NULL)
        propose_expression(
            proposer, node,
            expression_atom(spell(proposer, words->empty_list, wanted->element->written, ""),
                            KIND_LIST),
            1);
    while (subject != NULL && (kinds_of(proposer, subject) == KIND_NOTHING ||
                               !(kinds_of(proposer, subject) & KIND_NOTHING)))
        subject = node_child(subject, node_is(subject, IS(CALL)) ? SLOT_CALLEE : SLOT_OBJECT);
    if (subject == NULL || node_has(subject, TRAIT_EFFECTS))
        return;
    EACH_IDIOM (idiom, proposer->words->constants) {
        Expression other = expression_idiom(proposer, idiom, (Expression){0}, (Expression){0});
        g_autoptr(GString) text = g_string_new(NULL);

        FILL(text, words->unless_missing, expression_of(proposer, subject).text, other.text,
             expression_of(proposer, node).text);
        propose_expression(proposer, node,
                           (Expression){keep(proposer, text_of(text->str)), BINDS_TERNARY,
                                        node->flags & TRAITS, wanted->kinds, other.weight},
                           typing_holds(typing, wanted, other));
    }
}
