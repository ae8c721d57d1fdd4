/* Guessing what a mistyped word was meant to be. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *word;
    const char *best; /* NULL until a name is near enough */
    size_t distance;
} Suggestion;

Suggestion suggest_begin(const char *word);
void suggest_consider(Suggestion *suggestion, const char *name);

/* The command that is spelt most like `word`, or does what other tools call `word`; or NULL. */
const char *suggest_command(const char *word);
