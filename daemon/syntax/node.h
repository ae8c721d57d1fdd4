/* The neutral syntax tree that every language is turned into.
 *
 * A tree is one array in document order, so the nodes under a node directly follow it. Nodes hold
 * no pointers, and the array goes into the cache as it is. Punctuation and comments have no node.
 */
#pragma once

#include <glib.h>

/* What a node is. */
typedef enum {
    ROLE_OTHER,
    ROLE_TYPE, /* or anything else whose inside is of no interest */
    ROLE_MODULE,
    ROLE_PARAMETERS,
    ROLE_PATTERN,
    ROLE_DECLARATOR,
    ROLE_ARGUMENTS,
    ROLE_PAIR,
    ROLE_SLICE,
    ROLE_FIELD, /* the name after a dot, or a key */
    ROLE_CASE,
    ROLE_CATCH,

    ROLE_BLOCK,
    ROLE_IF,
    ROLE_LOOP,
    ROLE_SWITCH,
    ROLE_TRY,
    ROLE_LABEL,
    ROLE_RETURN,
    ROLE_THROW,
    ROLE_BREAK,
    ROLE_CONTINUE,
    ROLE_EFFECT, /* an expression as a statement */
    ROLE_DECLARATION,
    ROLE_IMPORT,
    ROLE_EXPORT,

    ROLE_FUNCTION, /* the first role that can be an expression */
    ROLE_CLASS,
    ROLE_EXPRESSION,
    ROLE_ASSIGN,
    ROLE_TERNARY,
    ROLE_BINARY,
    ROLE_CAST,
    ROLE_UNARY,
    ROLE_UPDATE,
    ROLE_CALL,
    ROLE_NEW,
    ROLE_MEMBER,
    ROLE_INDEX,
    ROLE_PARENTHESES,
    ROLE_ARRAY,
    ROLE_OBJECT,
    ROLE_COMPREHENSION,
    ROLE_TEMPLATE,
    ROLE_NAME,
    ROLE_SELF,
    ROLE_NUMBER,
    ROLE_STRING,
    ROLE_REGEX,
    ROLE_BOOLEAN,
    ROLE_NULL,
} Role;

/* A set of roles. */
typedef guint64 Roles;
#define IS(role) ((Roles)1 << ROLE_##role)
#define IS_ANY G_MAXUINT64
#define IS_LITERAL (IS(NUMBER) | IS(STRING) | IS(REGEX) | IS(BOOLEAN) | IS(NULL))
#define IS_VARIABLE (IS(NAME) | IS(MEMBER) | IS(INDEX))
#define IS_JUMP (IS(RETURN) | IS(THROW) | IS(BREAK) | IS(CONTINUE))
#define IS_COMPOUND (IS(BLOCK) | IS(IF) | IS(LOOP) | IS(SWITCH) | IS(TRY) | IS(LABEL))

/* What a node is to its parent. */
typedef enum {
    SLOT_NONE,
    SLOT_STATEMENT, /* one of a list */
    SLOT_ITEM,      /* an argument, an element, a property */
    SLOT_NAME,      /* what a declaration names */
    SLOT_VALUE,
    SLOT_PARAMETERS,
    SLOT_BODY,
    SLOT_CONDITION,
    SLOT_THEN,
    SLOT_ELSE,
    SLOT_INIT,
    SLOT_STEP,
    SLOT_LEFT,
    SLOT_RIGHT,
    SLOT_OPERAND,
    SLOT_CALLEE,
    SLOT_ARGUMENTS,
    SLOT_OBJECT,
    SLOT_KEY,
    SLOT_TYPE, /* of a declaration, a cast, or what is made */
} Slot;

enum {
    NODE_STATEMENT = 1 << 0, /* stands where a statement does */
    NODE_VALUE = 1 << 1,     /* an expression whose value is read, so another could replace it */
    NODE_DELIMITED = 1 << 2, /* a value in a place where any expression parses as a whole */
    NODE_BINDS = 1 << 3,     /* a name being declared */
    NODE_TARGET = 1 << 4,    /* a variable being assigned */
    NODE_CONSTANT = 1 << 5,  /* a declaration that forbids assignment */
    NODE_HOISTED = 1 << 6,   /* a declaration whose scope is its whole function */
    NODE_PINNED = 1 << 7, /* a statement that no edit may precede; if frozen too, nor may a probe */
    NODE_ASYNC = 1 << 8,  /* a function that may wait */
    NODE_PROBED = 1 << 9, /* starts a block, so a probe goes before it */

