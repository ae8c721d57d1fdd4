/* What a language fills in. All of it is constant, and any thread may use it. */
#pragma once

#include "exec/budget.h"
#include "model/project.h"
#include "model/settings.h"
#include "model/version.h"
#include "store/cache.h"
#include "syntax/node.h"
#include "syntax/text.h"

typedef struct Scripting Scripting;
typedef struct Source Source;
typedef struct TSLanguage TSLanguage;

/* Grammar: how tree-sitter's nodes become neutral ones. A table ends with a zeroed row. */

typedef struct {
    const char *type;
    Role role;
    Slot children; /* the slot of children that no FieldRule places */
    guint flags;
} NodeRule;

/* In NodeRule.flags: the node is left out, and its children take its place and its slot. */
#define RULE_TRANSPARENT (1U << 31)
#define RULE_SKIPPED (1U << 30) /* left out, with its children */

/* A call that may have an object beside its callee. The two then get a member to hold them. */
#define RULE_FLAT_CALL (1U << 29)

typedef struct {
    const char *parent; /* a type; NULL for any that has no row of its own */
    const char *field;
    Slot slot;
} FieldRule;

typedef struct {
    const char *name;
    const char *extensions; /* space-separated */
    const TSLanguage *(*grammar)(void);
    const char *preamble; /* what instrumented files start with */
    gboolean typed;       /* the runner checks a fix's types apart from running it */
} Dialect;

/* Vocabulary: what candidates are made of. */

/* The kinds of value that an expression was seen to have, as a set. 0 means not known. */
enum {
    KIND_NUMBER = 1 << 0,
    KIND_STRING = 1 << 1,
    KIND_BOOLEAN = 1 << 2,
    KIND_LIST = 1 << 3,
    KIND_OBJECT = 1 << 4,
    KIND_FUNCTION = 1 << 5,
    KIND_NOTHING = 1 << 6,
    KIND_REGEX = 1 << 7,
    KIND_ANY = (1 << 8) - 1,
};

/* How tightly an expression binds. Binary operators lie between the ternary and the unary. */
enum { BINDS_ASSIGN = 1, BINDS_TERNARY = 2, BINDS_UNARY = 30, BINDS_ATOM = 40 };

typedef enum {
    OPERATOR_ARITHMETIC,
    OPERATOR_ORDER,
    OPERATOR_EQUALITY,
    OPERATOR_LOGICAL,
    OPERATOR_BITWISE,
    OPERATOR_SHIFT,
    OPERATOR_UPDATE,
    OPERATOR_ASSIGNMENT,
    OPERATOR_OTHER,
} OperatorClass;

typedef struct {
    const char *token;
    OperatorClass class;
    guint binds;
    guint operands_bind;  /* where that is tighter than `binds` implies; else 0 */
    gboolean commutes;    /* whatever the operands */
    double commonness;    /* up to 1 */
    const char *mistaken; /* the operators that it is most often written in place of */
    const char *opposite;
} Operator;

/* An expression or statement that the language's users often write around one or two values. */
typedef struct {
    const char *template;
    guint takes, also_takes; /* kinds of %1 and %2 */
    guint gives;
    guint binds, operands_bind;
    double commonness; /* up to 1 */
} Idiom;

/* A type of number that a calculation may be too narrow for. */
typedef struct {
    const char *name;
    const char *literal; /* template: the whole number %1, as one of this type */
    guint width;         /* as the runner numbers them */
    gboolean fractional;
} WideType;

/* The words of a language whose runner answers `observe` from the compiler. %1 is a type in each
 * template that names one. */
