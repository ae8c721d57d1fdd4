#include "alloy/spec.h"

#include <string.h>

#include "exec/runner.h"

typedef struct {
    Spec *spec;
    const Expr **bodies;
    gboolean *begun;
    int brace; /* of the paragraph that is being read; -1 if it has no text here */
} Reader;

static json_t *member_at(const Spec *spec, const char *list, gsize index)
{
    return json_array_get(json_object_get(spec->description, list), index);
}

static guint count_of(const Spec *spec, const char *list)
{
    return json_array_size(json_object_get(spec->description, list));
}

static int integer_at(const json_t *array, gsize index)
{
    return (int)json_integer_value(json_array_get(array, index));
}

static gboolean flag(const json_t *object, const char *member)
{
    return json_is_true(json_object_get(object, member));
}

static int number_or_none(const json_t *object, const char *member)
{
    json_t *number = json_object_get(object, member);

    return number != NULL ? (int)json_integer_value(number) : -1;
}

static int choice(const json_t *object, const char *const *kinds)
{
    int kind = 0;

    while (kinds[kind + 1] != NULL && !g_str_equal(kinds[kind], runner_text(object, "kind")))
        kind++;
    return kind;
}

static void *zeroed(Spec *spec, gsize count, gsize size)
{
    return memset(arena_alloc(&spec->arena, count * size), 0, count * size);
}

/* The offset of a position's start, or with `end` of its last character. */
static guint offset_of(const Spec *spec, const json_t *position, gboolean end)
{
    return manuscript_offset(spec->manuscript, integer_at(position, end ? 2 : 0),
                             integer_at(position, end ? 3 : 1));
}

static guint token_of(const Spec *spec, const json_t *position, gboolean end)
{
    return manuscript_token_at(spec->manuscript, offset_of(spec, position, end));
}

static Type read_type(const Spec *spec, const json_t *columns)
{
    Type type = {.arity = json_array_size(columns)};

    for (guint column = 0; column < MIN(type.arity, MAX_ARITY); column++) {
        const json_t *tops = json_array_get(columns, column);

        for (gsize i = 0; i < json_array_size(tops); i++) {
            int sig = integer_at(tops, i), top = sig < 0 ? -1 : spec->relations[sig].top;

            type.columns[column] |= top < 0 ? G_MAXUINT32 : top == 0 ? TYPE_INT : 2U << top % 31;
        }
    }
    return type;
}

/* Int comes first, and so has the rank 0. */
static void read_relations(Spec *spec)
{
    static const char *const kinds[] = {"sig", "subset", "field", "witness", NULL};

    spec->relation_count = count_of(spec, "relations");
    spec->relations = zeroed(spec, spec->relation_count, sizeof(Relation));
    for (guint i = 0; i < spec->relation_count; i++) {
        const json_t *json = member_at(spec, "relations", i);
        Relation *relation = &spec->relations[i];

        *relation = (Relation){choice(json, kinds),
                               runner_text(json, "label"),
                               runner_text(json, "name"),
                               .parent = number_or_none(json, "parent"),
                               .hidden = flag(json, "hidden"),
                               .one = flag(json, "one")};
        relation->top =
            relation->kind == RELATION_SIG && relation->parent < 0 ? (int)spec->top_count++ : -1;
        spec->temporal |= flag(json, "variable");
    }
    for (guint i = 0; i < spec->relation_count; i++) {
        Type type = read_type(spec, json_object_get(member_at(spec, "relations", i), "columns"));

        spec->relations[i].leaf = expr_new(&spec->arena, OP_RELATION, (int)i, &type, 0, NULL);
    }
}

static int arrow_side(const char *name)
{
    return g_str_has_prefix(name, "SOME")   ? ARROW_SOME
           : g_str_has_prefix(name, "ONE")  ? ARROW_ONE
           : g_str_has_prefix(name, "LONE") ? ARROW_LONE
                                            : ARROW_ANY;
}

static Op read_op(const char *name, int *value)
{
    const char *arrow = strstr(name, "_ARROW_");

    if (arrow != NULL) {
        *value = arrow_side(name) << 2 | arrow_side(arrow + strlen("_ARROW_")) |
                 (g_str_has_prefix(name, "ISSEQ") ? ARROW_SEQUENCE : 0);
        return OP_ARROW;
    }
    for (Op op = 0; op < OPS; op++)
        if (g_str_equal(op_info[op].name, name))
            return op;
    return g_str_equal(name, "TRUE") ? OP_AND : OP_OR;
}

static void read_paragraph(Reader *reader, guint index);

