#include <unistd.h>

#include "lang/c/hooks/hooks.h"
#include "lang/c/hooks/prelude.h"

enum { EXIT_STARVED = 113 };

static void note_first_hit(unsigned word, uint32_t bit)
{
    uint32_t words = __atomic_load_n(&console->hit_words, __ATOMIC_RELAXED);

    __atomic_or_fetch(&console->hits[word], bit, __ATOMIC_RELAXED);
    while (words <= word && !__atomic_compare_exchange_n(&console->hit_words, &words, word + 1,
                                                         true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

static inline void mark(unsigned probe)
{
    unsigned word = probe % MOST_PROBES / 32;
    uint32_t bit = 1U << probe % 32;

    if ((console->hits[word] & bit) == 0)
        note_first_hit(word, bit);
}

void darn_mark(unsigned probe)
{
    mark(probe);
}

/* Threads may lose each other's counts, which only makes the fuel last longer. */
void darn_hit(unsigned probe)
{
    mark(probe);
    if (--console->fuel < 0) {
        console->starved = true;
        _exit(EXIT_STARVED);
    }
}

unsigned darn_site(unsigned site)
{
    console->visited[site % MOST_SITES] = true;
    return console->choices[site % MOST_SITES];
}
