#include "alloy/distance.h"

#include <string.h>

#include "alloy/print.h"
#include "model/diff.h"

enum {
    NEW_COST = 2,
    LOST_COST = 1,
    PLACE_COST = 2,
    REWRITE_COST = 10, /* for losing all of a body, beside a quarter of its length */
    ODDITY_COST = 10,
    LONGEST_QUOTE = 60,
};

/* The tokens of one body. */
typedef struct {
    const char *text;
    const Token *tokens;
    guint count;
} Side;

static Side original_side(const Spec *spec, guint paragraph)
{
    guint brace = spec->paragraphs[paragraph].brace;
    const Token *open = manuscript_token(spec->manuscript, brace);

    return (Side){spec->manuscript->text, open + 1, open->partner - brace - 1};
}

static Hash token_hash(const Side *side, guint index)
{
    const Token *token = &side->tokens[index];

    return hash_data(side->text + token->start, token->end - token->start);
}

static GArray *words_of(const Side *side)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(Hash));

    for (guint i = 0; i < side->count; i++) {
        const Token *token = &side->tokens[i];
        Hash hash = token_hash(side, i);

        if (token->end - token->start > 1 || strchr("(){}[],:|", side->text[token->start]) == NULL)
            g_array_append_val(words, hash);
    }
    return words;
}

/* Whether it is negative already, or has an opposite that needs no `not`. */
static gboolean is_odd_to_negate(const Expr *formula)
{
    Op op = formula->op;

    if (op == OP_AND && formula->count == 1)
        return is_odd_to_negate(formula->args[0]);
    return op == OP_NOT || op == OP_NO || op == OP_FOR_NO || op == OP_NOT_IN || op == OP_UNEQUAL ||
           op == OP_SOME || op == OP_FOR_SOME;
}

static gboolean is_odd(const Expr *expr)
{
    Kin kin = op_info[expr->op].kin;
    const Expr *first = expr->count > 0 ? expr->args[0] : NULL;

    if (first == NULL || expr_is_binder(expr))
        return FALSE;
    if (expr->op == OP_NOT)
        return expr->origin == NULL && is_odd_to_negate(first);
    if (type_is_empty(&first->type))
        return FALSE;
    if (kin == KIN_CLOSURE) {
        const Expr *inner =
            expr->op != OP_TRANSPOSE && first->op == OP_TRANSPOSE ? first->args[0] : first;

        return op_info[inner->op].kin == kin &&
               (inner->op == OP_TRANSPOSE) == (expr->op == OP_TRANSPOSE);
    }
    if (kin != KIN_NONE && expr_last(expr)->op == OP_IDEN &&
        (first->type.columns[0] & first->type.columns[1]) == 0)
        return TRUE;
    if (kin == KIN_INCLUSION && !type_meets(&first->type, &expr->args[1]->type))
        return TRUE;
    return type_is_empty(&expr->type) ||
           (expr->count == 2 && kin != KIN_NONE && expr_hash(first) == expr_hash(expr->args[1]));
}

/* What a reader would stumble on: a variable that is no longer used, types that cannot meet, the
 * same on both sides, a closure of a closure, a needless negation. */
static guint count_oddities(const Expr *expr, const Expr *original)
{
    guint count = is_odd(expr);

    for (guint i = 0; i < expr->count; i++) {
        const Expr *operand = expr->args[i];

        for (int variable = operand->value; variable < operand->value + operand->names; variable++)
            count += !expr_mentions(expr, OP_VARIABLE, variable) &&
                     (operand->origin == NULL || expr_mentions(original, OP_VARIABLE, variable));
        count += count_oddities(operand, original);
    }
    return count;
}

guint distance_of(const Spec *spec, guint paragraph, const Expr *body)
{
    g_autofree char *text = print_body(spec, paragraph, body);
    g_autoptr(GArray) tokens = tokens_of(text);
    Side before = original_side(spec, paragraph),
         after = {text, (Token *)tokens->data, tokens->len};
    g_autoptr(GArray) old = words_of(&before);
    g_autoptr(GArray) new = words_of(&after);
    g_autoptr(GArray) hunks =
        diff_sequences((Hash *)old->data, old->len, (Hash *)new->data, new->len);
    guint distance = 0;

    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);

        distance += PLACE_COST + NEW_COST * (hunk->new_end - hunk->new_start) +
                    LOST_COST * (hunk->old_end - hunk->old_start);
    }
    /* Tokens that a rewritten body happens to share with the old one do not make it nearer. */
    distance = MIN(distance, REWRITE_COST + old->len / 4 + NEW_COST * new->len);
    return MAX(distance, PLACE_COST) +
           ODDITY_COST * count_oddities(body, spec->original[paragraph]);
}

/* Moves *head and *tail outward until the tokens between them close all that they open. */
static gboolean widen(const Side *side, guint *head, guint *tail)
{
    int depth = 0, lowest = 0;

    for (guint i = *head; i + *tail < side->count; i++) {
        char first = side->text[side->tokens[i].start];

        depth += (strchr("([{", first) != NULL) - (strchr(")]}", first) != NULL);
        lowest = MIN(lowest, depth);
    }

    guint *end = lowest < 0 ? head : depth > 0 ? tail : NULL;

    if (end == NULL || *end == 0)
        return FALSE;
    --*end;
    return TRUE;
}

/* On one line, and without comments. */
static char *quote(const Side *side, guint head, guint tail)
{
    GString *out = g_string_new(NULL);

    for (guint i = head; i + tail < side->count; i++) {
        const Token *token = &side->tokens[i];

        if (i > head && token[-1].end < token->start)
            g_string_append_c(out, ' ');
        g_string_append_len(out, side->text + token->start, token->end - token->start);
    }
    return g_string_free(out, FALSE);
}

char *distance_describe(const Spec *spec, guint paragraph, const Expr *body, guint *offset)
{
    g_autofree char *text = print_body(spec, paragraph, body);
    g_autofree char *title = spec_title(spec, paragraph);
    g_autoptr(GArray) tokens = tokens_of(text);
    Side before = original_side(spec, paragraph),
         after = {text, (Token *)tokens->data, tokens->len};
    guint shorter = MIN(before.count, after.count), head = 0, tail = 0;

    while (head < shorter && token_hash(&before, head) == token_hash(&after, head))
        head++;
    while (head + tail < shorter && token_hash(&before, before.count - 1 - tail) ==
                                        token_hash(&after, after.count - 1 - tail))
        tail++;
    while (widen(&before, &head, &tail) || widen(&after, &head, &tail))
        continue;
    *offset = before.tokens[head > 0 && head == before.count ? head - 1 : head].start;

    g_autofree char *old = quote(&before, head, tail);
    g_autofree char *new = quote(&after, head, tail);

    if (strlen(old) > LONGEST_QUOTE || strlen(new) > LONGEST_QUOTE)
        return g_strdup_printf("%s %s",
                               *old == '\0'   ? "add to"
                               : *new == '\0' ? "shorten"
                                              : "rewrite",
                               title);
    if (*old == '\0')
        return g_strdup_printf("insert `%s` in %s", new, title);
    if (*new == '\0')
        return g_strdup_printf("remove `%s` from %s", old, title);
    return g_strdup_printf("replace `%s` with `%s` in %s", old, new, title);
}
