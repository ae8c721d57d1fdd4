/* What the tables cannot say of a JavaScript or TypeScript tree. */
#include <string.h>

#include "lang/js/js.h"

static const char test_functions[] =
    "describe it test suite context specify before after beforeEach afterEach beforeAll afterAll "
    "setup teardown suiteSetup suiteTeardown xit xdescribe fit fdescribe tape bench";

static const char assertions[] = "assert expect should chai";

/* Calls that change nothing, by the name that is called. */
static const char pure_functions[] =
    "charAt charCodeAt codePointAt at indexOf lastIndexOf includes startsWith endsWith slice "
    "substring substr trim trimStart trimEnd trimLeft trimRight toLowerCase toUpperCase split join "
    "concat replace replaceAll match search test toString has hasOwnProperty hasOwn isArray keys "
    "values entries isNaN isFinite isInteger isSafeInteger parseInt parseFloat Number String "
    "Boolean abs min max floor ceil round trunc sqrt pow sign fromCharCode fromCodePoint";

/* The name that a callee such as `describe.each(table)` starts from. */
static Text called_root(const Source *source, const Node *call)
{
    const Node *node = call;

    while (node_is(node, IS(CALL) | IS(MEMBER)))
        node = node_child(node, node_is(node, IS(CALL)) ? SLOT_CALLEE : SLOT_OBJECT);
    return source_text(source, node);
}

static gboolean is_test(const Source *source, const Node *call)
{
    const Node *arguments = node_child(call, SLOT_ARGUMENTS);

    if (!node_is(node_parent(call), IS(EFFECT)) || arguments == NULL ||
        !text_among(called_root(source, call), test_functions))
        return FALSE;

    /* Ordinary code has functions of these names too, but inside functions it calls them without
     * a title. */
    gboolean titled = node_is(node_child(arguments, SLOT_ITEM), IS(STRING) | IS(TEMPLATE));

    if (!titled && node_ancestor(call, IS(FUNCTION)) != NULL)
        return FALSE;
    EACH_CHILD (argument, arguments)
        if (node_is(argument, IS(FUNCTION)))
            return TRUE;
    return FALSE;
}

static void refine_call(const Source *source, Node *call)
{
    Text callee = source_text(source, node_child(call, SLOT_CALLEE));
    Node *parent = call - call->up;

    if (!text_among(source_callee_name(source, call), pure_functions))
        call->flags |= TRAIT_EFFECTS;
    if (text_among(callee, "require import eval"))
        call->flags |= NODE_FROZEN | TRAIT_ROOTED;
    else if (text_is(callee, "super") && node_is(parent, IS(EFFECT)))
        parent->flags |= NODE_PINNED;
    else if (is_test(source, call) ||
             (text_among(callee, "jest.mock vi.mock vi.hoisted") && node_is(parent, IS(EFFECT))))
        parent->flags |= NODE_FROZEN | NODE_OPAQUE;
    else if (text_among(called_root(source, call), assertions))
        (node_is(parent, IS(EFFECT)) ? parent : call)->flags |= NODE_FROZEN;
}

static void refine_name(const Source *source, Node *name)
{
    const Node *parent = node_parent(name);

    if (text_among(source_text(source, name),
                   "arguments module exports require __dirname __filename"))
        name->flags |= TRAIT_ROOTED;
    /* `import {a as b}` does not declare `a`. */
    if (node_is(parent, IS(PATTERN)) && text_is(source_token(source, parent), "as") &&
        node_next(name) != NULL)
        name->flags &= ~NODE_BINDS;
}

/* `State.Text` may be a constant that exists only in the compiler. */
static gboolean is_enum_member(const Source *source, const Node *member)
{
    const Node *key = node_child(member, SLOT_KEY);

    return source->dialect->typed && key != NULL && node_is(member + 1, IS(NAME)) &&
           g_ascii_isupper(source->text.data[member->start]) &&
           g_ascii_isupper(source->text.data[key->start]);
}

static gboolean holds_only_types(const Node *block)
{
    EACH_CHILD (child, block)
        if (!node_is(child + (node_is(child, IS(EXPORT)) && child->size > 1), IS(TYPE)))
            return FALSE;
    return TRUE;
}

