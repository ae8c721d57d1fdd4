/* Edits that choose among the members that the compiler knows of: fields, accessors and methods. */
#include <math.h>
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum { MOST_RECEIVERS = 8, MOST_PARAMETERS = 2, MOST_FILLERS = 12 };

/* A library's classes have many members, and the vocabulary lists those that get mixed up. */
#define IN_LIBRARY 0.08

/* What a name says after its verb: `Size` of `getSize`. */
static Text noun_of(Text name)
{
    gsize verb = 0;

    while (verb < name.size && g_ascii_islower(name.data[verb]))
        verb++;
    return verb < name.size && verb <= strlen("get") ? (Text){name.data + verb, name.size - verb}
                                                     : name;
}

static double noun_odds(Text a, Text b)
{
    return pow(MAX(text_likeness(noun_of(a), noun_of(b)), text_likeness(a, noun_of(b))), 3);
}

/* How close the nearest call of a method of this name is, up to 1; 0 if the file has none. */
static double call_nearness(Proposer *proposer, const char *name)
{
    double best = 0;

    EACH (const Stock, stock, proposer->larder->calls)
        if (text_is(source_callee_name(proposer->source, stock->first), name))
            best = MAX(best, stock_nearness(stock, proposer->source, proposer->suspicion->node));
    return best;
}

static gboolean is_enclosing(Proposer *proposer, const Member *method)
{
    const Node *function = node_ancestor(proposer->suspicion->node, IS(FUNCTION));

    return function != NULL &&
           text_is(source_function_name(proposer->source, function), method->name);
}

static gboolean is_pure(Proposer *proposer, const Member *method)
{
    return proposer->words->types->is_pure(text_of(method->name));
}

/* `object.` or nothing. */
static const char *qualifier_of(Proposer *proposer, const Node *object)
{
    return object != NULL
               ? format(proposer, "%.*s.", TEXT_ARGS(source_text(proposer->source, object)))
               : "";
}

static Expression use_of(Proposer *proposer, const char *qualifier, const Member *member,
                         const char *arguments)
{
    gboolean is_method = member->takes != NULL;

    return (Expression){
        format(proposer, is_method ? "%s%s(%s)" : "%s%s%s", qualifier, member->name, arguments),
        BINDS_ATOM, is_method && !is_pure(proposer, member) ? TRAIT_EFFECTS : 0,
        member->type->kinds, 1};
}

/* How well a member's type would do in place of a node's. */
static double type_odds(const Typing *typing, const Node *node, const Type *type)
{
    const Type *own = typing_of(typing, node);

    if (type == own)
        return 1;
    if (type->kinds == 0 || own == NULL)
        return 0;
    if (type_takes(own, type) || type_takes(typing_wanted(typing, node), type))
        return 0.4;
    /* An object need only have the member that is asked of it, as a list and a set both may. */
    return node->slot == SLOT_OBJECT && (type_takes(type, own) || (type->library && own->library &&
                                                                   type->kinds == own->kinds))
               ? 0.2
               : 0;
}

static gboolean has_same_parameters(const Member *a, const Member *b)
{
    return a != NULL && a->takes->len == b->takes->len &&
           (a->takes->len == 0 ||
            memcmp(a->takes->pdata, b->takes->pdata, a->takes->len * sizeof(gpointer)) == 0);
}

void change_method(Proposer *proposer, const Node *call)
{
    const Typing *typing = typing_at(proposer);
    gboolean is_statement = node_is(node_parent(call), IS(EFFECT));
    Invocation old;

    if (typing == NULL || !typing_invocation(typing, call, &old))
        return;

    const Type *receiver = typing_of(typing, old.object);
    Text name = source_text(proposer->source, old.name);

    EACH (const Member, method, old.members) {
        if (!member_suits(method, old.object) || !member_takes(method, old.arguments, old.count) ||
            (is_statement && is_pure(proposer, method)))
            continue;

        double familiar = call_nearness(proposer, method->name);

        propose_text(proposer, old.name->start, old.name->end, method->name,
                     is_pure(proposer, method) ? 0 : TRAIT_EFFECTS,
                     name_odds(name, text_of(method->name)) *
                         MAX(type_odds(typing, call, method->type), is_statement ? 0.4 : 0) *
                         (has_same_parameters(old.called, method) ? 1 : 0.25) *
                         (receiver != NULL && receiver->library ? MAX(IN_LIBRARY, familiar / 2)
                                                                : MAX(0.5, familiar)));
    }
}

