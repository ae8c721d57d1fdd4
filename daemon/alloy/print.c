#include "alloy/print.h"

#include <string.h>

typedef struct {
    const Spec *spec;
    const Manuscript *manuscript;
    GString *out;
    gboolean qualified;
    gboolean appended; /* in a signature's fact, where a bare field means that of `this` */
} Printer;

/* What surrounds a node. */
typedef struct {
    Binding binding; /* the loosest that needs no parentheses */
    gboolean open;   /* nothing follows that a binder's body could swallow */
    gboolean braced; /* it fills a pair of braces */
} Setting;

static const Setting enclosed = {BINDS_BODY, TRUE, FALSE}, braced = {BINDS_BODY, TRUE, TRUE};

static void print(Printer *printer, const Expr *expr, Setting setting);

static void put(Printer *printer, const char *text)
{
    g_string_append(printer->out, text);
}

static guint start_of(const Printer *printer, guint token)
{
    return manuscript_token(printer->manuscript, token)->start;
}

static guint end_of(const Printer *printer, guint token)
{
    return manuscript_token(printer->manuscript, token)->end;
}

static void copy(Printer *printer, guint start, guint end)
{
    g_string_append_len(printer->out, printer->manuscript->text + start, end - start);
}

static const char *spelling(const Printer *printer, Op op)
{
    return printer->manuscript->symbolic && op_info[op].symbol != NULL ? op_info[op].symbol
                                                                       : op_info[op].spelling;
}

/* Precedence */

static gboolean is_block(const Expr *expr)
{
    return expr->op == OP_AND && (expr->count < 2 || (expr->origin != NULL && expr->origin->block));
}

static gboolean is_own_field(const Printer *printer, const Expr *expr)
{
    return printer->appended && expr->op == OP_JOIN && expr->args[1]->op == OP_RELATION &&
           expr->origin != NULL && !expr->origin->sound && expr_is_pristine(expr);
}

static Binding binding_of(const Printer *printer, const Expr *expr)
{
    if (is_block(expr) || is_own_field(printer, expr) || (expr->op == OP_CALL && expr->count == 0))
        return BINDS_NAME;
    if (expr->op == OP_RELATION && expr->origin != NULL && expr->origin->first < expr->origin->last)
        return BINDS_DOMAIN;
    if (expr->op == OP_ARROW && (expr->value & ARROW_SEQUENCE))
        return BINDS_COMPARISON;
    return op_info[expr->op].binding;
}

static gboolean ends_in_binder(const Expr *expr)
{
    if (expr_is_binder(expr))
        return expr->op != OP_COMPREHENSION;
    if (expr->count == 0 || is_block(expr) || op_info[expr->op].binding > BINDS_NOT)
        return FALSE;

    const Expr *last = expr_last(expr);
    gboolean wrapped = expr_is_pristine(expr) && last->origin->outer_last > last->origin->last;

    return !wrapped && ends_in_binder(last);
}

static gboolean needs_parentheses(const Printer *printer, const Expr *expr, Setting setting)
{
    if (ends_in_binder(expr) && !setting.open)
        return TRUE;
    if (binding_of(printer, expr) == BINDS_BODY)
        return setting.binding > BINDS_NOT;
    return binding_of(printer, expr) < setting.binding;
}

static Setting setting_of(const Expr *parent, guint index, gboolean open)
{
    Binding own = op_info[parent->op].binding;
    gboolean last = index + 1 == parent->count;

    if (parent->op == OP_CALL || parent->op == OP_DISJOINT || parent->op == OP_TOTAL_ORDER)
        return enclosed;
    if (parent->op == OP_DECL || own == BINDS_COMPARISON)
        return (Setting){BINDS_SHIFT, FALSE, FALSE};
    if (expr_is_binder(parent))
        return enclosed;
    if (parent->op == OP_IMPLIES || parent->op == OP_ELSE)
        return (Setting){last ? own : own + 1, last && open, FALSE};

    gboolean loose = parent->count == 1 || parent->op == OP_AND || parent->op == OP_OR ||
                     (parent->op == OP_ARROW ? last : index == 0);

    return (Setting){loose ? own : own + 1, last && open, FALSE};
}

/* Nodes that are new */

