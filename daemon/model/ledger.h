/* The ledger: how each test last ended, and what code it reached. Plain data. */
#pragma once

#include "model/hash.h"
#include "model/hits.h"
#include "model/report.h"

typedef enum {
    STATUS_PASSED,
    STATUS_FAILED,
    STATUS_SKIPPED,
    STATUS_FLAKY,
    STATUS_BLOCKED,
} Status;

enum {
    TEST_OPAQUE = 1 << 0,   /* its coverage is not the whole story, so every change reruns it */
    TEST_LOOPED = 1 << 1,   /* it ran out of fuel or time */
    TEST_SYNTAX = 1 << 2,   /* it failed on code that does not parse */
    TEST_ORDERED = 1 << 3,  /* it only fails after the tests before it */
    TEST_UNPROBED = 1 << 4, /* its result is that of a run without probes */
    TEST_GRANTED = 1 << 5,  /* it ran with the user's grant, which candidates do not get */
    TEST_PASSED_ALONE = 1 << 6,
    TEST_FAILED_ALONE = 1 << 7,
    TEST_MISSING = 1 << 8,   /* it called something that does not exist, named in `expected` */
    TEST_UNWRITTEN = 1 << 9, /* it tests code that has yet to be written */
    TEST_DUE = 1 << 10,      /* it must run again, whatever it reached */
    TEST_PROPERTY = 1 << 11, /* it checks a property, on inputs that depend on a seed */
    TEST_ATTACKED = 1 << 12, /* and has passed on more seeds since it last ran */
    TEST_FOUNDING = 1 << 13, /* it set up state that the later tests of its file share */
    TEST_UNTIMED = 1 << 14,  /* it looped, and its framework would never have stopped it */
    TEST_TAINTED = 1 << 15,  /* it only fails after the tests of other files */
};

/* What must run before a file's tests for them to end as they do in the whole suite. */
typedef enum {
    ORDER_UNKNOWN,
    ORDER_FREE,
    ORDER_FILE,  /* the earlier tests of the file */
    ORDER_SUITE, /* those of other files */
} Order;

typedef struct TestFile TestFile;

typedef struct {
    TestFile *file;
    char *name; /* "" stands for loading the file */
    Status status;
    guint flags;
    double ms;
    guint32 fuel;
    Hits *hits;

    /* Of a failure. The strings are never NULL. */
    char *message, *expected, *actual;
    GArray *frames; /* of Place, innermost first */
} Test;

struct TestFile {
    char *path;
    guint project;       /* which of the workspace's runs it */
    Hash hash;           /* of the content that its tests are for; 0 if it has to run */
    gboolean support;    /* the project's other test files need it loaded */
    gboolean typed;      /* the test command checks the types of what it loads */
    gboolean unfinished; /* some results have yet to come; never so in a verdict's ledger */
    Order order;
    Hits *loaded; /* reached outside any test, and so on behalf of all */
    GPtrArray *tests;
};

typedef struct {
    GPtrArray *files;
    GHashTable *index; /* the same, as a set */
    GHashTable *reads; /* from each path that tests read and no version covers, to its stamp */
} Ledger;

Ledger *ledger_new(void);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

TestFile *ledger_find(const Ledger *ledger, guint project, const char *path);
TestFile *ledger_add(Ledger *ledger, guint project, const char *path); /* or finds it */

/* Moves one of its files to another ledger. */
void ledger_move(Ledger *ledger, TestFile *file, Ledger *to);
Ledger *ledger_copy(const Ledger *ledger);

Test *test_file_find(const TestFile *file, const char *name);
Test *test_file_add(TestFile *file, const char *name);

/* Adds a test with the name and the result of one from another ledger. */
Test *test_file_add_copy(TestFile *file, const Test *model);

/* Gives `test` the result of `newer`, which is left with the old one. */
void test_swap_result(Test *test, Test *newer);
void test_set_message(Test *test, const char *message);
void test_advise(Test *test, const char *advice); /* after the message */
void test_add_frame(Test *test, const char *file, guint line, guint column);

/* Its name, or words for the test that stands for loading. */
char *test_title(const Test *test);

/* The test named "" stands for the file itself. Beside other results, it failed after them. */
gboolean test_file_is_unloaded(const TestFile *file);

/* Whether any of a project's TestFiles among these ends otherwise if the others do not run. */
gboolean test_files_are_entangled(const GPtrArray *files, guint project);

/* Whether it, or the loading of its file, reached a probe. */
gboolean test_reaches(const Test *test, guint32 probe);

#define LEDGER_VARIANT "(a(ayutbbyaya(syuduayayayaya(ayuu)))a(ayt))"
GVariant *ledger_to_variant(const Ledger *ledger); /* floating */
Ledger *ledger_from_variant(GVariant *variant);