static void declare(Spec *spec, Expr *decl, const json_t *value)
{
    decl->value = integer_at(value, 0);
    decl->names = integer_at(value, 1);
    decl->disjoint = json_is_true(json_array_get(value, 2)) && decl->names > 1;
    for (int i = decl->value; i < decl->value + decl->names; i++)
        spec->variables[i] =
            (Variable){json_string_value(member_at(spec, "variables", i)),
                       expr_new(&spec->arena, OP_VARIABLE, i, &decl->type, 0, NULL)};
}

static void locate(const Reader *reader, Expr *expr, const json_t *position)
{
    const Spec *spec = reader->spec;
    gboolean placed = json_array_size(position) > 0 && !(expr->op == OP_AND && expr->count > 0);
    guint first = placed ? token_of(spec, position, FALSE) : 1;
    guint last = placed ? token_of(spec, position, TRUE) : 0;

    /* The Analyzer drops a signature that only says which field is meant. */
    if (placed && expr->op == OP_RELATION && spec->relations[expr->value].kind == RELATION_FIELD &&
        manuscript_says(spec->manuscript, first - 1, "<:") &&
        manuscript_says(spec->manuscript, first - 2,
                        spec->relations[spec->relations[expr->value].parent].name))
        first -= 2;
    expr->origin = manuscript_locate(spec->manuscript, &reader->spec->arena, expr, first, last,
                                     (guint)reader->brace);
}

static const Expr *read_tree(Reader *reader, const json_t *tree)
{
    enum { HEAD = 3 };
    Spec *spec = reader->spec;
    const json_t *given = json_array_get(tree, 2);
    int value = json_is_string(given) ? (int)g_str_hash(json_string_value(given))
                                      : (int)json_integer_value(given);
    Op op = read_op(json_string_value(json_array_get(tree, 0)), &value);
    guint count = json_array_size(tree) - HEAD;
    g_autofree const Expr **args = g_new(const Expr *, count);

    for (guint i = 0; i < count; i++)
        args[i] = read_tree(reader, json_array_get(tree, HEAD + i));
    if (op == OP_CALL)
        read_paragraph(reader, value);

    /* A call that is recursive has no body yet. The Analyzer refuses to solve one. */
    const Expr *typed = op == OP_RELATION   ? spec->relations[value].leaf
                        : op == OP_VARIABLE ? spec->variables[value].leaf
                        : op == OP_CALL     ? reader->bodies[value]
                                            : NULL;
    Type unknown = {.arity = op == OP_CALL && spec->paragraphs[value].kind == PARAGRAPH_FUN};
    Expr *expr =
        expr_new(&spec->arena, op, value, typed != NULL ? &typed->type : &unknown, count, args);

    if (op == OP_DECL)
        declare(spec, expr, given);
    if (reader->brace >= 0)
        locate(reader, expr, json_array_get(tree, 1));
    return expr;
}

static const Expr *read_all(Reader *reader, const json_t *trees)
{
    g_autofree const Expr **args = g_new(const Expr *, json_array_size(trees));

    for (gsize i = 0; i < json_array_size(trees); i++)
        args[i] = read_tree(reader, json_array_get(trees, i));
    return expr_new(&reader->spec->arena, OP_AND, 0, NULL, json_array_size(trees), args);
}

static void read_parameters(Reader *reader, Paragraph *paragraph, const json_t *trees)
{
    Spec *spec = reader->spec;
    const Expr *decls = read_all(reader, trees);
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();

    for (guint i = 0; i < decls->count; i++)
        for (int name = 0; name < decls->args[i]->names; name++)
            g_ptr_array_add(leaves, (gpointer)spec->variables[decls->args[i]->value + name].leaf);
    paragraph->parameter_count = leaves->len;
    paragraph->parameters = arena_copy(&spec->arena, leaves->pdata, leaves->len * sizeof(Expr *));
}

/* The body as a list that fills the paragraph's braces. */
static const Expr *as_block(Spec *spec, const Expr *body, guint brace)
{
    gboolean is_list = body->op == OP_AND;
    Expr *block = expr_new(&spec->arena, OP_AND, 0, NULL, is_list ? body->count : 1,
                           is_list ? body->args : &body);
    guint last = manuscript_token(spec->manuscript, brace)->partner - 1;
    Origin origin = {block, brace + 1, last, brace + 1, last, .block = TRUE};

    origin.sound = block->count == 0 || (body->origin != NULL && (!is_list || body->origin->sound));
    block->origin = arena_copy(&spec->arena, &origin, sizeof origin);
    return block;
}

/* The outermost brace around the end of a position, or -1. */
static int brace_around(const Spec *spec, const json_t *position)
{
    if (json_array_size(position) == 0)
        return -1;

    guint inside = token_of(spec, position, TRUE);

    for (guint i = 0; i <= inside; i++) {
        guint partner = manuscript_token(spec->manuscript, i)->partner;

        if (partner >= inside && manuscript_says(spec->manuscript, i, "{"))
            return (int)i;
        i = MAX(i, partner);
    }
    return -1;
}