static void print_name(Printer *printer, const Expr *expr)
{
    const Spec *spec = printer->spec;

    if (expr->op == OP_VARIABLE) {
        put(printer, spec->variables[expr->value].name);
    } else if (expr->op == OP_CALL) {
        const char *name = spec->paragraphs[expr->value].name, *slash = strrchr(name, '/');

        put(printer, slash != NULL && !printer->qualified ? slash + 1 : name);
    } else {
        const Relation *relation = &spec->relations[expr->value];
        gboolean is_field = relation->kind == RELATION_FIELD;

        if (is_field && printer->qualified)
            g_string_append_printf(printer->out, "(%s <: ", spec->relations[relation->parent].name);
        put(printer, is_field && printer->appended ? "@" : "");
        put(printer, relation->name);
        put(printer, is_field && printer->qualified ? ")" : "");
    }
}

static void print_operands(Printer *printer, const Expr *expr, guint count, const char *separator,
                           gboolean open)
{
    for (guint i = 0; i < count; i++) {
        put(printer, i > 0 ? separator : "");
        print(printer, expr->args[i], setting_of(expr, i, open));
    }
}

static void print_infix(Printer *printer, const Expr *expr, gboolean open)
{
    static const char *const counts[] = {"", " some", " one", " lone"};
    const char *word = spelling(printer, expr->op);
    gboolean tight = expr->op == OP_JOIN || (expr->op == OP_ARROW && expr->value == 0);
    g_autofree char *separator = tight ? g_strdup(word)
                                       : g_strconcat(counts[ARROW_LEFT(expr->value)], " ", word,
                                                     counts[ARROW_RIGHT(expr->value)], " ", NULL);

    if (expr->count == 0)
        put(printer, "some none");
    if (expr->value & ARROW_SEQUENCE) {
        put(printer, "seq ");
        print(printer, expr->args[1], (Setting){.binding = BINDS_SHIFT});
        return;
    }
    print_operands(printer, expr, expr->count, separator, open);
}

static void print_binder(Printer *printer, const Expr *expr)
{
    const Expr *body = expr_last(expr);

    put(printer, expr->op == OP_COMPREHENSION ? "{" : op_info[expr->op].spelling);
    put(printer, expr->op == OP_COMPREHENSION ? "" : " ");
    if (expr->op == OP_LET) {
        g_string_append_printf(printer->out,
                               "%s = ", printer->spec->variables[expr->args[0]->value].name);
        print(printer, expr->args[0]->args[0], enclosed);
    } else {
        print_operands(printer, expr, expr->count - 1, ", ", FALSE);
    }
    put(printer, is_block(body) ? " " : " | ");
    print(printer, body, enclosed);
    put(printer, expr->op == OP_COMPREHENSION ? "}" : "");
}

static void print_other(Printer *printer, const Expr *expr, gboolean open)
{
    switch (expr->op) {
    case OP_NUMBER:
        g_string_append_printf(printer->out, "%d", expr->value);
        return;
    case OP_PRIME:
        print(printer, expr->args[0], (Setting){.binding = BINDS_NAME});
        put(printer, "'");
        return;
    case OP_ELSE:
        print_operands(printer, expr, 2, printer->manuscript->symbolic ? " => " : " implies ",
                       FALSE);
        put(printer, " else ");
        print(printer, expr->args[2], setting_of(expr, 2, open));
        return;
    case OP_DECL:
        put(printer, expr->disjoint ? "disj " : "");
        for (int i = 0; i < expr->names; i++)
            g_string_append_printf(printer->out, "%s%s",
                                   printer->spec->variables[expr->value + i].name,
                                   i + 1 < expr->names ? ", " : ": ");
        print_operands(printer, expr, 1, "", FALSE);
        return;
    case OP_DISJOINT:
    case OP_TOTAL_ORDER:
        put(printer, op_info[expr->op].spelling);
        break;
    default:
        print_name(printer, expr);
    }
    if (expr->count > 0) {
        put(printer, "[");
        print_operands(printer, expr, expr->count, ", ", TRUE);
        put(printer, "]");
    }
}

