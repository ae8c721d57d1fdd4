/* What the tables cannot say of a Java tree. */
#include <string.h>

#include "lang/java/java.h"

/* Calls that change nothing, by the whole name or by its first word. */
static const char pure_methods[] =
    "abs ceil charAt codePointAt compare compareTo cos endsWith equals equalsIgnoreCase exp floor "
    "hashCode indexOf lastIndexOf length log matches max min name ordinal peek pow round signum "
    "sin size sqrt startsWith substring trim valueOf byteValue shortValue intValue longValue "
    "floatValue doubleValue booleanValue charValue";
static const char pure_verbs[] = "get is has can contains to";

gboolean java_is_pure(Text name)
{
    Text verb = {name.data, 0};

    while (verb.size < name.size && g_ascii_islower(name.data[verb.size]))
        verb.size++;
    return text_among(name, pure_methods) ||
           (text_among(verb, pure_verbs) && memmem(name.data, name.size, "And", 3) == NULL);
}

static gboolean is_member(const Node *node)
{
    return node_is(node_parent(node), IS(CLASS) | IS(NEW) | IS(DECLARATION)) &&
           node_is(node, IS(DECLARATION) | IS(FUNCTION)) && node->slot == SLOT_NONE;
}

static void refine_declaration(const Source *source, Node *declaration)
{
    const Node *parent = node_parent(declaration);

    if (source_has_modifier(source, declaration, "final", NULL) ||
        text_is(source_token(source, parent), "interface"))
        declaration->flags |= NODE_CONSTANT;
    if (is_member(declaration)) {
        declaration->slot = SLOT_STATEMENT;
        declaration->flags |= NODE_STATEMENT | NODE_MEMBER;
    }
}

/* Methods have a name space of their own, and are no values. */
static void refine_name(Node *name)
{
    const Node *parent = node_parent(name);

    if (name->slot == SLOT_KEY || name->slot == SLOT_CALLEE ||
        (name->slot == SLOT_NAME && node_is(parent, IS(FUNCTION) | IS(CLASS)))) {
        name->role = ROLE_FIELD;
        name->flags &= ~(NODE_VALUE | NODE_BINDS);
    } else if (name->slot == SLOT_PARAMETERS) {
        name->flags = (name->flags & ~NODE_VALUE) | NODE_BINDS;
    }
}

/* A switch must not change what the code around it means, as it would by giving an argument another
 * type and so choosing another overload. Before a constructor's body there is no other way. */
static gboolean takes_switch(const Source *source, const Node *value)
{
    const Node *parent = node_parent(value);

    if (node_is(parent, IS(ARGUMENTS)))
        return node_has(node_parent(parent), NODE_LEADS | NODE_MEMBER);
    if (node_is(parent, IS(DECLARATOR)))
        return !text_is(source_text(source, node_child(node_parent(parent), SLOT_TYPE)), "var");
    /* What follows `while (true)` may depend on its never ending. */
    if (node_is(parent, IS(IF) | IS(LOOP)))
        return value->slot != SLOT_VALUE && !node_is(value, IS(BOOLEAN));
    return node_is(parent, IS(ARRAY));
}

/* The variable of `x instanceof T t` is in scope wherever the test has held, which the compiler
 * would not see through a switch or a probe. */
static void protect_pattern(Node *node)
{
    for (; !node_has(node, NODE_STATEMENT) && node->up != 0; node -= node->up)
        node->flags |= NODE_FIXED | NODE_UNFORKED | TRAIT_ROOTED;
    if (node_is(node, IS(IF) | IS(LOOP)))
        node->flags |= NODE_PINNED;
}

static gboolean breaks_out(const Node *statement)
{
    EACH_UNDER (jump, statement)
        if (node_is(jump, IS(BREAK)) &&
            (jump->size > 1 || node_ancestor(jump, IS(LOOP) | IS(SWITCH)) == statement))
            return TRUE;
    return FALSE;
}

/* Whether the compiler might refuse a statement after this one as unreachable. Its children have
 * been judged. */
static gboolean may_be_abrupt(const Node *node)
{
    const Node *condition = node_child(node, SLOT_CONDITION);
    gboolean any = FALSE;
    gboolean last = FALSE;

    EACH_CHILD (child, node) {
        last = node_has(child, NODE_ABRUPT);
        any |= last;
    }
    if (node_is(node, IS(IF)))
        return node_has(node_child(node, SLOT_THEN), NODE_ABRUPT) &&
               node_has(node_child(node, SLOT_ELSE), NODE_ABRUPT);
    if (node_is(node, IS(LOOP)))
        return node_child(node, SLOT_VALUE) == NULL && !breaks_out(node) &&
               (condition == NULL || node_is(condition, IS(BOOLEAN)) ||
                (node[1].slot == SLOT_BODY && any));
    if (node_is(node, IS(SWITCH)))
        return last && !breaks_out(node);
    if (node_is(node, IS(TRY)))
        return any;
    return node_is(node, IS_JUMP) ||
           (last && node_is(node, IS(BLOCK) | IS(CASE) | IS(CATCH) | IS(LABEL) | IS(OTHER)));
}

