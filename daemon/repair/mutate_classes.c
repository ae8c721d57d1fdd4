/* Edits to how a class holds its state: whose variable a name means, whether all objects share a
 * field, and what gives it its first value. */
#include "model/each.h"
#include "repair/operators.h"
#include "syntax/scope.h"

/* The name that is declared for a use of it; NULL if the file has none. */
static const Node *binding_of(Proposer *proposer, const Node *name)
{
    return g_hash_table_lookup(terms_of(proposer->suspicion)->scope,
                               keep(proposer, source_text(proposer->source, name)));
}

static gboolean is_local(Proposer *proposer, const Node *name)
{
    const Node *binding = binding_of(proposer, name);

    return binding != NULL && !node_has(scope_binder(binding), NODE_MEMBER);
}

/* For `this.name`, the name. */
static const Node *own_field(const Node *node)
{
    return node_is(node, IS(MEMBER)) && node->slot != SLOT_CALLEE && node_is(node + 1, IS(SELF))
               ? node_child(node, SLOT_KEY)
               : NULL;
}

void change_qualifier(Proposer *proposer, const Node *node)
{
    const Typing *typing = typing_at(proposer);
    const Node *name = node_is(node, IS(NAME)) ? node : own_field(node);

    if (typing == NULL || name == NULL || !is_local(proposer, name))
        return;

    const char *text = keep(proposer, source_text(proposer->source, name));

    if (name != node)
        propose_text(proposer, node->start, node->end, text, 0, 1);
    EACH (const Member, member, typing->at_hand)
        if (name == node && member->takes == NULL && g_str_equal(member->name, text))
            propose_text(proposer, node->start, node->end,
                         format(proposer, "%s.%s", proposer->words->self, text), 0, 1);
}

/* The declarator of the field that a node uses, if it is in the class around. */
static const Node *field_behind(Proposer *proposer, const Node *node)
{
    const Node *name = node_is(node, IS(NAME)) ? node : own_field(node);
    const Node *class = node_ancestor(node, IS(CLASS));

    if (name == NULL || class == NULL || (name == node && is_local(proposer, name)))
        return NULL;
    EACH_CHILD (declaration, class)
        if (node_has(declaration, NODE_MEMBER) && node_child(declaration, SLOT_TYPE) != NULL)
            EACH_CHILD (declarator, declaration)
                if (text_equal(source_text(proposer->source, node_child(declarator, SLOT_NAME)),
                               source_text(proposer->source, name)))
                    return declarator;
    return NULL;
}

void change_sharing(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *declarator = typing_at(proposer) != NULL ? field_behind(proposer, node) : NULL;
    const Node *field = declarator != NULL ? node_parent(declarator) : NULL;
    const Node *user = node_parent(node);
    Text word;

    /* It matters only for what is changed, by assignment or through a method or an element. A
     * constant field without a value gets one from each constructor, and so cannot be shared. */
    if (field == NULL ||
        (node_has(field, NODE_CONSTANT) && node_child(declarator, SLOT_VALUE) == NULL) ||
        !(node_has(node, NODE_TARGET) ||
          (node->slot == SLOT_OBJECT &&
           (node_has(user, NODE_TARGET) ||
            (user->slot == SLOT_CALLEE && node_has(node_parent(user), TRAIT_EFFECTS))))))
        return;

    const char *shared = proposer->words->types->shared;
    const Node *type = node_child(field, SLOT_TYPE);

    if (source_has_modifier(source, field, shared, &word)) {
        guint start = word.data - source->text.data;
        Text rest = text_trim(source_slice(source, start + word.size, type->end));

        propose_text(proposer, start, rest.data - source->text.data, "", 0, 1);
    } else {
        guint start = source_has_modifier(source, field, proposer->words->types->constant, &word)
                          ? (guint)(word.data - source->text.data)
                          : type->start;

        propose_text(proposer, start, start, format(proposer, "%s ", shared), 0, 0.4);
    }
}

/* A constructor that takes nothing and is the only one, and so could be left to the compiler. */
static gboolean is_dispensable(const Node *function)
{
    if (!node_is(function, IS(FUNCTION)) || !node_is(node_parent(function), IS(CLASS)) ||
        node_count(node_child(function, SLOT_PARAMETERS), SLOT_NAME) > 0)
        return FALSE;
    EACH_CHILD (member, node_parent(function))
        if (node_is(member, IS(FUNCTION)) &&
            (node_child(member, SLOT_TYPE) == NULL) != (member == function))
            return FALSE;
    return TRUE;
}

void drop_initialization(Proposer *proposer, const Node *statement)
{
    const Node *function = node_parent(node_parent(statement));

    if (proposer->words->types == NULL)
        return;
    proposer->flags |= CANDIDATE_REMOVES;
    if (node_has(statement, NODE_MEMBER) && !node_has(statement, NODE_CONSTANT)) {
        EACH_CHILD (declarator, statement) {
            const Node *value = node_child(declarator, SLOT_VALUE);

            if (value != NULL)
                propose_text(proposer, declarator[1].end, value->end, "", 0, 1);
        }
    } else if (node_previous(statement) == NULL && is_dispensable(function)) {
        Edit edit = edit_deleting(proposer, function);

        propose_edit(proposer, &edit, 0, 0.3);
    }
}
