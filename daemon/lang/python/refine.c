/* Gives Python's tree the shapes and the flags that the core expects of it. */
#include <string.h>

#include "lang/python/margins.h"
#include "lang/python/python.h"
#include "syntax/expression.h"

#define PLACED (NODE_VALUE | NODE_DELIMITED)
#define UNTOUCHED (NODE_OPAQUE | NODE_FROZEN)

/* Calls that change nothing, by the name that is called. */
static const char pure_functions[] =
    "abs all any bin bool callable chr divmod float getattr hasattr hex int isinstance issubclass "
    "len max min ord range repr round sorted str sum type ceil floor sqrt count decode encode "
    "endswith find format fullmatch get group index isalnum isalpha isdigit islower isspace "
    "isupper items join keys lower lstrip match partition replace rfind rpartition rsplit rstrip "
    "search split splitlines startswith strip title upper values";

static Node *edit(const Node *node)
{
    return (Node *)node;
}

static gboolean starts_with(Text text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

/* The grammar lists the clauses of an `if` side by side. Each `elif` takes in those after it. */
static void nest_clauses(Node *clause)
{
    const Node *whole = node_parent(clause);

    for (Node *next = clause + clause->size; node_holds(whole, next); next += next->size)
        next->up = next - clause;
    clause->size = whole + whole->size - clause;
}

/* A block's own extent has the comments around its statements too. */
static void tighten(Node *node)
{
    const Node *last = NULL;

    EACH_CHILD (child, node)
        last = child;
    if (last == NULL || node_has(node, NODE_ERROR))
        return;
    if (node_is(node, IS(BLOCK)))
        node->start = node[1].start;
    if (node_is(node, IS_COMPOUND | IS(EXPORT)) || node_is(last, IS(BLOCK)))
        node->end = last->end;
}

static void refine_block(const Source *source, Node *block)
{
    const Node *first = node_child(block, SLOT_STATEMENT);
    gboolean documented =
        node_is(block, IS(MODULE)) || node_is(node_parent(block), IS(FUNCTION) | IS(CLASS));

    if (documented && node_is(first, IS(EFFECT)) && node_is(first + 1, IS(TEMPLATE)))
        edit(first)->flags |= NODE_PINNED | NODE_FROZEN;
    /* A probe may not precede a docstring, and must not mend a block that is missing. */
    if (node_is(block, IS(BLOCK)) &&
        (first == NULL || (node_has(first, NODE_PINNED) && node_has(first, NODE_FROZEN) &&
                           node_next(first) == NULL)))
        block->flags |= UNTOUCHED;

    /* Statements that share a line can have no compound one put among them. */
    EACH_CHILD (statement, block) {
        const Node *next = node_next(statement);
        guint before = source_line_start(source, statement->start) +
                       source_indent(source, statement->start).size;

        if ((before < statement->start && (block->up != 0 || statement != first)) ||
            (next != NULL && next->start < source_line_end(source, statement->end)))
            edit(statement)->flags |= NODE_ATTACHED;
    }
}

/* A name in a class's body is a member, and no variable of the methods. */
static gboolean is_member(const Node *name)
{
    const Node *owner = node_parent(name);

    if (node_is(owner, IS(FUNCTION) | IS(CLASS)))
        name = owner;
    return node_is(node_ancestor(name, IS(FUNCTION) | IS(CLASS) | IS(COMPREHENSION)), IS(CLASS));
}

static void refine_binding(const Source *source, Node *name)
{
    const Node *parent = node_parent(name);
    const Node *binder = node_ancestor(name, ~IS(PATTERN));

    if (node_is(binder, IS(IMPORT))) {
        /* Of `import a.b` only the first is bound, and of `from a import b as c` only the last. */
        gboolean renamed = text_is(source_token(source, node_parent(parent)), "as");

        if (renamed || parent->slot == SLOT_NONE ||
            (name != parent + 1 && !text_is(source_token(source, parent), "as")))
            name->flags &= ~NODE_BINDS;
    } else if (node_is(binder, IS(ASSIGN)) && node_has(name, NODE_TARGET) &&
               (operator_of(source, binder) == NULL ||
                text_is(source_token(source, binder), "="))) {
        name->flags |= NODE_BINDS;
    }
    if (node_has(name, NODE_BINDS) && is_member(name))
        name->flags &= ~NODE_BINDS;
}

static void refine_name(const Source *source, Node *name)
{
    const Node *parent = node_parent(name);
    Text text = source_text(source, name);

    /* The compiler spells a private name after its class. */
    if (starts_with(text, "__") && text.data[text.size - 1] != '_')
        name->flags |= TRAIT_ROOTED;
    if (name->slot == SLOT_KEY && !text_is(source_token(source, parent), ":"))
        name->role = ROLE_FIELD;
    else if (node_has(name, NODE_VALUE) && text_is(text, "self") &&
             node_ancestor(name, IS(CLASS)) != NULL)
        name->role = ROLE_SELF;
    else if (text_among(text, "super __class__ locals vars eval exec"))
        name->flags |= TRAIT_ROOTED;
    refine_binding(source, name);
}

/* What a loop, a comprehension or a `with` unpacks into is bound, though it looks like a list. */
static void refine_unpacked(Node *node)
{
    const Node *parent = node_parent(node);

    if (node->slot == SLOT_ITEM && node_is(parent, IS(PATTERN) | IS(ARRAY)) &&
        !node_has(parent, NODE_VALUE | NODE_TARGET))
        node->flags = (node->flags & ~PLACED) | (node_is(node, IS(NAME)) ? NODE_BINDS : 0);
    /* Neither is what `del` lists a value. */
    if (node_is(parent, IS(EXPRESSION) | IS(PARENTHESES)) && !node_has(parent, NODE_VALUE))
        node->flags &= ~PLACED;
    /* Nor are the parentheses in `with (a as b):`. */
    if (node_is(node, IS(PARENTHESES)) && node_is(node_unwrap(node), IS(PATTERN)))
        node->flags &= ~PLACED;
    if (node_is(node, IS(ARRAY)) && node->slot == SLOT_NAME)
        node->role = ROLE_PATTERN;
}

/* Patterns are what people write raw strings for. */
static gboolean is_pattern(const Source *source, const Node *string)
{
    Quoted parts = source_quoted(source, string);
    g_autofree char *inside = text_copy(parts.inside);

    return parts.open.size == 2 && *parts.open.data == 'r' && strpbrk(inside, "\\[(*+?^$|") != NULL;
}

static void refine_string(const Source *source, Node *string)
{
    if (string->size == 1)
        string->role = is_pattern(source, string) ? ROLE_REGEX : ROLE_STRING;
}

/* A string that stands alone is a comment. */
static void refine_effect(const Source *source G_GNUC_UNUSED, Node *effect)
{
    if (effect->size == 2 && node_is(effect + 1, IS(TEMPLATE)))
        effect->flags |= NODE_FROZEN;
}

static void refine_call(const Source *source, Node *call)
{
    Node *arguments = edit(node_child(call, SLOT_ARGUMENTS));

    if (!text_among(source_callee_name(source, call), pure_functions))
        call->flags |= TRAIT_EFFECTS;
    /* In `any(x for x in xs)` the generator's parentheses are those of the call. */
    if (arguments != NULL)
        arguments->flags &= ~PLACED;
}

static void refine_ternary(const Source *source G_GNUC_UNUSED, Node *ternary)
{
    Node *condition = edit(node_next(ternary + 1));
    Node *otherwise = condition != NULL ? edit(node_next(condition)) : NULL;

    if (otherwise == NULL)
        return;
    condition->slot = SLOT_CONDITION;
    condition->flags &= ~NODE_DELIMITED;
    otherwise->slot = SLOT_ELSE;
}

static void refine_binary(const Source *source G_GNUC_UNUSED, Node *binary)
{
    binary[1].slot = SLOT_LEFT;
}

/* `NAME = value` at the top level is what other languages declare a constant with. */
static void declare(Node *assignment, Node *value)
{
    Node *statement = edit(node_parent(assignment));

    statement->role = ROLE_DECLARATION;
    statement->flags |= NODE_HOISTED;
    assignment->role = ROLE_DECLARATOR;
    assignment->flags &= ~TRAITS;
    assignment[1].slot = SLOT_NAME;
    assignment[1].flags = (assignment[1].flags & ~NODE_TARGET) | NODE_BINDS;
    value->slot = SLOT_VALUE;
}

static void refine_assignment(const Source *source, Node *assignment)
{
    const Node *parent = node_parent(assignment);
    Node *value = edit(node_child(assignment, SLOT_RIGHT));
    Text token = source_token(source, assignment);

    if (text_is(token, ":="))
        return;
    assignment->flags &= ~PLACED;
    /* A chain takes no other operator. */
    if (node_is(parent, IS(ASSIGN)) || node_is(value, IS(ASSIGN)))
        assignment->token_size = 0;
    else if (value != NULL && node_parent(parent)->up == 0 && node_is(assignment + 1, IS(NAME)) &&
             text_among(token, "= :"))
        declare(assignment, value);
}

static void refine_pair(const Source *source, Node *pair)
{
    if (text_is(source_token(source, pair), ":") && pair[1].role >= ROLE_FUNCTION)
        pair[1].flags |= PLACED;
}

static void refine_case(const Source *source, Node *clause)
{
    if (clause->size > 1 && text_is(source_text(source, clause + 1), "_") &&
        node_child(clause, SLOT_CONDITION) == NULL)
        clause[1].slot = SLOT_NONE;
}

static void refine_catch(const Source *source G_GNUC_UNUSED, Node *clause)
{
    EACH_CHILD (child, clause)
        if (!node_is(child, IS(BLOCK)))
            edit(child)->slot = SLOT_VALUE;
}

static void refine_comprehension(const Source *source G_GNUC_UNUSED, Node *comprehension)
{
    EACH_CHILD (clause, comprehension)
        if (node_is(clause, IS(PATTERN)))
            edit(clause)->slot = SLOT_INIT;
}

static gboolean asserts(const Source *source, const Node *function)
{
    EACH_UNDER (node, function) {
        Text name =
            node_is(node, IS(CALL)) ? source_callee_name(source, node) : source_token(source, node);

        if (starts_with(name, "assert") || text_is(name, "raises"))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_fixture(const Source *source, const Node *function)
{
    const Node *parent = node_parent(function);
    Text decorators = source_slice(source, parent->start, function->start);

    return node_is(parent, IS(EXPORT)) && memmem(decorators.data, decorators.size, "fixture", 7);
}

static void refine_function(const Source *source, Node *function)
{
    if (text_is(source_token(source, function), "async"))
        function->flags |= NODE_ASYNC;
    if (is_fixture(source, function) ||
        (starts_with(source_text(source, node_child(function, SLOT_NAME)), "test") &&
         asserts(source, function)))
        function->flags |= UNTOUCHED;
}

static void refine_class(const Source *source, Node *class)
{
    EACH_CHILD (bases, class) {
        Text text = source_text(source, bases);

        if (!node_is(bases, IS(ARGUMENTS)))
            continue;
        edit(bases)->flags |= NODE_FROZEN;
        if (memmem(text.data, text.size, "TestCase", 8) != NULL)
            class->flags |= UNTOUCHED;
    }
}

void python_refine(const Source *source, Node *nodes)
{
    static void (*const refiners[])(const Source *source, Node *node) = {
        [ROLE_MODULE] = refine_block,      [ROLE_BLOCK] = refine_block,
        [ROLE_NAME] = refine_name,         [ROLE_TEMPLATE] = refine_string,
        [ROLE_CALL] = refine_call,         [ROLE_TERNARY] = refine_ternary,
        [ROLE_BINARY] = refine_binary,     [ROLE_ASSIGN] = refine_assignment,
        [ROLE_PAIR] = refine_pair,         [ROLE_CASE] = refine_case,
        [ROLE_CATCH] = refine_catch,       [ROLE_COMPREHENSION] = refine_comprehension,
        [ROLE_FUNCTION] = refine_function, [ROLE_CLASS] = refine_class,
        [ROLE_EFFECT] = refine_effect,
    };
    Node *end = nodes + nodes->size;

    if (margins_are_marked(source->text))
        nodes->flags |= UNTOUCHED;
    for (Node *node = nodes + 1; node < end; node++)
        if (node_is(node, IS(IF)) && node->slot == SLOT_ELSE)
            nest_clauses(node);
    for (Node *node = end - 1; node > nodes; node--)
        tighten(node);
    for (Node *node = nodes; node < end; node++) {
        if (node != nodes)
            refine_unpacked(node);
        if (node->role < G_N_ELEMENTS(refiners) && refiners[node->role] != NULL)
            refiners[node->role](source, node);
    }

    /* Before Python 3.12 the expressions of a formatted string have no room for a switch. */
    for (Node *node = nodes + 1; node < end; node++)
        if (node_has(node, NODE_DELIMITED) && node_ancestor(node, IS(TEMPLATE)) != NULL)
            node->flags |= NODE_FIXED;
}

/* Whether an import is of Python's own library or a test library, and so not of code under test. */
static gboolean imports_tool(const Source *source, const Node *import)
{
    static const char tools[] =
        "bisect collections copy dataclasses datetime decimal enum fractions functools heapq "
        "hypothesis io itertools json math operator os pathlib pytest random re string sys time "
        "typing unittest";
    Text rest = source_slice(source, import->token_start + import->token_size, import->end);
    Text word;

    return text_next_token(&rest, &word) && text_among(word, tools);
}

gboolean python_tests_itself(const Source *source)
{
    gboolean has_tests = FALSE;
    gboolean has_code = FALSE;

    EACH_UNDER (node, source->root) {
        if (node_is(node, IS(IMPORT)) && !imports_tool(source, node))
            return FALSE;
        if (!node_is(node, IS(FUNCTION)))
            continue;
        has_code |= !node_has(node, NODE_OPAQUE);
        has_tests |=
            node_has(node, NODE_OPAQUE) && starts_with(source_function_name(source, node), "test");
    }
    return has_tests && has_code;
}