    /* These pass to everything under a node. */
    NODE_FROZEN = 1 << 10, /* never edited, nor used as an ingredient */
    NODE_OPAQUE = 1 << 11, /* not instrumented either: a test, or text that did not parse */
    NODE_ORACLE = 1 << 12,

    /* Traits pass to everything above a node, up to its statement. */
    TRAIT_EFFECTS = 1 << 13, /* evaluating it may change something */
    TRAIT_ROOTED = 1 << 14,  /* only works compiled in place, and so not through a lens */

    NODE_ERROR = 1 << 15, /* the grammar stumbled here */

    /* What a compiler would refuse, or take to mean something else. */
    NODE_FIXED = 1 << 16,    /* a delimited value that no switch may stand in for */
    NODE_ABRUPT = 1 << 17,   /* a statement that nothing may follow */
    NODE_LEADS = 1 << 18,    /* a pinned statement that not even a probe may precede */
    NODE_MEMBER = 1 << 19,   /* a declaration in a class, where no other statement may stand */
    NODE_UNFORKED = 1 << 20, /* a condition that no probe may enclose */

    NODE_FOREIGN = 1 << 21,  /* a name that other files declare for the whole of this one */
    NODE_DETACHED = 1 << 22, /* a statement that may be compiled out, or the one before it may */

    /* A statement that nothing may be put beside or around: an `elif`, or one that shares its line
     * in a language that indents. */
    NODE_ATTACHED = 1 << 24,
    NODE_EXCLUSIVE = 1 << 25, /* a switch whose cases neither fall through nor take a `break` */
};
#define NODE_INHERITED (NODE_FROZEN | NODE_OPAQUE | NODE_ORACLE)
#define TRAITS (TRAIT_EFFECTS | TRAIT_ROOTED)

typedef struct {
    guint32 start, end;  /* bytes */
    guint32 size;        /* this node and all under it */
    guint32 up;          /* how far back the parent is; 0 at the root */
    guint32 token_start; /* of the operator or keyword; see `token_size` */
    guint32 region;      /* index of the function or module that runs it */
    guint32 block;       /* index of its block within the region */
    guint32 flags;
    guint8 token_size; /* 0 if it has none */
    guint8 role, slot;
} Node;

#define EACH_CHILD(child, node)                                             \
    for (const Node *(child) = (node) + 1; (child) < (node) + (node)->size; \
         (child) += (child)->size)

/* The node itself, then all under it. */
#define EACH_UNDER(under, node) \
    for (const Node *(under) = (node); (under) < (node) + (node)->size; (under)++)

/* FALSE for NULL, as is node_has(). */
static inline gboolean node_is(const Node *node, Roles roles)
{
    return node != NULL && ((roles >> node->role) & 1) != 0;
}

static inline gboolean node_has(const Node *node, guint flags)
{
    return node != NULL && (node->flags & flags) != 0;
}

static inline const Node *node_parent(const Node *node)
{
    return node->up != 0 ? node - node->up : NULL;
}

static inline gboolean node_holds(const Node *outer, const Node *inner)
{
    return inner >= outer && inner < outer + outer->size;
}

/* Each of these gives NULL where there is no such node. */
const Node *node_child(const Node *node, Slot slot); /* the first in that slot; NULL-safe */
const Node *node_next(const Node *node);             /* the next sibling in the same slot */
const Node *node_previous(const Node *node);
const Node *node_ancestor(const Node *node, Roles roles);
const Node *node_statement(const Node *node); /* the nearest, or the node itself */

guint node_count(const Node *node, Slot slot);

/* The expression inside any parentheses. */
const Node *node_unwrap(const Node *node);

/* The name, class or `self` that a chain such as `a.b[c].d` starts from, or NULL. */
const Node *node_chain_root(const Node *node);

/* The deepest node under `root` that spans these bytes. */
const Node *node_spanning(const Node *root, guint start, guint end);
