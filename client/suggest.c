#include "client/suggest.h"

#include "client/command.h"

#include <string.h>
#include <sys/param.h>

enum { MAX_WORD = 24, MAX_DISTANCE = 2, MIN_PREFIX = 3 };

static const struct {
    const char *word, *command;
} synonyms[] = {
    {"fix", "repair"},  {"run", "repair"},  {"test", "rerun"},        {"check", "status"},
    {"start", "watch"}, {"add", "watch"},   {"remove", "unwatch"},    {"ls", "list"},
    {"diff", "show"},   {"revert", "undo"}, {"ignore", "dismiss"},    {"explain", "why"},
    {"kill", "stop"},   {"quit", "stop"},   {"version", "--version"},
};

/* Edit distance, with a swap of neighbours counting as one edit. */
static size_t distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, MAX_WORD), columns = strnlen(b, MAX_WORD);
    size_t cost[MAX_WORD + 1][MAX_WORD + 1];

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;

            if (i > 0 && j > 0)
                least = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                            cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[rows][columns];
}

Suggestion suggest_begin(const char *word)
{
    word += strspn(word, "-");

    /* Two edits turn any short word into another. */
    return (Suggestion){word, NULL, MIN(strlen(word) / 2, MAX_DISTANCE) + 1};
}

void suggest_consider(Suggestion *suggestion, const char *name)
{
    const char *bare = name + strspn(name, "-");
    const size_t length = strlen(suggestion->word);
    const bool is_prefix = length >= MIN_PREFIX && strncmp(bare, suggestion->word, length) == 0;
    const size_t edits = is_prefix ? 0 : distance(suggestion->word, bare);

    if (edits < suggestion->distance) {
        suggestion->best = name;
        suggestion->distance = edits;
    }
}

const char *suggest_command(const char *word)
{
    Suggestion suggestion = suggest_begin(word);

    for (size_t i = 0; i < COUNT(synonyms); i++)
        if (strcmp(word, synonyms[i].word) == 0)
            return synonyms[i].command;
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            suggest_consider(&suggestion, (*command)->name);
    suggest_consider(&suggestion, "help");
    return suggestion.best;
}