/* `x = value`, where the class has a method for setting x. */
static void assign_through_method(Proposer *proposer, const Node *assignment, const Node *object,
                                  Text field)
{
    const Typing *typing = typing_at(proposer);
    const Node *value = node_child(assignment, SLOT_RIGHT);
    const Type *type = typing_of(typing, value);
    const GPtrArray *members = typing_members_of(typing, object);

    if (members == NULL || !node_is(node_parent(assignment), IS(EFFECT)) ||
        !text_is(source_token(proposer->source, assignment), "="))
        return;
    EACH (const Member, method, members)
        if (member_suits(method, object) && member_takes(method, &type, 1) && !method->variadic &&
            !is_pure(proposer, method) && !is_enclosing(proposer, method))
            propose_expression(
                proposer, assignment,
                use_of(proposer, qualifier_of(proposer, node_is(object, IS(SELF)) ? NULL : object),
                       method, expression_of(proposer, value).text),
                MAX(0.01, noun_odds(field, text_of(method->name))));
}

/* Whether a method of this file has the same expression, but only evaluates it when that is safe.
 */
static gboolean is_guarded_in(Proposer *proposer, const Node *node, const Member *method)
{
    const Stock *stock = larder_stock(proposer->larder, proposer->source, node);

    if (stock == NULL)
        return FALSE;
    EACH (const Node, use, stock->all) {
        const Node *guard = node_ancestor(use, IS(IF) | IS(TERNARY));
        const Node *function = guard != NULL ? node_ancestor(guard, IS(FUNCTION)) : NULL;

        if (function != NULL &&
            text_is(source_function_name(proposer->source, function), method->name))
            return TRUE;
    }
    return FALSE;
}

/* Another field or accessor of `object`, or of the class around if that is NULL. */
static void propose_members(Proposer *proposer, const Node *node, const Node *object, Text name,
                            double prior)
{
    const Typing *typing = typing_at(proposer);
    gboolean is_own = node_is(object, IS(SELF));
    const GPtrArray *members = typing_members_of(typing, is_own ? NULL : object);
    const Type *receiver = is_own ? NULL : typing_of(typing, object);

    if (members == NULL)
        return;
    EACH (const Member, member, members) {
        gboolean is_method = member->takes != NULL;
        /* Those who write `this.` do so for fields. */
        const Node *owner = is_own && (is_method || member->shared) ? NULL : object;

        if (!member_suits(member, owner) ||
            (node_has(node, NODE_TARGET) && (is_method || member->constant)) ||
            (is_method &&
             (member->takes->len > 0 || (owner == NULL && is_enclosing(proposer, member)))))
            continue;

        /* Of a class's few constants of one type, any may have been taken for another. */
        gboolean is_peer = member->constant && member->shared && !member->type->primitive &&
                           member->type == typing_of(typing, node) && g_ascii_isupper(*name.data);
        double any = !is_method ? (is_peer ? 0.5 : 0.15)
                     : owner == NULL && is_guarded_in(proposer, node, member) ? 1
                     : is_pure(proposer, member)
                         ? 0.06 + 0.4 * call_nearness(proposer, member->name)
                         : 0.01;
        double odds = type_odds(typing, node, member->type) *
                      MAX(any * (receiver != NULL && receiver->library ? 0.3 : 1),
                          noun_odds(name, text_of(member->name)));

        if (odds > 0 && !is_withheld(proposer, prior * odds))
            propose_expression(proposer, node,
                               use_of(proposer, qualifier_of(proposer, owner), member, ""),
                               prior * odds);
    }
}

void change_accessor(Proposer *proposer, const Node *node)
{
    const Node *named = node_is(node, IS(CALL)) ? node_child(node, SLOT_CALLEE) : node;
    const Node *object = node_is(named, IS(MEMBER)) ? node_child(named, SLOT_OBJECT) : NULL;
    Text name = source_text(proposer->source, object != NULL ? node_child(named, SLOT_KEY) : named);

    if (typing_at(proposer) == NULL || node->slot == SLOT_CALLEE ||
        node_is(node_parent(node), IS(EFFECT)) ||
        node_count(node_child(node, SLOT_ARGUMENTS), SLOT_ITEM) > 0)
        return;
    if (node_has(node, NODE_TARGET) && node_is(node_parent(node), IS(ASSIGN)))
        assign_through_method(proposer, node_parent(node), object, name);
    propose_members(proposer, node, object, name, 1);
    if (object != NULL && !node_is(object, IS(SELF)))
        propose_members(proposer, node, NULL, name,
                        node_is(node_chain_root(node), IS(SELF)) ? 0.8 : 0.12);
    if (node_is(node, IS(CALL)))
        EACH_TERM (term, proposer)
            propose_expression(proposer, node, term->expression,
                               0.4 * name_odds(noun_of(name), text_of(term->expression.text)));
}

/* Calls of one method, with terms for the arguments that are not given. */
typedef struct Calling Calling;

struct Calling {
    Proposer *proposer;
    const Node *node;
    const char *qualifier;
    const Member *method;
    const char *first; /* argument; or NULL */
    void (*propose)(const Calling *calling, Expression call, double prior);
};