static void print_anew(Printer *printer, const Expr *expr, gboolean open)
{
    const char *word = spelling(printer, expr->op);

    switch (op_info[expr->op].form) {
    case FORM_LEAF:
        put(printer, word);
        break;
    case FORM_PREFIX:
        put(printer, word);
        put(printer, g_ascii_isalpha(*word) ? " " : "");
        print_operands(printer, expr, 1, "", open);
        break;
    case FORM_INFIX:
        print_infix(printer, expr, open);
        break;
    case FORM_BINDER:
        print_binder(printer, expr);
        break;
    case FORM_OTHER:
        print_other(printer, expr, open);
    }
}

/* Changed copies of the author's nodes */

static gboolean keeps_shape(const Printer *printer, const Expr *expr)
{
    const Origin *origin = expr->origin;
    const Expr *was = origin != NULL && origin->sound ? origin->expr : NULL;

    if (was == NULL || origin->block || expr->count != was->count || expr->count == 0 ||
        expr->value != was->value || expr->names != was->names || expr->disjoint != was->disjoint)
        return FALSE;
    /* A call that is written as a join binds its first argument more tightly. */
    if (expr->op == OP_CALL &&
        manuscript_says(printer->manuscript, was->args[0]->origin->outer_last + 1, "."))
        return FALSE;
    return expr->op == was->op ||
           (op_info[expr->op].form == op_info[was->op].form && op_info[was->op].kin != KIN_NONE &&
            (op_info[was->op].form != FORM_INFIX || expr->count == 2));
}

/* The setting that the author's brackets give to what takes the place of `was`. */
static Setting setting_in_text(const Printer *printer, const Expr *was, Setting bare)
{
    const Manuscript *manuscript = printer->manuscript;
    const Origin *origin = was->origin;

    if (origin->outer_first < origin->first)
        return manuscript_says(manuscript, origin->first - 1, "{") ? braced : enclosed;
    return was->op != OP_DECL && manuscript_says(manuscript, origin->first - 1, "[") &&
                   manuscript_says(manuscript, origin->last + 1, "] ,")
               ? enclosed
               : bare;
}

/* The stretch of text that a node's own printing stands for. A block has all between its braces. */
static void extent_of(const Printer *printer, const Origin *origin, guint *start, guint *end)
{
    *start = origin->block ? end_of(printer, origin->first - 1) : start_of(printer, origin->first);
    *end = origin->block ? start_of(printer, origin->last + 1) : end_of(printer, origin->last);
}

/* Copies the text from *at up to `was`, prints `expr` in its place, and moves *at past it. */
static void splice(Printer *printer, guint *at, const Expr *was, const Expr *expr, Setting bare)
{
    guint start = start_of(printer, was->origin->first), end = end_of(printer, was->origin->last);

    if (is_block(expr) && expr->origin == was->origin)
        extent_of(printer, was->origin, &start, &end);

    /* A closure goes before the parentheses of its operand, and not inside them. */
    gboolean takes_parentheses = op_info[expr->op].kin == KIN_CLOSURE && expr->args[0] == was &&
                                 was->origin->outer_first < was->origin->first &&
                                 manuscript_says(printer->manuscript, was->origin->first - 1, "(");

    if (takes_parentheses) {
        start = start_of(printer, was->origin->first - 1);
        end = end_of(printer, was->origin->last + 1);
    }
    copy(printer, *at, start);
    print(printer, expr, takes_parentheses ? bare : setting_in_text(printer, was, bare));
    *at = end;
}

/* Copies the text from *at up to the operator, prints the new one, and moves *at past the old. */
static void swap_operator(Printer *printer, guint *at, const Expr *expr)
{
    const Expr *was = expr->origin->expr;
    gboolean infix = op_info[was->op].form == FORM_INFIX;
    guint first = infix ? was->args[0]->origin->outer_last + 1 : expr->origin->first;
    guint last = infix ? was->args[1]->origin->outer_first - 1 : first;
    const char *word = spelling(printer, expr->op), *text = printer->manuscript->text;
    gboolean spaced = g_ascii_isalpha(word[strlen(word) - 1]);

    copy(printer, *at, start_of(printer, first));
    *at = end_of(printer, last);
    put(printer,
        spaced && infix && !g_ascii_isspace(text[start_of(printer, first) - 1]) ? " " : "");
    put(printer, word);
    put(printer, spaced && !g_ascii_isspace(text[*at]) ? " " : "");
}