static void refine_node(const Source *source, Node *node)
{
    const Node *parent = node_parent(node);

    if (node_is(node, IS(NAME))) {
        refine_name(node);
    } else if (node_is(node, IS(DECLARATION))) {
        refine_declaration(source, node);
    } else if (node_is(node, IS(PATTERN) | IS(LOOP))) {
        node->flags |= source_has_modifier(source, node, "final", NULL) ? NODE_CONSTANT : 0;
    } else if (node_is(node, IS(CALL))) {
        node->flags |= java_is_pure(source_callee_name(source, node)) ? 0 : TRAIT_EFFECTS;
    } else if (node_is(node, IS(ARRAY))) {
        node->flags &= ~(NODE_VALUE | NODE_DELIMITED);
    } else if (node_is(node, IS(FUNCTION)) && !is_member(node) &&
               !node_is(node_child(node, SLOT_BODY), IS(BLOCK))) {
        /* Whether such a lambda gives a value only the compiler knows, so it can hold no probe. */
        node->role = ROLE_EXPRESSION;
    } else if (node_is(parent, IS(CASE)) && node_is(node, IS(OTHER)) &&
               text_among(source_token(source, node), "case default")) {
        node->slot = node->size > 1 ? SLOT_VALUE : SLOT_NONE;
        node->flags = (node->flags & ~NODE_STATEMENT) | NODE_UNFORKED;
    }
    if (node_has(node, NODE_DELIMITED) && !takes_switch(source, node))
        node->flags |= NODE_FIXED;
    /* It may be a constant, which a label or an annotation needs to stay one. */
    if (node_has(parent, NODE_UNFORKED) ||
        (node_is(node, IS(DECLARATOR)) && node_has(parent, NODE_MEMBER) &&
         node_has(parent, NODE_CONSTANT)))
        node->flags |= NODE_UNFORKED;
}

static gpointer name_key(const Source *source, const Node *name)
{
    return HASH_KEY(hash_data(source->text.data + name->start, name->end - name->start));
}

/* `Math` in `Math.abs(x)`: a capitalized name before a dot that the file gives to no variable. */
static void find_class_names(const Source *source, Node *nodes)
{
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);

    EACH_UNDER (name, nodes)
        if (node_has(name, NODE_BINDS) && g_ascii_isupper(source->text.data[name->start]))
            g_hash_table_add(variables, name_key(source, name));
    for (Node *name = nodes; node_holds(nodes, name); name++) {
        if (node_is(name, IS(NAME)) && name->slot == SLOT_OBJECT &&
            node_is(node_parent(name), IS(MEMBER)) &&
            g_ascii_isupper(source->text.data[name->start]) &&
            !g_hash_table_contains(variables, name_key(source, name))) {
            name->role = ROLE_TYPE;
            name->flags &= ~NODE_VALUE;
        }
    }
}

/* A final variable that is declared without a value must be assigned exactly once, so that
 * assignment stays where it is, and only its value can change. */
static void pin_first_assignments(const Source *source, Node *nodes)
{
    g_autoptr(GHashTable) blanks = g_hash_table_new(NULL, NULL);

    EACH_UNDER (declarator, nodes)
        if (node_is(declarator, IS(DECLARATOR)) && declarator->size == 2 &&
            node_has(node_parent(declarator), NODE_CONSTANT))
            g_hash_table_add(blanks, name_key(source, declarator + 1));
    for (Node *statement = nodes; node_holds(nodes, statement); statement++) {
        if (!node_is(statement, IS(EFFECT)) || !node_is(statement + 1, IS(ASSIGN)) ||
            statement[1].token_size != 1 || node_child(statement + 1, SLOT_RIGHT) == NULL)
            continue;

        Node *target = statement + 2;
        const Node *name = target->size == 3 && node_is(target + 1, IS(SELF)) ? target + 2 : target;

        if (g_hash_table_contains(blanks, name_key(source, name))) {
            statement->flags |= NODE_PINNED;
            target->flags |= NODE_FROZEN;
            target[target->size].flags &= ~NODE_FIXED;
        }
    }
}

void java_refine(const Source *source, Node *nodes)
{
    for (Node *node = nodes + 1; node_holds(nodes, node); node++)
        refine_node(source, node);
    find_class_names(source, nodes);
    pin_first_assignments(source, nodes);
    for (Node *node = nodes + nodes->size; --node > nodes;) {
        if (node->role < ROLE_FUNCTION && may_be_abrupt(node))
            node->flags |= NODE_ABRUPT;
        if (node_is(node, IS(BINARY)) &&
            (node_child(node, SLOT_NAME) != NULL || node_child(node, SLOT_RIGHT) == NULL))
            protect_pattern(node);
    }
}
