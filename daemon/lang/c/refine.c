/* What the tables cannot say of a tree: where C allows no probe or switch, and what the
 * preprocessor does that the grammar was not shown. */
#include <string.h>

#include "lang/c/c.h"
#include "lang/c/tokens.h"

#define UNTOUCHABLE (NODE_OPAQUE | NODE_FROZEN)

static const char pure_functions[] =
    "abs labs llabs fabs floor ceil sqrt pow isnan isinf isfinite isalnum isalpha isdigit islower "
    "isupper isspace isxdigit ispunct isprint iscntrl tolower toupper strlen strnlen strcmp "
    "strncmp "
    "strcasecmp strncasecmp strchr strrchr strstr strspn strcspn memcmp memchr MIN MAX ABS";

/* A node of the tree that is being refined. */
static Node *edit(const Node *node)
{
    return (Node *)node;
}

/* A stumble in a function's head, or among the arguments of a macro, leaves its statements clear.
 */
static gboolean narrow_errors(const Source *source, Node *function)
{
    const Node *body = node_child(function, SLOT_BODY);

    if (!node_is(body, IS(BLOCK)) || source->text.data[body->end - 1] != '}')
        return FALSE;
    EACH_UNDER (node, body) {
        const Node *list = node_is(node, IS(ARGUMENTS)) ? node : node_ancestor(node, IS(ARGUMENTS));

        if (!node_has(node, NODE_ERROR))
            continue;
        if (list == NULL || list < body || source->text.data[list->end - 1] != ')')
            return FALSE;
        edit(list)->flags |= UNTOUCHABLE;
    }
    return TRUE;
}

/* Prototypes among macros can pass for the head of an old-style function, up to the next brace. */
static gboolean has_body_of_type(const Source *source, const Node *function)
{
    const Node *body = node_child(function, SLOT_BODY);
    g_autoptr(GArray) head =
        tokens_read(source_slice(source, function->start, (body ? body : function)->start));

    for (guint back = 1; back <= MIN(2, head->len); back++)
        if (g_array_index(head, Token, head->len - back).kind == TOKEN_TAG)
            return TRUE;
    return FALSE;
}

static void refine_top_level(const Source *source, Node *node)
{
    if (node_is(node, IS(DECLARATION))) {
        node->slot = SLOT_STATEMENT;
        node->flags |= NODE_STATEMENT | NODE_MEMBER | NODE_LEADS | NODE_UNFORKED;
    } else if (!node_is(node, IS(FUNCTION))) {
        /* Unless it is a statement that is being parsed by itself. */
        node->flags |= node->size + 1 < node_parent(node)->size ? UNTOUCHABLE : 0;
    } else if (has_body_of_type(source, node)) {
        node->flags |= UNTOUCHABLE;
    } else if (node_has(node, NODE_OPAQUE) && narrow_errors(source, node)) {
        node->flags &= ~(NODE_OPAQUE | (node_has(node, NODE_ORACLE) ? 0 : NODE_FROZEN));
    }
}

/* What a declaration says before its first name. */
static Text head_of(const Source *source, const Node *declaration)
{
    EACH_UNDER (name, declaration)
        if (node_has(name, NODE_BINDS))
            return source_slice(source, declaration->start, name->start);
    return text_of("");
}

static void refine_declaration(const Source *source, Node *declaration)
{
    gboolean constant = FALSE;

    for (Text head = head_of(source, declaration), word; text_next_token(&head, &word);) {
        constant = text_is(word, "const") || (constant && word.data[0] != '*');
        if (text_among(word, "static __auto_type constexpr"))
            declaration->flags |= NODE_UNFORKED;
    }
    if (constant || node_child(declaration, SLOT_PARAMETERS) != NULL)
        declaration->flags |= NODE_CONSTANT;
}

static void refine_call(const Source *source, Node *call)
{
    Text name = source_callee_name(source, call);

    call->flags |= text_among(name, pure_functions) ? 0 : TRAIT_EFFECTS;
    /* A macro may need a constant, or make a string of its argument. */
    if (is_shouted(name))
        call->flags |= NODE_UNFORKED;
    if (text_among(name, "assert static_assert _Static_assert"))
        call->flags |= UNTOUCHABLE;
}

/* See value_type(). An array is no value, and neither is a list in braces. */
static gboolean takes_switch(const Source *source, const Node *value)
{
    const Node *parent = node_parent(value);
    const Node *name = node_child(parent, SLOT_NAME);

    if (node_has(value, NODE_UNFORKED) || node_is(value, IS(ARRAY)))
        return FALSE;
    if (node_is(parent, IS(DECLARATOR)))
        return name != NULL &&
               memchr(source->text.data + name->end, '[', value->start - name->end) == NULL;
    return node_is(parent, IS(IF) | IS(LOOP) | IS(SWITCH));
}

/* mask.c shows a macro as a loop, which goes through items that only the macro knows. */
static void refine_loop(const Source *source, Node *loop)
{
    Text rest = source_text(source, loop);
    Text keyword;

    if (text_next_token(&rest, &keyword) && !text_among(keyword, "for while do")) {
        loop[1].role = ROLE_TYPE;
        loop[1].slot = SLOT_VALUE;
        loop[1].flags = UNTOUCHABLE;
        loop->token_size = 0;
    }
}

