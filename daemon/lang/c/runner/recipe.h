/* The recipe: the steps by which a project's build made its test programs, and how it ran them.
 * Paths are absolute unless they say otherwise. A runner keeps its recipe to the end. */
#pragma once

#include "lang/c/runner/command.h"
#include "model/hash.h"

typedef enum { STEP_COMPILE, STEP_ARCHIVE, STEP_LINK } StepKind;

typedef struct {
    StepKind kind;
    gboolean by_clang;
    Command *command; /* that of a compiler lacks its output, and that of an archiver all else */
    char *source;     /* of a compilation; otherwise empty */
    char *output;
    GPtrArray *inputs;  /* Steps */
    GPtrArray *reserve; /* other inputs to fall back on, or empty; see slim.h */
} Step;

/* One test, as the project's harness knows it. */
typedef struct {
    char *file; /* relative; the source that it is reported under */
    char *name;
    GPtrArray *commands;          /* run in turn, until one fails */
    GPtrArray *programs;          /* the Steps that link what it needs */
    gboolean direct;              /* its one command is its first program, which can serve forks */
    gboolean inverted;            /* it is expected to fail */
    int skip_status;              /* or 0 */
    int error_status;             /* a failure even where one is expected; or 0 */
    guint limit_ms;               /* or 0 */
    char *passes, *fails, *skips; /* regular expressions over its output, or empty */
} Entry;

#define INPUTS_VARIANT "a(ayt)"
#define SNAPSHOT_VARIANT "a(ayuay)"

typedef struct {
    char *key;  /* what the daemon made of the commands, the toolchain and the file names */
    char *root; /* of the view that it was learnt in */
    GPtrArray *steps, *entries;
    GPtrArray *products; /* the Steps whose outputs the build left, for tests or not */
    GHashTable *by_file; /* of arrays of Entry; only in one that was loaded */
    GVariant *inputs;    /* the other files that it rests on: relative paths and hashes */
    GVariant *snapshot;  /* what else the build wrote: relative paths, modes and contents */
} Recipe;

Recipe *recipe_new(void);

/* Each takes the strings and the command. */
Step *recipe_add_step(Recipe *recipe, StepKind kind, Command *command, char *source, char *output);
Entry *recipe_add_entry(Recipe *recipe, char *name);

gboolean recipe_save(const Recipe *recipe, GError **error);

/* The one that was saved last, for this view. */
Recipe *recipe_load(GError **error);

/* The entries of a loaded recipe that are reported under a file, in order. */
const GPtrArray *recipe_entries_in(const Recipe *recipe, const char *file);

/* Text of the recipe's, with this view's root in place of its own. */
char *recipe_relocate(const Recipe *recipe, const char *text);

/* The steps that these programs need, each after its inputs. The caller frees the array. */
GPtrArray *steps_for(const GPtrArray *programs);

/* The compilations that the build needs and no test does. The caller frees the array. */
GPtrArray *recipe_untested(const Recipe *recipe);

/* Whether a warning fails the build, which a build with probes does not show. */
gboolean recipe_is_strict(const Recipe *recipe);

gboolean step_has_word(const Step *step, const char *pattern);