static void refine_statement(const Source *source, Node *node)
{
    const Node *previous = node_previous(node);
    Text token = source_token(source, node);

    if (node_is(node, IS(DECLARATION)) && text_is(token, "const"))
        node->flags |= NODE_CONSTANT;
    if (node_is(node, IS(LOOP)) && node->size > 1 && node[1].slot == SLOT_NAME &&
        memmem(source->text.data + node->start, node[1].start - node->start, "const", 5) != NULL)
        node->flags |= NODE_CONSTANT;
    /* A namespace of types alone is not there at run time, unless it is given a probe. */
    if (node_is(node, IS(BLOCK)) && node_is(node_parent(node), IS(OTHER)) &&
        source->dialect->typed && holds_only_types(node))
        node->flags |= NODE_OPAQUE | NODE_FROZEN;
    /* A directive, such as "use strict". */
    if (node_is(node, IS(EFFECT)) && node->size == 2 && node_is(node + 1, IS(STRING)) &&
        (previous == NULL || node_has(previous, NODE_PINNED)))
        node->flags |= NODE_PINNED | NODE_FROZEN;
}

/* An import that is never read as a value may be of a type, which is not there at run time. */
static void unbind_types(const Source *source, Node *nodes)
{
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);

    for (Node *name = nodes + nodes->size; --name > nodes;) {
        if (!node_is(name, IS(NAME)))
            continue;

        gpointer key =
            HASH_KEY(hash_data(source->text.data + name->start, name->end - name->start));

        if (node_has(name, NODE_VALUE))
            g_hash_table_add(read, key);
        else if (node_ancestor(name, IS(IMPORT)) != NULL && !g_hash_table_contains(read, key))
            name->flags &= ~NODE_BINDS;
    }
}

void js_refine(const Source *source, Node *nodes)
{
    if (source->dialect->typed)
        unbind_types(source, nodes);
    for (Node *node = nodes + 1; node_holds(nodes, node); node++) {
        const Node *parent = node_parent(node);
        Text token = source_token(source, node);

        /* A shorthand property is its own key, and a method is no value. */
        if (node_is(parent, IS(OBJECT)))
            node->flags &= ~(NODE_VALUE | NODE_DELIMITED);

        if (node_is(node, IS(CALL)))
            refine_call(source, node);
        else if (node_is(node, IS(NAME)))
            refine_name(source, node);
        else if (node_is(node, IS(MEMBER)) && is_enum_member(source, node))
            node->flags |= TRAIT_ROOTED;
        else if (node_is(node, IS(EFFECT) | IS(DECLARATION) | IS(LOOP) | IS(BLOCK)))
            refine_statement(source, node);
        else if (node_is(node, IS(FUNCTION)) && text_is(token, "async"))
            node->flags |= NODE_ASYNC;
        else if (node_is(node, IS(UNARY)) && text_is(token, "delete") && node->size > 1) {
            node->flags |= TRAITS;
            node[1].flags = (node[1].flags & ~NODE_VALUE) | NODE_TARGET;
        }

        /* The lone parameter of `x => ...` sits where a function's name would. */
        if (node_is(parent, IS(FUNCTION)) && node->slot == SLOT_NAME &&
            node_child(parent, SLOT_PARAMETERS) == NULL)
            node->slot = SLOT_PARAMETERS;
    }
}

/* Whether a quoted module name is one of Node's own or a test library, and so not under test. */
static gboolean is_tool(Text quoted)
{
    static const char tools[] =
        "node assert buffer crypto events fs os path stream url util chai expect should sinon "
        "mocha tape vitest fast-check jsverify @jest";
    Text name = {quoted.data + 1, 0};

    while (name.size + 2 < quoted.size && strchr(":/", name.data[name.size]) == NULL)
        name.size++;
    return text_among(name, tools);
}

gboolean js_tests_itself(const Source *source)
{
    gboolean has_tests = FALSE;
    gboolean has_code = FALSE;

    EACH_UNDER (node, source->root) {
        Text text = source_text(source, node);

        if (node_is(node, IS(STRING)) && node_has(node, NODE_FROZEN) && !is_tool(text) &&
            (node_is(node_parent(node), IS(IMPORT)) ||
             text_among(called_root(source, node_parent(node_parent(node))), "require import")))
            return FALSE;
        has_tests |= node_is(node, IS(EFFECT)) && node_has(node, NODE_OPAQUE);
        has_code |= node_is(node, IS(FUNCTION)) && !node_has(node, NODE_OPAQUE);
    }
    return has_tests && has_code;
}