static void read_paragraph(Reader *reader, guint index)
{
    static const char *const kinds[] = {"pred", "fun", "fact", "appended", NULL};
    Spec *spec = reader->spec;
    const json_t *json = member_at(spec, "paragraphs", index);
    Paragraph *paragraph = &spec->paragraphs[index];
    Reader own = {spec, reader->bodies, reader->begun, -1};

    if (reader->begun[index])
        return;
    reader->begun[index] = TRUE;
    *paragraph = (Paragraph){choice(json, kinds), runner_text(json, "name"), .twin = -1};
    paragraph->callable = paragraph->kind < PARAGRAPH_FACT && !flag(json, "hidden");
    if (strstr(runner_text(json, "preface"), ORACLE_MARK) != NULL)
        paragraph->standing = STANDING_ORACLE;
    paragraph->brace = flag(json, "hidden") ? -1 : brace_around(spec, json_object_get(json, "at"));
    read_parameters(&own, paragraph, json_object_get(json, "parameters"));
    own.brace = paragraph->brace;

    const Expr *body = read_tree(&own, json_object_get(json, "body"));

    reader->bodies[index] =
        own.brace >= 0 && expr_is_formula(body) ? as_block(spec, body, own.brace) : body;
}

static const Expr *gather_facts(Spec *spec)
{
    Arena *arena = &spec->arena;
    const Expr *facts = expr_new(arena, OP_AND, 0, NULL, 0, NULL);

    for (guint i = 0; i < spec->paragraph_count; i++) {
        const Paragraph *paragraph = &spec->paragraphs[i];

        if (paragraph->kind < PARAGRAPH_FACT)
            continue;

        const Expr *fact = expr_new(arena, OP_CALL, (int)i, NULL, paragraph->parameter_count,
                                    paragraph->parameters);

        if (paragraph->kind == PARAGRAPH_APPENDED) {
            const Expr *sig =
                spec->relations[runner_number(member_at(spec, "paragraphs", i), "sig")].leaf;
            const Expr *self = expr_declare(arena, paragraph->parameters[0]->value, 1, FALSE, sig);

            fact = expr_binary(arena, OP_FOR_ALL, self, fact);
        }
        facts = expr_splice(arena, facts, facts->count, 0, 1, &fact);
    }
    return facts;
}

static void read_goal(Reader *reader, Goal *goal, const json_t *json)
{
    Spec *spec = reader->spec;

    *goal = (Goal){
        .name = json_string_value(json_object_get(json, "name")),
        .subject = number_or_none(json, "subject"),
        .check = flag(json, "check"),
        .satisfiable = !json_is_false(json_object_get(json, "satisfiable")),
        .body = read_tree(reader, json_object_get(json, "body")),
        .bounds = read_all(reader, json_object_get(json, "bounds")),
        .offset = offset_of(spec, json_object_get(json, "at"), FALSE),
        .scope = runner_text(json, "scope"),
        .bitwidth = (int)runner_number(json, "bitwidth"),
        .rooms = json_object_get(json, "rooms"),
    };
    goal->formula = expr_binary(&spec->arena, OP_AND, spec->facts, goal->body);
    spec->command_count += goal->name != NULL;
}

Spec *spec_new(Manuscript *manuscript, json_t *description)
{
    Spec *spec = g_new0(Spec, 1);

    arena_init(&spec->arena);
    spec->manuscript = manuscript;
    spec->description = description;
    read_relations(spec);
    spec->variable_count = spec->declared_count = count_of(spec, "variables");
    spec->variables = zeroed(spec, spec->variable_count + MAX_NEW_VARIABLES, sizeof(Variable));
    spec->paragraph_count = count_of(spec, "paragraphs");
    spec->paragraphs = zeroed(spec, spec->paragraph_count, sizeof(Paragraph));
    spec->goal_count = count_of(spec, "goals");
    spec->goals = zeroed(spec, spec->goal_count, sizeof(Goal));

    Reader reader = {spec, zeroed(spec, spec->paragraph_count, sizeof(Expr *)),
                     zeroed(spec, spec->paragraph_count, sizeof(gboolean)), -1};

    for (guint i = 0; i < spec->paragraph_count; i++)
        read_paragraph(&reader, i);
    spec->original = reader.bodies;
    spec->facts = gather_facts(spec);
    spec->axioms = read_all(&reader, json_object_get(description, "axioms"));
    for (guint i = 0; i < spec->goal_count; i++)
        read_goal(&reader, &spec->goals[i], member_at(spec, "goals", i));
    spec_assign_standings(spec);
    return spec;
}

void spec_free(Spec *spec)
{
    arena_clear(&spec->arena);
    manuscript_free(spec->manuscript);
    json_decref(spec->description);
    g_free(spec);
}
