/* One command of a test script: what it is for, seen through whatever launches it. */
#pragma once

#include "lang/js/package.h"
#include "lang/js/shell.h"
#include "syntax/text.h"

#define AMONG(word, list) text_among(text_of(word), list)
#define MATCHES(text, regex) g_regex_match_simple(regex, text, 0, 0)

typedef enum {
    STEP_OTHER,     /* its place in the script must tell */
    STEP_IGNORED,   /* a linter, a type check, a coverage report, an install */
    STEP_BUILD,     /* a compiler, a bundler, a cleaner */
    STEP_FRAMEWORK, /* tests that the runner has an adapter for */
    STEP_TESTS,     /* tests that it has none for */
    STEP_ELSEWHERE, /* tests in a browser, which count only where there are no others */
    STEP_MANAGER,   /* runs other scripts */
} StepKind;

typedef struct {
    StepKind kind;
    const char *framework;  /* for STEP_FRAMEWORK */
    const Package *package; /* whose script it is in */
    char *event;            /* the name of that script */
    char *folder;           /* where it runs, relative to the workspace's root */
    GStrv variables;        /* that the scripts set for it */
    GPtrArray *flags;       /* for Node, unquoted */
    GPtrArray *words;       /* raw: the program, without launchers, and its arguments */
    GPtrArray *arguments;   /* raw: those that are the framework's own */
    char *rest;             /* as in ShellCommand */
} Step;

/* Where a command stands. */
typedef struct {
    const Package *package;
    const char *event, *folder;
    GStrv variables; /* set by the scripts so far */
    GStrv env;       /* what those are laid over */
} Whereabouts;

Step *step_new(const ShellCommand *command, const Whereabouts *place);
void step_free(Step *step);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Step, step_free)

/* The name of its program, without folder, extension or version. "" if it has none. */
char *step_program(const Step *step);

/* The step as shell text, to be run in `folder`. */
char *step_text(const Step *step, const char *folder);
