/* The text of a model, as UTF-8 and as tokens. The Analyzer parses it; the tokens only serve to
 * find where a node's text begins and ends, and to compare two texts. */
#pragma once

#include "alloy/expr.h"
#include "model/report.h"

#define ORACLE_MARK "darn: oracle"

typedef struct {
    guint start, end;
    guint partner;   /* of a bracket, the token that matches it; otherwise itself */
    gboolean oracle; /* a comment before it has the mark */
} Token;

GArray *tokens_of(const char *text);

typedef struct {
    char *path;
    GBytes *bytes; /* as saved */
    char *text;
    gboolean latin1, bom;
    const char *newline;
    gboolean symbolic; /* it has more of `&&` than of `and`, and so on */
    GArray *tokens;
    GArray *lines; /* the offset at which each starts, as the Analyzer counts them */
} Manuscript;

Manuscript *manuscript_new(const char *path, GBytes *bytes);
void manuscript_free(Manuscript *manuscript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manuscript, manuscript_free)

/* Another text, in the encoding of this one. */
GBytes *manuscript_encode(const Manuscript *manuscript, const char *text);

/* The offset of a position that the Analyzer gave, and the token that is there. */
guint manuscript_offset(const Manuscript *manuscript, guint line, guint column);
guint manuscript_token_at(const Manuscript *manuscript, guint offset);

/* Where an offset lies in the saved file. The caller owns the file's name. */
Place manuscript_place(const Manuscript *manuscript, guint offset);

static inline const Token *manuscript_token(const Manuscript *manuscript, guint index)
{
    return &g_array_index(manuscript->tokens, Token, index);
}

/* Whether there is such a token and it is one of these space-separated words. */
gboolean manuscript_says(const Manuscript *manuscript, guint index, const char *words);

/* The origin of a node whose operands have theirs, or NULL if one has none. `first` and `last` are
 * the node's own tokens; `first` is greater if it has none. It lies inside the braces that open at
 * the token `brace`. */
Origin *manuscript_locate(const Manuscript *manuscript, Arena *arena, const Expr *expr, guint first,
                          guint last, guint brace);