static void print_changed(Printer *printer, const Expr *expr, gboolean open)
{
    const Expr *was = expr->origin->expr;
    gboolean boxed =
        was->op == OP_JOIN && was->args[1]->origin->first < was->args[0]->origin->first;
    guint operator_before = op_info[was->op].form == FORM_INFIX ? 1 : 0;
    guint at = start_of(printer, expr->origin->first);

    for (guint n = 0; n < expr->count; n++) {
        guint i = boxed ? 1 - n : n;

        if (expr->op != was->op && i == operator_before)
            swap_operator(printer, &at, expr);
        if (expr->op != was->op || expr->args[i] != was->args[i])
            splice(printer, &at, was->args[i], expr->args[i],
                   setting_of(expr, boxed ? 0 : i, open));
    }
    copy(printer, at, end_of(printer, expr->origin->last));
}

/* Blocks */

static gboolean descends(const Expr *expr, const Expr *was)
{
    for (guint i = 0; i < expr->count; i++)
        if (descends(expr->args[i], was))
            return TRUE;
    return expr->origin != NULL && expr->origin->first >= was->origin->first &&
           expr->origin->last <= was->origin->last;
}

/* The blanks with which the line of an offset starts, and whether they are all before it. */
static char *indent_at(const Printer *printer, guint offset, gboolean *leads)
{
    const char *end = printer->manuscript->text + offset, *start = end;

    while (start > printer->manuscript->text && start[-1] != '\n')
        start--;
    *leads = start + strspn(start, " \t") >= end;
    return g_strndup(start, strspn(start, " \t"));
}

/* Moves *at past a formula that goes, with its `and`, and with its line if it had that to itself.
 */
static void drop_item(Printer *printer, guint *at, const Origin *item)
{
    const char *text = printer->manuscript->text;
    gboolean before = manuscript_says(printer->manuscript, item->outer_first - 1, "and &&") &&
                      start_of(printer, item->outer_first - 1) >= *at;
    gboolean after =
        !before && manuscript_says(printer->manuscript, item->outer_last + 1, "and &&");
    guint start = start_of(printer, item->outer_first - before);
    guint end = end_of(printer, item->outer_last + after);
    guint rest = end + strspn(text + end, " \t");
    gboolean ends_line = text[rest] == '\r' || text[rest] == '\n';

    while (ends_line && start > *at && (text[start - 1] == ' ' || text[start - 1] == '\t'))
        start--;
    if (ends_line && start > *at && text[start - 1] == '\n')
        start -= start - 1 > *at && text[start - 2] == '\r' ? 2 : 1;
    copy(printer, *at, start);
    *at = rest;
}

/* Adds formulas after the last of the author's, each on a line of its own unless `and` will do. */
static void append_items(Printer *printer, guint *at, const Expr *expr, guint from)
{
    const Origin *origin = expr->origin;
    const Expr *was = origin->expr;
    const char *text = printer->manuscript->text;
    guint close = start_of(printer, origin->last + 1);
    gboolean leads, closes_alone;
    g_autofree char *outer = indent_at(printer, close, &closes_alone);
    g_autofree char *inner =
        indent_at(printer, was->count > 0 ? start_of(printer, origin->first) : close, &leads);
    guint end = close;

    while (end > *at && g_ascii_isspace(text[end - 1]))
        end--;
    copy(printer, *at, end);
    *at = end;
    for (guint i = from; i < expr->count; i++) {
        Setting worded = {BINDS_AND, FALSE, FALSE};

        if (!closes_alone && !leads && i > 0 &&
            !needs_parentheses(printer, expr->args[i - 1], worded) &&
            !needs_parentheses(printer, expr->args[i], (Setting){BINDS_AND, TRUE, FALSE}))
            g_string_append_printf(printer->out, " %s ", spelling(printer, OP_AND));
        else if (closes_alone || i > 0)
            g_string_append_printf(printer->out, "%s%s%s", printer->manuscript->newline, inner,
                                   leads && was->count > 0 ? "" : "  ");
        else
            put(printer, " ");
        print(printer, expr->args[i], enclosed);
    }
    put(printer, end == close && from == 0 ? " " : "");
}

