/* What a language fills in so that tests can be written in it, and what all such writers share.
 *
 * A sketch is a test in no framework, as JSON:
 *
 *     title     words for what it checks, in ASCII, as in `returns 3 when n > 0`
 *     subject   the name of the function that it calls to that end
 *     waits     some clause waits for a result
 *     loose     its arguments may not have the declared types
 *     imports   [{module, name, local, exports}]: an Import of explore/transcript.h, and whether
 *               that module has export statements
 *     clauses   [{is, code, ...}], where `is` is one of
 *                 do      `code` is a statement without its terminator, which may declare a
 *                         `variable`
 *                 equals  `code` gives `expected`, a value of this `kind` (see proto/scripts.md)
 *                         and, if that is known, this `type`
 *                 throws  `code` throws this `type`, with `message` if that is given; `waits` if it
 *                         does so by a rejected promise, and `code` then does not wait
 *
 * `code`, `expected` and `message` are source text already, with users' strings escaped. Every test
 * is run before it is offered, so a writer that guesses wrong costs a suggestion and no more.
 */
#pragma once

#include <jansson.h>

#include "syntax/source.h"

/* Where a test is to go. */
typedef struct {
    const char *root, *path;
    const Source *source;  /* what the file holds; NULL if it is new */
    const Source *model;   /* the test file whose ways to follow: `source`, another, or NULL */
    const char *framework; /* as the runner was told */
} Desk;

typedef struct {
    GBytes *text;        /* the whole file */
    char *code;          /* the test alone */
    char *name;          /* how the runner's name for it ends; no other test of the file has it */
    gboolean whole_name; /* that is all of the name, so the file's other tests need not run */
} Penned;

void penned_clear(Penned *penned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Penned, penned_clear)

typedef struct TestWriter {
    /* The path for a new file of tests of `subject`. `model` may be NULL. */
    char *(*new_path)(const char *root, const Source *subject, const Source *model);

    /* Whether a test of `subject` could go in this file. */
    gboolean (*suits)(const Source *tests, const Source *subject);

    void (*write)(const Desk *desk, const json_t *sketch, Penned *penned);

    /* How a test looks inside a value with no method's help. Each may be NULL. */
    const char *dotted;  /* space-separated kinds whose members follow a dot */
    const char *indexed; /* and those that take the language's subscript */
    const char *length;  /* template: how many items the list %1 has */
} TestWriter;

/* Text to put before an offset. */
typedef struct {
    guint offset;
    char *text;
} Insertion;

GArray *insertions_new(void);
void insertions_add(GArray *insertions, guint offset, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The source with the insertions, whose line breaks become its own. Those for one offset keep their
 * order. */
GBytes *insertions_apply(const Source *source, GArray *insertions);

/* Puts lines last in a block or module, after a blank line if it has others. */
void insertions_append_to(GArray *insertions, const Source *source, const Node *list,
                          const char *lines);

/* Each line with this before it. */
char *writer_indent(const char *lines, Text indent);

/* If the statement from `start` to the end of `out` is too long for a line, and ends with a call,
 * puts each argument of that call on a line of its own. `indent` is the statement's. */
void writer_wrap(GString *out, gsize start, const char *indent, const char *unit);

/* One level of indentation in a source, which may be NULL. */
char *writer_indent_unit(const Source *source, const char *otherwise);

/* Code with other text for some of its names. Members, keys and strings are left alone. */
char *writer_rename(const char *code, GHashTable *renamed);

const char *sketch_text(const json_t *part, const char *member); /* "" if there is none */
