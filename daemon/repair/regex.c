/* Gathers the edits that each family offers, combines them, and visits the likeliest. */
#include "repair/regex_edit.h"

#include "model/each.h"

#include <string.h>

enum {
    KEPT_EDITS = 2 * REGEX_MAX_NEIGHBOURS, /* some will be repeats, and some malformed */
    PAIRED_EDITS = 48,                     /* the likeliest, of which any two are tried together */
    BYTE_BUDGET = REGEX_MAX_NEIGHBOURS * 1000,
};

/* What it costs an edit to be repeated at every like site, and to be paired with another. */
static const double everywhere_factor = 0.4, pair_factor = 0.06;

typedef struct {
    double likelihood;
    const RegexNode *site; /* NULL for an edit of the flags */
    const char *from, *to;
    char flag; /* to add or remove, or 0 */
    char text[];
} Edit;

static const struct {
    char flag;
    double add, remove;
    const char *needs; /* one of these in the pattern, for the flag to change anything */
} flag_edits[] = {
    {'g', 1, 0.7, NULL},  {'i', 1, 0.6, NULL},     {'m', 0.7, 0.6, "^$"},
    {'s', 0.5, 0.4, "."}, {'u', 0.25, 0.15, NULL}, {'y', 0.03, 0.3, NULL},
};

gboolean regex_is(const RegexNode *node, const char *text)
{
    return text_is((Text){node->start, node->end - node->start}, text);
}

static gboolean is_alphanumeric(const RegexNode *node)
{
    return node && node->kind == REGEX_LITERAL && g_unichar_isalnum(node->low);
}

gboolean regex_in_word(const RegexNode *left, const RegexNode *right)
{
    return is_alphanumeric(left) && is_alphanumeric(right);
}

const RegexNode *regex_beside(const RegexNode *term, gboolean after)
{
    for (; term->parent; term = term->parent->parent) {
        const RegexNode *other = after ? term->next : term->previous;
        if (other)
            return other;
    }
    return NULL;
}

static int likelier_first(gconstpointer a, gconstpointer b)
{
    const Edit *x = *(Edit *const *)a, *y = *(Edit *const *)b;
    return (x->likelihood < y->likelihood) - (x->likelihood > y->likelihood);
}

/* The sort is stable, so equals stay in the order of the text. */
static void keep_likeliest(RegexEditor *editor)
{
    g_ptr_array_sort(editor->edits, likelier_first);
    if (editor->edits->len > KEPT_EDITS) {
        editor->floor = ((Edit *)editor->edits->pdata[KEPT_EDITS])->likelihood;
        g_ptr_array_set_size(editor->edits, KEPT_EDITS);
    }
}

static Edit *edit_new(double likelihood, const char *from, const char *to, const char *text)
{
    gsize size = strlen(text) + 1;
    Edit *edit = g_malloc(sizeof *edit + size);
    *edit = (Edit){.likelihood = likelihood, .from = from, .to = to};
    memcpy(edit->text, text, size);
    return edit;
}

void regex_offer(RegexEditor *editor, double likelihood, const char *from, const char *to,
                 const char *format, ...)
{
    likelihood *= editor->salience;
    if (likelihood <= editor->floor)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (text_is((Text){from, to - from}, text))
        return;

    Edit *edit = edit_new(likelihood, from, to, text);
    edit->site = editor->site;
    g_ptr_array_add(editor->edits, edit);
    if (editor->edits->len == 2 * KEPT_EDITS)
        keep_likeliest(editor);
}

static void edit_flags(RegexEditor *editor, const char *pattern)
{
    for (gsize i = 0; i < G_N_ELEMENTS(flag_edits); i++) {
        if (flag_edits[i].needs && !strpbrk(pattern, flag_edits[i].needs))
            continue;
        gboolean set = strchr(editor->flags, flag_edits[i].flag) != NULL;
        Edit *edit = edit_new(set ? flag_edits[i].remove : flag_edits[i].add, pattern, pattern, "");
        edit->flag = flag_edits[i].flag;
        g_ptr_array_add(editor->edits, edit);
    }
}

/* People seldom touch the letters of a word, and least of all those inside it. */
static double salience_of(const RegexNode *node)
{
    static const double by_neighbours[] = {1, 0.6, 0.15};
    return by_neighbours[regex_in_word(node->previous, node) + regex_in_word(node, node->next)];
}

static void edit_node(RegexEditor *editor, const RegexNode *node)
{
    editor->site = node;
    editor->salience = salience_of(node);
    if (node->first && node->first->kind == REGEX_BRANCH)
        regex_edit_branches(editor, node);
    if (node->parent && node->parent->kind == REGEX_BRANCH) {
        regex_edit_atom(editor, node);
        regex_edit_repeats(editor, node);
        regex_edit_term(editor, node);
    }
}

/* Adds one edit that makes all of `parts`, if they are in order and apart. */
static void combine(GPtrArray *edits, double likelihood, const Edit *const *parts, gsize count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = parts[0]->from;
    for (gsize i = 0; i < count; i++) {
        if (parts[i]->from < at)
            return;
        g_string_append_len(text, at, parts[i]->from - at);
        g_string_append(text, parts[i]->text);
        at = parts[i]->to;
    }
    Edit *edit = edit_new(likelihood, parts[0]->from, at, text->str);
    edit->flag = parts[0]->flag;
    g_ptr_array_add(edits, edit);
}

static int leftmost_first(gconstpointer a, gconstpointer b)
{
    const Edit *x = *(Edit *const *)a, *y = *(Edit *const *)b;
    return (x->from > y->from) - (x->from < y->from);
}

