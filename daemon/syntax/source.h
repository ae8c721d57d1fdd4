/* A source file: its bytes, its neutral tree, and the regions and blocks that coverage counts.
 *
 * A region is the body of a function, or a module's top level, without the functions nested in it.
 * A block is a run of statements that are reached together. Sources are immutable and may be shared
 * between threads. */
#pragma once

#include "syntax/language.h"
#include "syntax/text.h"

/* Larger or deeper files are run but not instrumented or repaired. */
#define SOURCE_MAX_BYTES (2 << 20)
#define SOURCE_MAX_DEPTH 1000

typedef struct {
    const Node *node; /* the function or module */
    Hash key;         /* of its file, its place among the functions there, and its own text */
    guint probes;     /* of its blocks, then of the branches that need their own */
} Region;

struct Source {
    const Language *language;
    const Dialect *dialect;
    char *path;
    GBytes *bytes;
    Hash hash;
    Text text;
    GBytes *tree;
    const Node *root;
    GArray *regions;     /* of Region; the module's comes first */
    GArray *branches;    /* of Branch; see branches.h */
    GArray *line_starts; /* of guint32 */
};

/* `tree` is that of an earlier source with the same source_tree_key(), or NULL to parse. */
Source *source_new(const Language *language, const char *path, GBytes *bytes, GBytes *tree);
Source *source_ref(Source *source);
void source_unref(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)

Hash source_tree_key(const Dialect *dialect, Hash content);

static inline Text source_slice(const Source *source, guint start, guint end)
{
    return (Text){source->text.data + start, end - start};
}

/* Empty for NULL. */
static inline Text source_text(const Source *source, const Node *node)
{
    return node != NULL ? source_slice(source, node->start, node->end) : (Text){"", 0};
}

static inline Text source_token(const Source *source, const Node *node)
{
    return source_slice(source, node->token_start, node->token_start + node->token_size);
}

static inline const Region *source_region(const Source *source, const Node *node)
{
    return &g_array_index(source->regions, Region, node->region);
}

/* Its bytes, with other text in place of some. */
GBytes *source_splice(const Source *source, guint start, guint end, Text text);

/* Lines and columns count from 1. */
guint source_line(const Source *source, guint offset);
guint source_line_start(const Source *source, guint offset);
guint source_line_end(const Source *source, guint offset); /* before the line break */
Text source_indent(const Source *source, guint offset);
const char *source_line_break(const Source *source);

/* The parts of a string or a regular expression, as in `r"""`, `a+` and `"""`, or `/`, `a+` and
 * `/g`.
 */
typedef struct {
    Text open, inside, close;
} Quoted;

Quoted source_quoted(const Source *source, const Node *literal);

/* The name that a function goes by: its own, or that of what it is assigned to. May be empty. */
Text source_function_name(const Source *source, const Node *function);

/* A variable's name, or the field at the end of a chain. Empty for any other node, or NULL. */
Text source_last_name(const Source *source, const Node *node);

/* The name of what a call calls, without its object. May be empty. */
Text source_callee_name(const Source *source, const Node *call);

/* Whether a word stands in a declaration before its first child. `found` may be NULL. */
gboolean source_has_modifier(const Source *source, const Node *node, const char *word, Text *found);

/* As a variable or as a member. */
guint source_count_mentions(const Source *source, Text name);

/* Whether it seems to import the file at this path from the root. */
gboolean source_may_use(const Source *source, const char *path);