static Setting setting_in_block(const Printer *printer, const Origin *item)
{
    gboolean before = manuscript_says(printer->manuscript, item->outer_first - 1, "and &&");
    gboolean after = manuscript_says(printer->manuscript, item->outer_last + 1, "and &&");

    return before || after ? (Setting){BINDS_AND, !after, FALSE} : enclosed;
}

/* Pairs each formula with the one that it was made from, or else with the one in its place. */
static void print_changed_block(Printer *printer, const Expr *expr)
{
    const Expr *was = expr->origin->expr;
    guint at, end, next = 0;

    extent_of(printer, expr->origin, &at, &end);
    for (guint i = 0; i < was->count; i++) {
        const Expr *old = was->args[i];
        gboolean spare = was->count - i > expr->count - next;

        if (next == expr->count || (spare && !descends(expr->args[next], old)))
            drop_item(printer, &at, old->origin);
        else if (expr->args[next++] != old)
            splice(printer, &at, old, expr->args[next - 1], setting_in_block(printer, old->origin));
    }
    if (next < expr->count)
        append_items(printer, &at, expr, next);
    copy(printer, at, end);
}

static void print_block(Printer *printer, const Expr *expr)
{
    if (expr->origin != NULL && expr->origin->block && expr->origin->sound) {
        print_changed_block(printer, expr);
        return;
    }
    for (guint i = 0; i < expr->count; i++) {
        put(printer, " ");
        print(printer, expr->args[i], enclosed);
    }
    put(printer, " ");
}

static void print(Printer *printer, const Expr *expr, Setting setting)
{
    gboolean block = is_block(expr);
    gboolean wrapped = block ? !setting.braced : needs_parentheses(printer, expr, setting);

    put(printer, !wrapped ? "" : block ? "{" : "(");
    if (block)
        print_block(printer, expr);
    else if (expr_is_pristine(expr))
        copy(printer, start_of(printer, expr->origin->first), end_of(printer, expr->origin->last));
    else if (keeps_shape(printer, expr))
        print_changed(printer, expr, wrapped || setting.open);
    else
        print_anew(printer, expr, wrapped || setting.open);
    put(printer, !wrapped ? "" : block ? "}" : ")");
}

/* Paragraphs */

static void print_paragraph(Printer *printer, guint index, const Expr *body)
{
    const Paragraph *paragraph = &printer->spec->paragraphs[index];
    const Expr *was = printer->spec->original[index];
    guint at = end_of(printer, paragraph->brace);
    guint end = start_of(printer, manuscript_token(printer->manuscript, paragraph->brace)->partner);

    printer->appended = paragraph->kind == PARAGRAPH_APPENDED;
    if (was->origin != NULL && !was->origin->block) {
        splice(printer, &at, was, body, enclosed);
        copy(printer, at, end);
    } else {
        print(printer, body, braced);
    }
}

char *print_model(const Spec *spec, Draft draft, gboolean qualified)
{
    Printer printer = {spec, spec->manuscript, g_string_new(NULL), qualified, FALSE};
    guint at = 0;

    for (;;) {
        const Paragraph *next = NULL;

        for (const Paragraph *p = spec->paragraphs; p < spec->paragraphs + spec->paragraph_count;
             p++)
            if (draft[p - spec->paragraphs] != spec->original[p - spec->paragraphs] &&
                start_of(&printer, p->brace) >= at && (next == NULL || p->brace < next->brace))
                next = p;
        if (next == NULL)
            break;
        copy(&printer, at, end_of(&printer, next->brace));
        print_paragraph(&printer, next - spec->paragraphs, draft[next - spec->paragraphs]);
        at = start_of(&printer, manuscript_token(spec->manuscript, next->brace)->partner);
    }
    put(&printer, spec->manuscript->text + at);
    return g_string_free(printer.out, FALSE);
}

char *print_body(const Spec *spec, guint paragraph, const Expr *body)
{
    Printer printer = {spec, spec->manuscript, g_string_new(NULL), FALSE, FALSE};

    print_paragraph(&printer, paragraph, body);
    return g_string_free(printer.out, FALSE);
}

char *print_conjunct(const Spec *spec, const Expr *formula)
{
    Printer printer = {spec, spec->manuscript, g_string_new(NULL), FALSE, FALSE};

    print(&printer, formula, (Setting){BINDS_AND, FALSE, FALSE});
    return g_string_free(printer.out, FALSE);
}
