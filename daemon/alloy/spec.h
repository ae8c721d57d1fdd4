/* A model as the Analyzer describes it: relations, paragraphs and goals, numbered as in
 * proto/alloy.md, and what each paragraph may be used for. */
#pragma once

#include <jansson.h>

#include "alloy/manuscript.h"

typedef struct {
    enum { RELATION_SIG, RELATION_SUBSET, RELATION_FIELD, RELATION_WITNESS } kind;
    const char *label; /* in an instance */
    const char *name;  /* as the author writes it */
    const Expr *leaf;
    int parent;      /* the signature that it extends or belongs to, or a witness's goal; or -1 */
    int top;         /* of a top-level signature, its rank among those; otherwise -1 */
    gboolean hidden; /* built in, or private to another module */
    gboolean one;
} Relation;

/* From the first to be edited to those that never are. */
typedef enum {
    STANDING_EDITABLE,
    STANDING_EXPECTATION, /* only a command runs it, or only oracles call it */
    STANDING_LIBRARY,
    STANDING_ORACLE, /* marked as one */
} Standing;

typedef struct {
    enum { PARAGRAPH_PRED, PARAGRAPH_FUN, PARAGRAPH_FACT, PARAGRAPH_APPENDED } kind;
    const char *name;
    Standing standing;
    gboolean callable;      /* a fix may call it and borrow from it */
    gboolean pinned;        /* a check equates it with an oracle */
    gboolean serves_oracle; /* one calls it, directly or not */
    int twin;               /* an unmarked paragraph that a check equates it with, or -1 */
    int brace;              /* the token that opens its body; -1 if that is in another file */
    guint parameter_count;
    const Expr **parameters; /* OP_VARIABLEs */
} Paragraph;

typedef struct {
    const char *name; /* NULL for a guard against vacuity, which is no command of the author's */
    int subject;      /* the predicate that a guard is about; -1 for the facts or a premise */
    gboolean check, satisfiable;
    const Expr *body;    /* closed, since its witnesses are relations */
    const Expr *formula; /* with the facts */
    const Expr *bounds;  /* what the witnesses' declarations say */

    /* These are a command's. */
    guint offset;
    const char *scope; /* as written after the name */
    int bitwidth;
    json_t *rooms;
} Goal;

/* A body for each paragraph. That of a predicate or fact of the author's is always an OP_AND. */
typedef const Expr *const *Draft;

enum { MAX_NEW_VARIABLES = 256 };

typedef struct {
    const char *name;
    const Expr *leaf;
} Variable;

typedef struct {
    Arena arena; /* for all that lives as long as the spec */
    Manuscript *manuscript;
    json_t *description;
    guint relation_count, paragraph_count, goal_count, command_count, top_count;
    Relation *relations;
    Paragraph *paragraphs;
    Goal *goals; /* the commands first */
    Draft original;
    const Expr *facts;
    const Expr *axioms; /* what the declarations say */
    gboolean temporal;
    guint variable_count, declared_count;
    Variable *variables; /* those that the model declares, then room for new ones */
} Spec;

/* Takes both. */
Spec *spec_new(Manuscript *manuscript, json_t *description);
void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)

/* Sets each paragraph's standing and what goes with it. */
void spec_assign_standings(Spec *spec);

Draft draft_with(Arena *arena, const Spec *spec, Draft draft, guint paragraph, const Expr *body);

/* For each paragraph, whether `expr` calls it, directly or not. To be freed. */
gboolean *spec_reach(const Spec *spec, Draft draft, const Expr *expr);
gboolean spec_reaches(const Spec *spec, Draft draft, const Expr *expr, guint paragraph);

/* Whether the evaluator covers a closed formula and all that it calls. */
gboolean spec_is_native(const Spec *spec, Draft draft, const Expr *formula);

/* Equal for goals that mean the same, whatever else has changed in the text. */
Hash spec_key(const Spec *spec, Draft draft, const Goal *goal);

/* The same for one tree, without what it calls. */
Hash spec_hash(const Spec *spec, const Expr *expr);

/* The paragraph that a check equates this one with, if either could be the one at fault; or -1. */
int spec_rival(const Spec *spec, guint paragraph);

/* A variable over `bound` whose name is free in a paragraph with this body; NULL if none is left.
 */
const Expr *spec_new_variable(Spec *spec, guint paragraph, const Expr *body, const Expr *bound);

/* "pred `sorted`", "a fact", and so on. To be freed. */
char *spec_title(const Spec *spec, guint index);
