/* Commands. Each is a table entry, in its own file under commands/ and listed in command.c.
 *
 * Most send one request and print its result, so they only name a method and how to render it. */
#pragma once

#include "client/link.h"

/* In the order of `--help`. */
typedef enum {
    OPTION_WAIT,
    OPTION_TIMEOUT,
    OPTION_FIRST,
    OPTION_HINT,
    OPTION_FOLLOW,
    OPTION_FORMULA,
    OPTION_SINCE,
    OPTION_TIMELINE,
    OPTION_TEST,
    OPTION_WRITE,
    OPTION_ANYWAY,
    OPTION_TOGETHER,
    OPTION_SORT,
    OPTION_WITH,
    OPTION_LCOV,
    OPTION_DOT,
    OPTION_SVG,
    OPTION_DIR, /* every command takes the rest */
    OPTION_JSON,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} OptionName;

#define TAKES(option) (1U << (option))

typedef struct Command Command;

/* A command line, parsed. */
typedef struct {
    const Command *command;
    char **operands;
    int operand_count;
    const char *options[OPTION_COUNT]; /* each one's value, "" for a flag; NULL if not given */
    double timeout;
} Invocation;

struct Command {
    const char *name;
    const char *operands; /* for the usage line; NULL if it takes none */
    int min_operands, max_operands;
    const char *choices; /* for completion: the words that its operand can be, split by `|` */
    unsigned options;    /* TAKES() each of its own */
    const char *summary; /* NULL for one that only scripts call, which no list shows */
    const char *details; /* lines for `--help`; may be NULL */
    const char *option_help[OPTION_COUNT]; /* where an option's usual words do not fit it */

    const char *method;
    const char *operand_param; /* the parameter that its one operand, if given, becomes */
    bool is_global;            /* the method takes no `dir` */
    bool accepts_missing_dir;
    bool sends_env;
    bool reports_progress;
    const char *activity; /* for the progress line, once the tests have run; may be NULL */
    bool (*check)(const Invocation *invocation, json_t **error); /* before anything is sent */
    void (*add_params)(const Invocation *invocation, json_t *params);

    /* Gets the result in place of the request, for a command that needs no running daemon. */
    json_t *(*perform)(json_t **error);

    /* Does all the work, printing included, in place of every member from `method` on. */
    ExitStatus (*run)(const Invocation *invocation, json_t **error);

    /* Adds to the result before it is shown. */
    bool (*amend)(const Invocation *invocation, json_t *result, json_t **error);

    void (*render)(const Invocation *invocation, const json_t *result);
    ExitStatus (*outcome)(const json_t *result); /* NULL: any result is a success */
};

extern const Command *const commands[]; /* ends with NULL */

const Command *command_find(const char *name); /* NULL if there is none */

/* This process's environment, as the protocol's `env`. */
json_t *command_environment(void);

/* A path, perhaps with `:LINE` or the like, for the daemon, which reads it from the folder of -C.
 * Printed paths start from where the user stands, so one that is only there is respelt. */
json_t *command_pack_path(const Invocation *invocation, const char *target);

/* For `add_params`: part of a test's name, or a test file, becomes `test` unless it is NULL. */
void command_add_test(const Invocation *invocation, json_t *params, const char *test);

/* For `add_params`: the operands become `targets`, and --test becomes `test`. */
void command_add_targets(const Invocation *invocation, json_t *params);

/* The status means nothing if *error is set. */
ExitStatus command_run(const Invocation *invocation, json_t **error);