static void fill_arguments(const Calling *calling, guint index, const char *so_far, double prior)
{
    Proposer *proposer = calling->proposer;
    const Typing *typing = typing_at(proposer);
    const GPtrArray *takes = calling->method->takes;
    guint tried = 0;

    if (index == takes->len) {
        if (!is_withheld(proposer, prior))
            calling->propose(calling, use_of(proposer, calling->qualifier, calling->method, so_far),
                             prior);
        return;
    }
    EACH_TERM (term, proposer) {
        Expression value = term->expression;
        const Type *wanted = takes->pdata[index];

        if (tried == (takes->len == 1 ? MOST_FILLERS : MOST_FILLERS / 3) ||
            !type_takes(wanted, typing_of_text(typing, value.text)) ||
            g_str_equal(value.text, so_far) ||
            (g_str_has_prefix(calling->qualifier, value.text) &&
             strlen(calling->qualifier) == strlen(value.text) + 1))
            continue;
        tried++;
        fill_arguments(calling, index + 1,
                       format(proposer, "%s%s%s", so_far, index > 0 ? ", " : "", value.text),
                       prior * value.weight *
                           (wanted == typing_of_text(typing, value.text) ? 1 : 0.5));
    }
}

static void propose_calls(const Calling *calling, double prior)
{
    const Member *method = calling->method;

    if (method->takes != NULL && *method->name != '\0' && !method->variadic && prior > 0 &&
        method->takes->len <= MOST_PARAMETERS + (calling->first != NULL))
        fill_arguments(calling, calling->first != NULL,
                       calling->first != NULL ? calling->first : "", prior);
}

static void insert_call(const Calling *calling, Expression call, double prior)
{
    propose_beside(calling->proposer, calling->node, statement_text(calling->proposer, call.text),
                   prior, prior);
}

static void insert_calls_of(Proposer *proposer, const Node *statement, const char *qualifier,
                            const GPtrArray *members, double prior)
{
    EACH (const Member, method, members) {
        if (method->takes == NULL || (method->shared && *qualifier != '\0') ||
            (is_pure(proposer, method) && method->takes->len > 0) ||
            (*qualifier == '\0' && is_enclosing(proposer, method)))
            continue;

        /* An accessor may bring its object up to date. */
        double odds = is_pure(proposer, method) ? 0.01
                      : text_among(text_of(method->name), proposer->words->types->mutators)
                          ? 1
                          : 0.08 + call_nearness(proposer, method->name);

        propose_calls(&(Calling){proposer, statement, qualifier, method, NULL, insert_call},
                      prior * MIN(odds, 1) * (method->takes->len > 1 ? 0.4 : 1));
    }
}

void call_method(Proposer *proposer, const Node *statement)
{
    const Typing *typing = typing_at(proposer);
    guint receivers = 0;

    if (typing == NULL || statement->slot != SLOT_STATEMENT)
        return;
    insert_calls_of(proposer, statement, "", typing->at_hand, 0.4);
    EACH_TERM (term, proposer) {
        Expression object = term->expression;
        const GPtrArray *members = typing_members(typing, object.text);

        if ((object.kinds & KIND_OBJECT) && members != NULL &&
            !g_str_equal(object.text, proposer->words->self) && receivers++ < MOST_RECEIVERS)
            insert_calls_of(proposer, statement, format(proposer, "%s.", object.text), members,
                            object.weight);
    }
}

static void replace_with_call(const Calling *calling, Expression call, double prior)
{
    call.traits |= calling->node->flags & TRAITS;
    propose_expression(calling->proposer, calling->node, call, prior);
}

void pass_through_method(Proposer *proposer, const Node *node)
{
    const Typing *typing = typing_at(proposer);
    const Type *type = typing != NULL ? typing_of(typing, node) : NULL;

    if (type == NULL || type->kinds == 0 || node_is(node, IS_LITERAL | IS(PARENTHESES)) ||
        node_is(node_parent(node), IS(EFFECT)) || expression_is_tested(proposer->source, node))
        return;

    Expression value = expression_of(proposer, node);
    const char *qualifier = format(proposer, "%s.", operand(proposer, value, BINDS_ATOM));
    const GPtrArray *members = typing_members_of(typing, node);
    double prior = node_has(node, NODE_DELIMITED) ? 1 : 0.4;

    if (members != NULL)
        EACH (const Member, method, members)
            if (!method->shared)
                propose_calls(
                    &(Calling){proposer, node, qualifier, method, NULL, replace_with_call},
                    prior * type_odds(typing, node, method->type) * (type->library ? 0.15 : 0.4) *
                        (1 + 3 * call_nearness(proposer, method->name)));
    EACH (const Member, method, typing->at_hand)
        if (method->takes != NULL && method->takes->len > 0 &&
            type_takes(method->takes->pdata[0], type))
            propose_calls(&(Calling){proposer, node, "", method, value.text, replace_with_call},
                          prior * type_odds(typing, node, method->type) * 0.25 *
                              (1 + 3 * call_nearness(proposer, method->name)));
}
