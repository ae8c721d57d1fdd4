/* Questions about a model's trees, as the author wrote them or as a search has changed them. */
#include "alloy/spec.h"

#include <string.h>

Draft draft_with(Arena *arena, const Spec *spec, Draft draft, guint paragraph, const Expr *body)
{
    const Expr **bodies = arena_copy(arena, draft, spec->paragraph_count * sizeof *draft);

    bodies[paragraph] = body;
    return bodies;
}

static void reach(Draft draft, const Expr *expr, gboolean *reached)
{
    if (expr->op == OP_CALL && !reached[expr->value]) {
        reached[expr->value] = TRUE;
        reach(draft, draft[expr->value], reached);
    }
    for (guint i = 0; i < expr->count; i++)
        reach(draft, expr->args[i], reached);
}

gboolean *spec_reach(const Spec *spec, Draft draft, const Expr *expr)
{
    gboolean *reached = g_new0(gboolean, spec->paragraph_count + 1);

    reach(draft, expr, reached);
    return reached;
}

gboolean spec_reaches(const Spec *spec, Draft draft, const Expr *expr, guint paragraph)
{
    g_autofree gboolean *reached = spec_reach(spec, draft, expr);

    return reached[paragraph];
}

gboolean spec_is_native(const Spec *spec, Draft draft, const Expr *formula)
{
    g_autofree gboolean *reached = spec_reach(spec, draft, formula);

    for (guint i = 0; i < spec->paragraph_count; i++)
        if (reached[i] && (draft[i]->foreign || spec_reaches(spec, draft, draft[i], i)))
            return FALSE;
    return !formula->foreign && !spec->temporal;
}

/* Numbers shift when a model is edited, and names do not. */
Hash spec_hash(const Spec *spec, const Expr *expr)
{
    Hash hash = hash_add(expr->op, expr->disjoint);

    if (expr->op == OP_RELATION)
        hash = hash_add_string(hash, spec->relations[expr->value].label);
    else if (expr->op == OP_CALL)
        hash = hash_add_string(hash, spec->paragraphs[expr->value].name);
    else if (expr->op == OP_VARIABLE || expr->op == OP_DECL)
        for (int i = 0; i < MAX(expr->names, 1); i++)
            hash = hash_add_string(hash, spec->variables[expr->value + i].name);
    else
        hash = hash_add(hash, (guint)expr->value);

    /* Overloaded names differ in type. */
    hash = hash_add(hash, expr->type.arity > 0 ? expr->type.columns[0] : 0);
    for (guint i = 0; i < expr->count; i++)
        hash = hash_add(hash, spec_hash(spec, expr->args[i]));
    return hash;
}

Hash spec_key(const Spec *spec, Draft draft, const Goal *goal)
{
    const Expr *parts[] = {goal->formula, goal->bounds, spec->axioms};
    g_autofree gboolean *reached = g_new0(gboolean, spec->paragraph_count + 1);
    Hash key = hash_add_string(0, json_string_value(json_object_get(spec->description, "schema")));

    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        key = hash_add(key, spec_hash(spec, parts[i]));
        reach(draft, parts[i], reached);
    }
    for (guint i = 0; i < spec->paragraph_count; i++) {
        if (!reached[i])
            continue;
        key = hash_add(hash_add_string(key, spec->paragraphs[i].name), spec_hash(spec, draft[i]));
        for (guint k = 0; k < spec->paragraphs[i].parameter_count; k++)
            key = hash_add(key, spec_hash(spec, spec->paragraphs[i].parameters[k]));
    }
    return key;
}

static gboolean declares(const Spec *spec, const Expr *expr, const char *name)
{
    for (int i = 0; i < expr->names; i++)
        if (g_str_equal(spec->variables[expr->value + i].name, name))
            return TRUE;
    for (guint i = 0; i < expr->count; i++)
        if (declares(spec, expr->args[i], name))
            return TRUE;
    return FALSE;
}

static gboolean is_taken(const Spec *spec, const Paragraph *paragraph, const Expr *body,
                         const char *name)
{
    for (guint i = 0; i < spec->relation_count; i++)
        if (spec->relations[i].kind != RELATION_WITNESS &&
            g_str_equal(spec->relations[i].name, name))
            return TRUE;
    for (guint i = 0; i < spec->paragraph_count; i++)
        if (g_str_equal(spec->paragraphs[i].name, name))
            return TRUE;
    for (guint i = 0; i < paragraph->parameter_count; i++)
        if (g_str_equal(spec->variables[paragraph->parameters[i]->value].name, name))
            return TRUE;
    return declares(spec, body, name);
}

/* The initial of the signature that a set is named after, or is part of. */
static char initial_of(const Spec *spec, const Expr *set)
{
    const char *name = set->op == OP_RELATION ? spec->relations[set->value].name : "";

    for (guint i = 0; *name == '\0' && i < spec->relation_count; i++)
        if (spec->relations[i].top >= 0 && type_meets(&spec->relations[i].leaf->type, &set->type))
            name = spec->relations[i].name;

    const char *slash = strrchr(name, '/');
    char initial = g_ascii_tolower(slash != NULL ? slash[1] : *name);

    return g_ascii_isalpha(initial) ? initial : 'x';
}

const Expr *spec_new_variable(Spec *spec, guint paragraph, const Expr *body, const Expr *bound)
{
    char name[16] = {initial_of(spec, bound)};

    for (int n = 2; is_taken(spec, &spec->paragraphs[paragraph], body, name); n++)
        g_snprintf(name + 1, sizeof name - 1, "%d", n);
    for (guint i = spec->declared_count; i < spec->variable_count; i++)
        if (g_str_equal(spec->variables[i].name, name) &&
            spec->variables[i].leaf->type.columns[0] == bound->type.columns[0])
            return spec->variables[i].leaf;
    if (spec->variable_count == spec->declared_count + MAX_NEW_VARIABLES)
        return NULL;

    int number = (int)spec->variable_count++;

    spec->variables[number] =
        (Variable){arena_copy(&spec->arena, name, sizeof name),
                   expr_new(&spec->arena, OP_VARIABLE, number, &bound->type, 0, NULL)};
    return spec->variables[number].leaf;
}

char *spec_title(const Spec *spec, guint index)
{
    const Paragraph *paragraph = &spec->paragraphs[index];

    if (paragraph->kind == PARAGRAPH_APPENDED)
        return g_strdup_printf("the fact of `%s`", paragraph->name);
    if (strchr(paragraph->name, '$') != NULL)
        return g_strdup("a fact");
    return g_strdup_printf("%s`%s`", paragraph->kind == PARAGRAPH_FACT ? "fact " : "",
                           paragraph->name);
}