typedef struct {
    const char *cast, *construct, *empty_list;
    const char *unless_missing; /* %2 if %1 has no value, and else %3 */
    Idiom same_contents, same_items;
    Idiom is_instance;    /* of the type %2 */
    const WideType *wide; /* ends with a zeroed row */

    const char *shared, *constant; /* modifiers of a field */
    const char *nothing;           /* the literal for no object */
    const char *copy, *equals;     /* the methods that copy and compare objects */
    const char *const *copies;     /* library types, then a template that copies one; and so on */
    const char *measures;          /* space-separated accessors that conditions often use */
    const char *mutators;          /* and methods that are often called for their effect */
    const char *miscast;           /* in the message of a failed cast */

    /* Whether a method changes nothing, going by its name. */
    gboolean (*is_pure)(Text name);

    /* Whether the message of a failure for want of a value may be about this variable or call. */
    gboolean (*blames)(const char *message, const char *text);

    /* Some value of a type, which need only compile. For any ROLE_TYPE it must at least parse. */
    char *(*sample)(Text type);
} TypeWords;

typedef struct {
    const Operator *operators;
    const TypeWords *types;                         /* NULL if types are not static */
    const char * not, *and, * or, *equal, *unequal; /* tokens */
    guint not_binds;                                /* 0 if as other unary operators do */
    const char *or_missing; /* a token like `or` that only replaces a missing value; or NULL */
    const char *yes, *no, *self;
    const char *booleans[4];     /* the literals, in pairs of opposites */
    const char *suffixes;        /* the letters of which a number may end with several; or NULL */
    const char *optional_member; /* written before the dot, to skip a missing object; or NULL */
    const char *optional_index;  /* the same before a bracket, and the whole operator */
    const char *wait;            /* template: the value of asynchronous %1; or NULL */
    const char *choice;          /* template: %2 if %1 holds, else %3; NULL for `%1 ? %2 : %3` */
    const char *pair;   /* template: an object's key %1 and value %2; NULL if a name is both */
    const char *filter; /* template: what keeps a comprehension's items for which %1 holds */

    /* Statements, without their terminator. */
    const char *if_head, *return_value, *return_nothing, *break_loop, *continue_loop, *assign;
    const char *nothing; /* a whole statement, which needs none */
    const char *terminator;
    const char *continuers; /* characters that go on with a statement that lacks its terminator */

    const char *const *comments; /* a mark that opens one, then what ends it; and so on */
    const char *alias;           /* the keyword by which an import renames; or NULL */
    const char *raw_prefixes;    /* letters that turn a string's escapes off; or NULL */

    gboolean slices;             /* `a[i:j]` is a part of `a` */
    gboolean indents;            /* a block is the lines that are indented, and has no braces */
    gboolean assigning_declares; /* a name that a function assigns anywhere is its own throughout */
    gboolean early_defaults;     /* a parameter's default is evaluated once, with its definition */
    gboolean groups_junctions;   /* compilers warn of an `and` beside an `or` without parentheses */

    const Idiom *constants;  /* no operand */
    const Idiom *predicates; /* tests of a value */
    const Idiom *wrappers;   /* functions of a value */
    const Idiom *combiners;  /* functions of two */
    const Idiom *bounds;     /* the lesser and the greater of two numbers */
    const Idiom *properties; /* no operand: what object literals often lack */
    const char *const *kin;  /* sets of library names, space-separated, that get mixed up */
    const char *const *missing_value; /* parts of the errors that using a missing value gives */
    const char *library;              /* names that are in scope everywhere */
} Vocabulary;