/* What must not be touched because of where it stands. */
static gboolean is_out_of_bounds(const Source *source, const Node *node)
{
    const Node *parent = node_parent(node);

    /* The names of a prototype are in no scope, and an array's size may have to be constant. */
    if (node_is(parent, IS(DECLARATION) | IS(DECLARATOR) | IS(PATTERN)))
        return node_is(node, IS(PARAMETERS)) || node->slot == SLOT_NONE;
    if (node_is(node, IS(BLOCK)))
        return node_is(parent, IS(PARENTHESES) | IS(ARGUMENTS));
    if (node_is(node, IS(EFFECT)))
        return node->size == 1 && source->text.data[node->end - 1] != ';';
    return node_is(node, IS(FUNCTION)) && parent->up != 0;
}

static void refine_label(Node *label)
{
    if (label->slot == SLOT_KEY) {
        label->role = ROLE_FIELD;
        label->flags = 0;
    } else if (label->slot != SLOT_STATEMENT) {
        /* It and its statement are two, where there is room for one. */
        edit(node_parent(label))->flags |= UNTOUCHABLE;
    }
}

static void refine_node(const Source *source, Node *node)
{
    const Node *parent = node_parent(node);

    if (parent->up == 0)
        refine_top_level(source, node);
    if (is_out_of_bounds(source, node)) {
        node->flags |= UNTOUCHABLE;
        EACH_UNDER (name, node)
            edit(name)->flags &= ~NODE_BINDS;
    }
    if ((node_has(parent, NODE_UNFORKED) && !node_has(node, NODE_STATEMENT)) ||
        (node_is(parent, IS(CASE)) && node->slot == SLOT_VALUE))
        node->flags |= NODE_UNFORKED;
    if (node_is(node, IS(DECLARATION) | IS(PATTERN)))
        refine_declaration(source, node);
    else if (node_is(node, IS(CALL)))
        refine_call(source, node);
    else if (node_is(node, IS(LOOP)))
        refine_loop(source, node);
    else if (node_is(node, IS(LABEL)))
        refine_label(node);
    else if (node_is(node, IS(DECLARATOR)))
        node->slot = SLOT_NONE;
    else if (node_is(parent, IS(UNARY)) && text_is(source_token(source, parent), "&"))
        node->flags = (node->flags & ~NODE_VALUE) | NODE_TARGET;
    if (node_has(node, NODE_DELIMITED) && !takes_switch(source, node))
        node->flags |= NODE_FIXED;
    if (node_is(node, IS(ARRAY)))
        node->flags &= ~(NODE_VALUE | NODE_DELIMITED);
}

static gpointer name_key(const Source *source, const Node *name)
{
    return HASH_KEY(hash_data(source->text.data + name->start, name->end - name->start));
}

/* Constants, functions and macros that come from headers and from enumerations. */
static void find_foreign_names(const Source *source, Node *nodes)
{
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);

    EACH_UNDER (name, nodes)
        if (node_has(name, NODE_BINDS))
            g_hash_table_add(declared, name_key(source, name));
    EACH_UNDER (name, nodes)
        if (node_is(name, IS(NAME)) && !g_hash_table_contains(declared, name_key(source, name)))
            edit(name)->flags |= NODE_FOREIGN;
}

/* The list that a directive stands in, taking a switch and its cases for one; or else whatever it
 * interrupts. */
static const Node *home_of(const Source *source, const Node *nodes, const Token *directive)
{
    guint offset = directive->text.data - source->text.data;
    const Node *home = node_spanning(nodes, offset, offset + 1);

    return node_is(home, IS(CASE)) ? node_parent(home) : home;
}

/* Whether the statement after a directive is reached says nothing of the one before, or the
 * reverse. */
static void mark_next(const Source *source, const Node *home, const Token *directive)
{
    guint offset = directive->text.data - source->text.data;

    for (const Node *node = home + 1; node_holds(home, node); node++) {
        if (node->start >= offset && node->slot == SLOT_STATEMENT) {
            edit(node)->flags |= NODE_DETACHED;
            return;
        }
        if (node->end <= offset)
            node += node->size - 1;
    }
}

static void leave_alone(const Node *first, const Node *last)
{
    while (!node_holds(first, last))
        first = node_parent(first);
    while (first != NULL && !node_has(first, NODE_STATEMENT) && !node_is(first, IS(BLOCK)))
        first = node_parent(first);
    if (first != NULL)
        edit(first)->flags |= UNTOUCHABLE;
}

static gboolean governs_next_statement(const Token *directive)
{
    g_autofree char *text = text_copy(directive->text);

    return strstr(text, "pragma") != NULL && strstr(text, "diagnostic") == NULL;
}

/* A conditional does no harm if it only holds whole statements of one list. */
static void follow_directives(const Source *source, Node *nodes)
{
    g_autoptr(GArray) tokens = tokens_read(source->text);
    g_autoptr(GPtrArray) open = g_ptr_array_new();

    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        const Node *home = token->kind >= TOKEN_IF ? home_of(source, nodes, token) : NULL;

        if (token->kind == TOKEN_IF)
            g_ptr_array_add(open, edit(home));
        if (token->kind == TOKEN_DIRECTIVE && governs_next_statement(token))
            leave_alone(home, home);
        if (home == NULL || token->kind == TOKEN_DIRECTIVE || open->len == 0)
            continue;

        const Node *opened = open->pdata[open->len - 1];

        if (home != opened || !node_is(home, IS(MODULE) | IS(BLOCK) | IS(SWITCH)))
            leave_alone(opened, home);
        if (home != nodes)
            mark_next(source, home, token);
        if (token->kind == TOKEN_ENDIF)
            g_ptr_array_set_size(open, (gint)open->len - 1);
    }
}

void c_refine(const Source *source, Node *nodes)
{
    for (Node *node = nodes + 1; node_holds(nodes, node); node++)
        refine_node(source, node);
    find_foreign_names(source, nodes);
    follow_directives(source, nodes);
}