/* A mistake tends to be made wherever the same term is written. */
static void repeat_everywhere(const RegexEditor *editor, GPtrArray *combined)
{
    g_autoptr(GHashTable) by_change = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    EACH (Edit, edit, editor->edits) {
        const RegexNode *site = edit->site;
        if (!site || is_alphanumeric(site) || edit->from < site->start || edit->to > site->stop)
            continue;
        const char *end = edit->to <= site->end && edit->from < site->end ? site->end : site->stop;
        char *change = g_strdup_printf("%td %td %.*s\n%s", edit->from - site->start,
                                       edit->to - site->start, SPAN(site->start, end), edit->text);
        GPtrArray *group = g_hash_table_lookup(by_change, change);
        if (!group)
            g_ptr_array_add(groups, group = g_ptr_array_new());
        g_hash_table_insert(by_change, change, group);
        g_ptr_array_add(group, edit);
    }
    EACH (GPtrArray, group, groups) {
        double likelihood = ((Edit *)group->pdata[0])->likelihood * everywhere_factor;
        if (group->len < 2 || likelihood <= editor->floor)
            continue;
        g_ptr_array_sort(group, leftmost_first);
        combine(combined, likelihood, (const Edit *const *)group->pdata, group->len);
    }
}

static void pair(GPtrArray *combined, const Edit *a, const Edit *b)
{
    const Edit *parts[] = {a, b};
    if (b->flag || (!a->flag && b->from < a->from)) {
        parts[0] = b;
        parts[1] = a;
    }
    /* Two quantifiers in one place would run together into something else. */
    if (!parts[1]->flag && (parts[0]->flag || parts[0]->to != parts[1]->to))
        combine(combined, a->likelihood * b->likelihood * pair_factor, parts, 2);
}

static void add_combinations(RegexEditor *editor)
{
    GPtrArray *combined = g_ptr_array_new_with_free_func(g_free);
    keep_likeliest(editor);
    repeat_everywhere(editor, combined);
    for (guint i = 0; i < MIN(editor->edits->len, PAIRED_EDITS); i++) {
        for (guint j = 0; j < i; j++)
            pair(combined, editor->edits->pdata[j], editor->edits->pdata[i]);
    }
    g_ptr_array_extend_and_steal(editor->edits, combined);
    keep_likeliest(editor);
}

/* A new flag goes where the alphabet puts it. */
static char *toggle_flag(const char *flags, char flag)
{
    if (!flag)
        return g_strdup(flags);
    const char *at = strchr(flags, flag);
    if (at)
        return g_strdup_printf("%.*s%s", SPAN(flags, at), at + 1);
    for (at = flags; *at && *at < flag;)
        at++;
    return g_strdup_printf("%.*s%c%s", SPAN(flags, at), flag, at);
}

/* Loops such as `(a+)*`, which take exponential time to fail: an unbounded group in which one
 * unbounded term can match alone. */
static guint count_runaways(const RegexTree *tree)
{
    guint count = 0;
    EACH (RegexNode, node, tree->nodes) {
        if (node->kind != REGEX_BRANCH || node->parent->max != REGEX_UNBOUNDED)
            continue;
        guint required = 0;
        EACH_PART (term, node)
            required += term->min > 0;
        EACH_PART (term, node)
            count += term->max == REGEX_UNBOUNDED && required == (term->min > 0);
    }
    return count;
}

/* An edit must not add such a loop, nor drop a group and leave a reference to it. */
static gboolean is_sound(const char *pattern, const char *flags, const RegexTree *original)
{
    g_autoptr(RegexTree) tree = regex_parse(pattern, flags);
    return tree && tree->dangling <= original->dangling &&
           count_runaways(tree) <= count_runaways(original);
}

static void visit_edits(const RegexEditor *editor, const RegexTree *tree, RegexVisitor visit,
                        gpointer data)
{
    const char *source = tree->root->start;
    gsize room = MIN(REGEX_MAX_NEIGHBOURS, BYTE_BUDGET / strlen(source));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(seen, g_strconcat(source, "/", editor->flags, NULL));

    EACH (Edit, edit, editor->edits) {
        g_autofree char *flags = toggle_flag(editor->flags, edit->flag);
        g_autofree char *pattern =
            g_strdup_printf("%.*s%s%s", SPAN(source, edit->from), edit->text, edit->to);
        if (!g_hash_table_add(seen, g_strconcat(pattern, "/", flags, NULL)) ||
            !is_sound(pattern, flags, tree))
            continue;
        visit(pattern, flags, edit->likelihood, data);
        if (--room == 0)
            break;
    }
}

void regex_neighbours(Text pattern, Text flags, const RegexIngredients *ingredients,
                      RegexVisitor visit, gpointer data)
{
    if (pattern.size == 0 || pattern.size > REGEX_MAX_SIZE || memchr(pattern.data, 0, pattern.size))
        return;
    g_autofree char *own_pattern = text_copy(pattern);
    g_autofree char *own_flags = flags.size ? text_copy(flags) : g_strdup("");
    g_autoptr(RegexTree) tree = regex_parse(own_pattern, own_flags);
    if (!tree)
        return;

    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func(g_free);
    RegexEditor editor = {.flags = own_flags, .edits = edits};
    regex_pantry_fill(&editor.pantry, tree, own_flags, ingredients);
    edit_flags(&editor, own_pattern);
    EACH (RegexNode, node, tree->nodes)
        edit_node(&editor, node);
    add_combinations(&editor);
    visit_edits(&editor, tree, visit, data);
    regex_pantry_clear(&editor.pantry);
}