/* Instrumentation: templates that call the runner. proto/runner.md says what each call does. */
typedef struct {
    const char *probe;                     /* a statement; %1 is the probe's id */
    const char *probe_open, *probe_close;  /* around an expression */
    const char *file_probe;                /* for a top level that holds no statements; or NULL */
    const char *block_open, *block_close;  /* around a statement, to make it a block */
    const char *value_open, *value_choice; /* %1 is the site, %2 the choice, %3 its text */
    const char *value_close;
    Text (*value_type)(const Source *source, const Node *value); /* %4 of the first; may be NULL */
    const char *statement_open, *statement_choice;
    const char *statement_close;
    /* For a loop's first or last clause, if a value's switch cannot stand there; else NULL. */
    const char *step_open, *step_choice, *step_close;
    /* The runner compiles a lens's expressions in its place, which only pays for pure conditions.
     */
    gboolean compiles_lenses;
    const char *lens;         /* %1 is the site, %2 the captured names, %3 the late ones */
    const char *late_capture; /* of %1, which may have no value yet; NULL if that does no harm */
    const char *variable_keyword;         /* in place of a constant's */
    const char *reset_open, *reset_close; /* %1 lists its sites; %2 is the variable */

    /* Each of these may be NULL, and the branches that need it then go unmeasured. */
    const char *fork_open, *fork_close; /* around a condition: probe %1 if true, and else %2 */
    const char *presence_open;          /* likewise, for whether a value is there at all */
    const char *unmatched; /* a first case, for when no other matches; %1 is its probe */

    /* For a language that indents: turns what the templates mark into lines. Every statement is
     * then put between `block_open` and `block_close`. */
    void (*lay_out)(GString *text);
} Instrumentation;

/* What detection is given. */
typedef struct {
    const char *root;
    const Version *version;
    const Settings *settings;
    const char *const *env;
    const char *data_dir;

    /* For asking a build tool, in a sandbox. All are NULL where none of the user's code may run. */
    const Budget *budget;
    const char *scratch;
    Cache *cache;
    gboolean afresh; /* trust no cached answer */

    gboolean testless; /* no tests were found: a project that can only load the code will do */
} Survey;

typedef struct Language {
    const Dialect *dialects;
    const NodeRule *nodes;
    const FieldRule *fields;
    const Vocabulary *vocabulary;
    const Instrumentation *instrumentation;
    const struct TestWriter *writer; /* see writer.h; NULL if darn writes no tests in it */
    const Scripting *scripting;      /* see scripting.h; NULL if its code cannot be explored */

    /* What the grammar is shown in place of a text, and of the same size. May be NULL. */
    char *(*mask)(Text text);

    /* Sets the flags that the tables cannot, before they are passed up and down. */
    void (*refine)(const Source *source, Node *nodes);

    /* Whether a source may import this file by something other than a path in quotes. May be NULL.
     */
    gboolean (*imports)(const Source *source, const char *path);

    /* Whether a test file, judging by its imports, holds the very code that it tests. */
    gboolean (*tests_itself)(const Source *source);

    /* In place of that: all test files get probes, which show who uses whom, and none is edited. */
    gboolean probes_tests;

    /* The check of a typed dialect also looks for undefined behaviour, and a fix awaits it. */
    gboolean sanitizes;

    const char *const *test_files;  /* globs: tests, their helpers and their data */
    const char *const *other_files; /* globs: its own additions to language_leaves_alone() */
    const char *package_folders;    /* space-separated names, as is the next */
    const char *variables;          /* of the environment, that choose or configure the toolchain */

    /* Where folders spell out a package's name, as in a.b: that of a source. Else NULL. */
    char *(*package_of)(const Source *source);

    SettingsSection section; /* its own part of darn.conf, if it has one */

    /* The root of the workspace, if this folder holds one of the language's projects. */
    char *(*find_root)(const char *folder);

    /* Whether a build in `folder` writes its output to this name there. May be NULL. */
    gboolean (*is_output)(const char *folder, const char *name);

    /* Whether `[tests] command` is for this language alone. The others are then detected as if it
     * and `build` were not set. May be NULL. */
    gboolean (*knows_command)(const char *command);

    /* Adds the workspace's Projects. An error says what is missing and how to get it. */
    gboolean (*detect)(const Survey *survey, GPtrArray *projects, GError **error);
} Language;

/* NULL if the file is not in this language. */
const Dialect *language_dialect(const Language *language, const char *path);

/* Whether a file is, by its path, generated, vendored or settings, and so is never instrumented. */
gboolean language_leaves_alone(const Language *language, const char *path);

/* The same where only the text can tell: a package may well be named `vendor`, so in a language
 * with `package_of` only the folders above the package's count. */
gboolean language_disowns(const Source *source);
