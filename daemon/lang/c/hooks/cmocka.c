/* Stands between a program and cmocka, to name its cases, to run only some, and to say when each
 * begins. cmocka still runs them, and its output says how they went. */
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "lang/c/hooks/hooks.h"

typedef int Fixture(void **state);

/* cmocka's struct CMUnitTest, which is part of its ABI. */
typedef struct {
    const char *name;
    void (*test)(void **state);
    Fixture *setup, *teardown;
    void *state;
} Case;

typedef int RunGroup(const char *group, const Case *cases, size_t count, Fixture *setup,
                     Fixture *teardown);

typedef struct {
    Case original;
    int number;
} Chosen;

EXPORTED RunGroup run_group __asm__("_cmocka_run_group_tests");
EXPORTED void cmocka_set_test_filter(const char *pattern);
EXPORTED void cmocka_set_skip_filter(const char *pattern);

static const char *only, *skipped;
static const Chosen *next;

static void set_filter(const char *function, const char *pattern)
{
    void (*real)(const char *) = dlsym(RTLD_NEXT, function);

    real(pattern);
}

void cmocka_set_test_filter(const char *pattern)
{
    only = pattern;
    set_filter(__func__, pattern);
}

void cmocka_set_skip_filter(const char *pattern)
{
    skipped = pattern;
    set_filter(__func__, pattern);
}

/* Whether cmocka would run it. */
static bool counts(const Case *item)
{
    return item->name != NULL && (item->test != NULL || item->setup != NULL) &&
           (only == NULL || fnmatch(only, item->name, FNM_NOESCAPE) == 0) &&
           (skipped == NULL || fnmatch(skipped, item->name, FNM_NOESCAPE) != 0);
}

static const Case *begin(void)
{
    server_step(NOTE_BEGINS, next->number);
    if (console->case_fuel != 0)
        console->fuel = console->case_fuel;
    return &next++->original;
}

static int begin_with_setup(void **state)
{
    return begin()->setup(state);
}

static void begin_with_test(void **state)
{
    begin()->test(state);
}

/* A case is given no fixture that it lacks, since cmocka would then look for leaks differently. */
static Case announced(Case item)
{
    if (item.setup != NULL)
        item.setup = begin_with_setup;
    else
        item.test = begin_with_test;
    return item;
}

int run_group(const char *group, const Case *cases, size_t count, Fixture *setup, Fixture *teardown)
{
    static int seen;
    RunGroup *real = dlsym(RTLD_NEXT, "_cmocka_run_group_tests");

    /* A case may run a group of its own. */
    if (console->cases == CASES_ALL || next != NULL)
        return real(group, cases, count, setup, teardown);

    Chosen *chosen = calloc(count + 1, sizeof *chosen);
    Case *given = calloc(count + 1, sizeof *given);
    size_t size = 0;
    int failures = 0;

    for (size_t i = 0; i < count && seen < MOST_CASES; i++) {
        if (!counts(&cases[i]))
            continue;
        if (console->cases == CASES_LIST) {
            server_note(NOTE_NAMED, seen, cases[i].name);
        } else if (console->wanted[seen]) {
            chosen[size] = (Chosen){cases[i], seen};
            given[size++] = announced(cases[i]);
        }
        seen++;
    }
    if (size > 0) {
        next = chosen;
        failures = real(group, given, size, setup, teardown);
        next = NULL;
        server_step(NOTE_BETWEEN, 0);
    }
    free(chosen);
    free(given);
    return failures;
}
