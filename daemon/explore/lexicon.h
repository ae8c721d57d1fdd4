/* The lexicon: constants that some code uses, which its inputs are likely to hold. */
#pragma once

#include "explore/routine.h"

typedef enum {
    LEXEME_NUMBER, /* as text */
    LEXEME_STRING, /* with matches of regular expressions, and numbers read as characters */
    LEXEME_KEY,    /* the name of a member that is read */
    LEXEME_KINDS
} Lexeme;

typedef struct Lexicon Lexicon;

Lexicon *lexicon_new(void);
void lexicon_free(Lexicon *lexicon);

/* Takes in a routine with the top-level constants that it reads, and more faintly its file. */
void lexicon_read(Lexicon *lexicon, const Routine *routine, GRand *chance);

/* Favours the words on the lines of a routine that its other version lacks. */
void lexicon_stress(Lexicon *lexicon, const Routine *own, const Routine *twin, GRand *chance);

/* Takes in only the file. */
void lexicon_skim(Lexicon *lexicon, const Source *source, GRand *chance);

/* Valid UTF-8, or NULL if it has none of this kind. */
const char *lexicon_pick(const Lexicon *lexicon, Lexeme kind, GRand *chance);
