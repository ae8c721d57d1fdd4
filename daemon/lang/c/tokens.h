/* C's tokens, as they stand before any preprocessing. A directive is one token. */
#pragma once

#include "syntax/text.h"

typedef enum {
    TOKEN_NAME,
    TOKEN_TYPE,      /* `int` */
    TOKEN_TAG,       /* `struct` */
    TOKEN_MODIFIER,  /* `static` */
    TOKEN_STATEMENT, /* `return`; the last kind of word */
    TOKEN_LITERAL,
    TOKEN_MARK,
    TOKEN_IF, /* this and the rest are directives */
    TOKEN_ELSE,
    TOKEN_ENDIF,
    TOKEN_DIRECTIVE,
} TokenKind;

typedef struct {
    Text text;
    TokenKind kind;
    gboolean starts_line;
} Token;

/* An array of Token. Each mark is a token by itself. */
GArray *tokens_read(Text text);

/* Whether a name is spelt as macros are. */
gboolean is_shouted(Text name);
