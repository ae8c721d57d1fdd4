/* Edits of a pattern's shape: its anchors, terms, groups and alternatives. */
#include "repair/regex_edit.h"

#include "model/each.h"

enum { MAX_RUN = 8 /* terms that one edit groups, drops or moves past */ };

/* Where in a pattern a term is put: at its start, between two terms, or at its end. */
typedef enum { HEAD, MIDDLE, TAIL, PLACES } Place;

static const struct {
    const char *text;
    double likelihood[PLACES];
} insertions[] = {
    {"^", {0.8, 0.02, 0}},           {"$", {0, 0.03, 0.8}},          {"\\b", {0.7, 0.2, 0.7}},
    {"\\B", {0.08, 0.02, 0.05}},     {"\\s*", {0.3, 0.5, 0.35}},     {"\\s+", {0.06, 0.12, 0.1}},
    {"\\s", {0.08, 0.08, 0.12}},     {"\\s?", {0.05, 0.15, 0.06}},   {" *", {0.05, 0.12, 0.05}},
    {"[ \\t]*", {0.04, 0.08, 0.04}}, {".*", {0.05, 0.06, 0.08}},     {".", {0.02, 0.02, 0.04}},
    {".+", {0.02, 0.02, 0.04}},      {"\\d*", {0.02, 0.04, 0.04}},   {"\\d", {0.02, 0.03, 0.03}},
    {"\\d+", {0.02, 0.02, 0.03}},    {"\\w*", {0.02, 0.03, 0.04}},   {"\\w", {0.02, 0.01, 0.03}},
    {"\\S", {0.02, 0.02, 0.03}},     {"^\\s*", {0.2, 0, 0}},         {"\\s*$", {0, 0, 0.2}},
    {"(?:^|\\s)", {0.12, 0, 0}},     {"(?:\\s|$)", {0, 0.01, 0.12}}, {"(?=\\s|$)", {0, 0.01, 0.12}},
    {"(?<!\\\\)", {0.2, 0.04, 0}},   {"(?<!\\w)", {0.06, 0, 0}},     {"(?<!\\d)", {0.04, 0, 0}},
    {"(?!\\w)", {0, 0.01, 0.1}},     {"(?!\\d)", {0.03, 0.03, 0.1}}, {"(?!\\s)", {0.02, 0.04, 0.1}},
    {"(?!$)", {0.03, 0.03, 0.05}},   {"(?!^)", {0.04, 0, 0}},
};

/* The same for each character of the pantry. */
static const struct {
    const char *before, *after;
    double likelihood[PLACES];
} character_insertions[] = {
    {"", "?", {0.2, 0.15, 0.2}},       {"", "", {0.12, 0.08, 0.14}},
    {"", "*", {0.05, 0.04, 0.05}},     {"(?!", ")", {0.06, 0.05, 0.2}},
    {"(?<!", ")", {0.08, 0.01, 0.02}}, {"(?=", ")", {0.01, 0.005, 0.05}},
};

/* What a number tends to lack before its digits, and after them. */
static const struct {
    const char *text;
    gboolean after;
    double likelihood;
} number_parts[] = {
    {"-?", FALSE, 0.35},
    {"[+-]?", FALSE, 0.3},
    {"(?:\\.\\d+)?", TRUE, 0.25},
    {"(?:[eE][+-]?\\d+)?", TRUE, 0.08},
};

static const struct {
    const char *before, *after;
    double likelihood;
} frames[] = {
    {"^", "", 1},     {"", "$", 1},     {"^", "$", 0.9},
    {"\\b", "", 0.6}, {"", "\\b", 0.6}, {"\\b", "\\b", 0.6},
};

static const struct {
    const char *from, *to;
    double likelihood;
} openings[] = {
    {"(", "(?:", 0.5},     {"(?:", "(", 0.5},     {"(?=", "(?!", 0.4},  {"(?!", "(?=", 0.4},
    {"(?<=", "(?<!", 0.4}, {"(?<!", "(?<=", 0.4}, {"(?:", "(?=", 0.25}, {"(", "(?=", 0.15},
    {"(?=", "(?:", 0.25},  {"(?:", "(?<=", 0.08}, {"(?=", "(?<=", 0.1}, {"(?!", "(?<!", 0.1},
};

static gboolean is(const RegexNode *node, const char *text)
{
    return node && regex_is(node, text);
}

static gboolean is_digits(const RegexNode *node)
{
    return is(node, "\\d") || is(node, "[0-9]");
}

static gboolean same_term(const RegexNode *a, const RegexNode *b)
{
    return a && b &&
           text_equal((Text){a->start, a->stop - a->start}, (Text){b->start, b->stop - b->start});
}

/* Whether nothing but an anchor stands between a term and the pattern's start, or its end. */
static gboolean is_outermost(const RegexNode *term, gboolean after)
{
    const RegexNode *other = regex_beside(term, after);
    return !other || other->kind == REGEX_ANCHOR;
}

/* Whether the term, with its quantifier, is spelled `text`. */
static gboolean is_term(const RegexNode *term, const char *text)
{
    return term && text_is((Text){term->start, term->stop - term->start}, text);
}

static void insert_beside(RegexEditor *editor, const RegexNode *term, gboolean after)
{
    const RegexNode *other = regex_beside(term, after);
    const char *at = after ? term->stop : term->start;
    if (is(term, after ? "$" : "^"))
        return;

    Place end = after ? TAIL : HEAD, place = is_outermost(term, after) ? end : MIDDLE;
    /* The end of an alternative or a group is a rarer place than the one just outside it. */
    const RegexNode *branch = term->parent;
    gboolean edge = !(after ? term->next : term->previous);
    double scale = edge && (branch->previous || branch->next || branch->parent->parent) ? 0.5 : 1;
    if (regex_in_word(term, other))
        scale = 0.1;

    for (gsize i = 0; i < G_N_ELEMENTS(insertions); i++) {
        if (!is_term(term, insertions[i].text) && !is_term(other, insertions[i].text))
            regex_offer(editor, scale * insertions[i].likelihood[place], at, at, "%s",
                        insertions[i].text);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(character_insertions); i++) {
        EACH (RegexPiece, piece, editor->pantry.characters)
            regex_offer(editor, scale * piece->weight * character_insertions[i].likelihood[place],
                        at, at, "%s%s%s", character_insertions[i].before, piece->text,
                        character_insertions[i].after);
    }
    EACH (RegexPiece, piece, editor->pantry.sets)
        regex_offer(editor, scale * piece->weight * 0.03, at, at, "%s?", piece->text);
    EACH (RegexPiece, piece, editor->pantry.classes)
        regex_offer(editor, scale * piece->weight * 0.015, at, at, "%s*", piece->text);
    EACH (RegexPiece, piece, editor->pantry.words)
        regex_offer(editor, scale * piece->weight * (place == MIDDLE ? 0.01 : 0.03), at, at,
                    "(?:%s)?", piece->text);
}

/* Edits of the runs of terms that start with `first`. */
static void edit_runs(RegexEditor *editor, const RegexNode *first)
{
    const char *from = first->start;
    const RegexNode *last = first->next;
    for (int length = 2; last && length <= MAX_RUN; length++, last = last->next) {
        if (first->kind == REGEX_ANCHOR || last->kind == REGEX_ANCHOR)
            return;
        const char *to = last->stop;
        double scale = regex_in_word(last, last->next) ? 0.15 : 1;
        if (last->next && last->next->kind != REGEX_ANCHOR)
            scale /= length / 2.0;
        regex_offer(editor, scale * 0.3, from, to, "(?:%.*s)?", SPAN(from, to));
        regex_offer(editor, scale * 0.08, from, to, "(?:%.*s)*", SPAN(from, to));
        regex_offer(editor, scale * 0.06, from, to, "(?:%.*s)+", SPAN(from, to));
        regex_offer(editor, scale * 0.04, from, to, "(%.*s)", SPAN(from, to));
        regex_offer(editor, scale * 0.08, from, to, "%s", "");
        /* A quantifier that binds to the last term alone may have been meant for the run. */
        if (last->stop > last->end)
            regex_offer(editor, scale * 0.12, from, last->end, "(?:%.*s)", SPAN(from, last->end));
    }
}

static void move_parentheses(RegexEditor *editor, const RegexNode *group)
{
    const RegexNode *head = group->first->first, *tail = group->last->last;
    const RegexNode *before = group->previous, *after = group->next;
    const char *start = group->start, *body = group->body, *close = group->end - 1;
    if (before)
        regex_offer(editor, 0.15, before->start, body, "%.*s%.*s", SPAN(start, body), TERM(before));
    if (after)
        regex_offer(editor, 0.15, close, after->stop, "%.*s%.*s", TERM(after),
                    SPAN(close, group->stop));
    if (head)
        regex_offer(editor, 0.15, start, head->stop, "%.*s%.*s", TERM(head), SPAN(start, body));
    if (tail)
        regex_offer(editor, 0.15, tail->start, group->stop, "%.*s%.*s", SPAN(close, group->stop),
                    TERM(tail));
    if (group->stop > group->end)
        regex_offer(editor, 0.15, close, group->stop, "%.*s)", SPAN(group->end, group->stop));
    else if (tail && tail->stop > tail->end)
        regex_offer(editor, 0.1, tail->end, group->end, ")%.*s", SPAN(tail->end, tail->stop));
}

static void edit_group(RegexEditor *editor, const RegexNode *group)
{
    const char *start = group->start, *body = group->body, *close = group->end - 1;
    for (gsize i = 0; i < G_N_ELEMENTS(openings); i++) {
        if (text_is((Text){start, body - start}, openings[i].from))
            regex_offer(editor, openings[i].likelihood, start, body, "%s", openings[i].to);
    }
    regex_offer(editor, 0.12, start, group->stop, "%.*s", SPAN(body, close));
    if (body == start + 1)
        regex_offer(editor, 0.08, start, group->end, "\\(%.*s\\)", SPAN(body, close));
    move_parentheses(editor, group);
}

void regex_edit_term(RegexEditor *editor, const RegexNode *term)
{
    const char *start = term->start, *stop = term->stop;
    gboolean asserts = term->kind == REGEX_ANCHOR || term->kind == REGEX_LOOKAROUND;

    regex_offer(editor, asserts ? 0.6 : 0.3, start, stop, "%s", "");
    insert_beside(editor, term, FALSE);
    insert_beside(editor, term, TRUE);
    edit_runs(editor, term);
    if (term->next)
        regex_offer(editor, 0.04, start, term->next->stop, "%.*s%.*s", TERM(term->next),
                    TERM(term));
    if (term->kind == REGEX_GROUP || term->kind == REGEX_LOOKAROUND)
        edit_group(editor, term);
    if (asserts)
        return;

    regex_offer(editor, 0.06, start, stop, "(%.*s)", TERM(term));
    if (is_outermost(term, TRUE)) {
        regex_offer(editor, 0.3, start, stop, "(?:%.*s|$)", TERM(term));
        regex_offer(editor, 0.2, start, stop, "(?=%.*s)", TERM(term));
        regex_offer(editor, 0.06, start, stop, "(?=%.*s|$)", TERM(term));
        regex_offer(editor, 0.08, stop, stop, "(?!%.*s)", ATOM(term));
    }
    if (is_outermost(term, FALSE)) {
        regex_offer(editor, 0.3, start, stop, "(?:^|%.*s)", TERM(term));
        regex_offer(editor, 0.08, start, stop, "(?<=%.*s)", TERM(term));
    }
    for (gsize i = 0; is_digits(term) && i < G_N_ELEMENTS(number_parts); i++) {
        const char *at = number_parts[i].after ? stop : start;
        regex_offer(editor, number_parts[i].likelihood, at, at, "%s", number_parts[i].text);
    }
}

/* How many terms all branches share at their start, or at their end, short of cutting a word or
 * leaving a branch fewer than `spare` terms. */
static guint count_shared(const RegexNode *parent, gboolean tail, guint spare)
{
    guint shared = G_MAXUINT;
    EACH_PART (branch, parent) {
        guint length = 0, count = 0, whole = 0;
        EACH_PART (term, branch)
            length++;
        const RegexNode *a = tail ? parent->first->last : parent->first->first;
        const RegexNode *b = tail ? branch->last : branch->first;
        while (count + spare < length && same_term(a, b)) {
            const RegexNode *passed = b;
            a = tail ? a->previous : a->next;
            b = tail ? b->previous : b->next;
            count++;
            whole = regex_in_word(passed, b) ? whole : count;
        }
        shared = MIN(shared, whole);
    }
    return shared;
}

/* A branch without its first `head` and last `tail` terms. */
static Text trim_terms(const RegexNode *branch, guint head, guint tail)
{
    const char *from = branch->start, *to = branch->end;
    for (const RegexNode *term = branch->first; term && head--; term = term->next)
        from = term->stop;
    for (const RegexNode *term = branch->last; term && tail--; term = term->previous)
        to = term->start;
    return (Text){from, MAX(to - from, 0)};
}

/* Puts all alternatives in one group between `before` and `after`, which those that had them lose.
 * The `head` and `tail` terms that they share go outside it. */
static void frame_branches(RegexEditor *editor, double likelihood, const RegexNode *root,
                           const char *before, const char *after, guint head, guint tail)
{
    const RegexNode *first = root->first;
    g_autoptr(GString) inner = g_string_new(NULL);
    EACH_PART (branch, root) {
        Text kept = trim_terms(branch, MAX(head, (guint)is(branch->first, before)),
                               MAX(tail, (guint)is(branch->last, after)));
        g_string_append_printf(inner, "%s%.*s", branch->previous ? "|" : "", TEXT_ARGS(kept));
    }
    Text kept = trim_terms(first, head, tail);
    regex_offer(editor, likelihood, root->start, root->end, "%s%.*s(?:%s)%.*s%s",
                head && is(first->first, before) ? "" : before, SPAN(first->start, kept.data),
                inner->str, SPAN(kept.data + kept.size, first->end),
                tail && is(first->last, after) ? "" : after);
}

static gboolean all_framed(const RegexNode *root, const char *before, const char *after)
{
    EACH_PART (branch, root) {
        if ((*before && !is(branch->first, before)) || (*after && !is(branch->last, after)))
            return FALSE;
    }
    return TRUE;
}

static void frame(RegexEditor *editor, const RegexNode *root)
{
    const RegexNode *first = root->first->first, *last = root->last->last;
    guint head = count_shared(root, FALSE, 1), tail = count_shared(root, TRUE, head + 1);
    for (gsize i = 0; i < G_N_ELEMENTS(frames); i++) {
        const char *before = frames[i].before, *after = frames[i].after;
        double likelihood = frames[i].likelihood;
        if (all_framed(root, before, after))
            continue;
        if (root->first != root->last) {
            frame_branches(editor, likelihood * 0.9, root, before, after, head, tail);
            frame_branches(editor, likelihood * 0.7, root, before, after, 0, 0);
        } else if (!(*before && is(first, "^")) && !(*after && is(last, "$"))) {
            regex_offer(editor, likelihood, root->start, root->end, "%s%.*s%s", before, ATOM(root),
                        after);
        }
    }
    if (is(first, "^") && is(last, "$"))
        regex_offer(editor, 0.25, root->start, root->end, "%.*s", SPAN(first->stop, last->start));
}

/* `^ab|cd$` for `^a(?:b|c)d$`: the bar binds more loosely than its author thought. */
static void confine_branches(RegexEditor *editor, const RegexNode *parent)
{
    const RegexNode *head = parent->first->first;
    for (int i = 0; head && i < MAX_RUN; i++, head = head->next) {
        const RegexNode *tail = parent->last->last;
        for (int j = 0; tail && j < MAX_RUN; j++, tail = tail->previous) {
            if (i + j > 0 && !regex_in_word(head->previous, head) &&
                !regex_in_word(tail, tail->next))
                regex_offer(editor, 0.5 / (i + j), head->start, tail->stop, "(?:%.*s)",
                            SPAN(head->start, tail->stop));
        }
    }
}

static void edit_branch(RegexEditor *editor, const RegexNode *branch)
{
    const RegexNode *first = branch->parent->first, *previous = branch->previous;
    if (!previous) {
        regex_offer(editor, 0.35, branch->start, branch->next->start, "%s", "");
        return;
    }
    regex_offer(editor, 0.35, previous->end, branch->end, "%s", "");
    regex_offer(editor, 0.3, previous->start, branch->end, "%.*s|%.*s", ATOM(branch),
                ATOM(previous));
    regex_offer(editor, 0.15, first->start, branch->end, "%.*s|%.*s", ATOM(branch),
                SPAN(first->start, previous->end));
    regex_offer(editor, 0.04, branch->start - 1, branch->start, "\\|");
}

static gboolean is_plain(const RegexNode *branch)
{
    EACH_PART (term, branch) {
        if (term->kind != REGEX_LITERAL || term->stop > term->end)
            return FALSE;
    }
    return TRUE;
}

static void add_branches(RegexEditor *editor, double likelihood, const RegexNode *parent,
                         const GPtrArray *pieces)
{
    const char *start = parent->first->start, *end = parent->last->end;
    EACH (RegexPiece, piece, pieces) {
        regex_offer(editor, likelihood * piece->weight, end, end, "|%s", piece->text);
        /* Only at the front does it win against an alternative that is its prefix. */
        regex_offer(editor, likelihood * piece->weight * 0.3, start, start, "%s|", piece->text);
    }
}

/* Offers the words of the inputs in place of a plain branch, or beside the word between anchors. */
static void edit_words(RegexEditor *editor, const RegexNode *branch)
{
    const char *from = is(branch->first, "^") ? branch->first->stop : branch->start;
    const char *to = is(branch->last, "$") ? branch->last->start : branch->end;
    gboolean plain = is_plain(branch);
    EACH (RegexPiece, piece, editor->pantry.words) {
        if (plain)
            regex_offer(editor, 0.04 * piece->weight, from, to, "%s", piece->text);
        else if (from > branch->start || to < branch->end)
            regex_offer(editor, 0.03 * piece->weight, from, to, "(?:%.*s|%s)", SPAN(from, to),
                        piece->text);
    }
}

void regex_edit_branches(RegexEditor *editor, const RegexNode *parent)
{
    const char *start = parent->first->start, *end = parent->last->end;
    gboolean several = parent->first != parent->last;
    double scale = several ? 1 : 0.3;

    /* A word joins a list of words; anywhere else it only excuses the test's own input. */
    gboolean list = is_plain(parent->first) || is_plain(parent->last);
    add_branches(editor, scale * (list ? 0.45 : 0.04), parent, editor->pantry.words);
    add_branches(editor, scale * 0.3, parent, editor->pantry.characters);
    add_branches(editor, scale * 0.2, parent, editor->pantry.branches);
    add_branches(editor, scale * 0.06, parent, editor->pantry.classes);
    regex_offer(editor, scale * 0.3, end, end, "|$");
    regex_offer(editor, scale * 0.25, start, start, "^|");
    regex_offer(editor, scale * 0.1, end, end, "|\\s");
    regex_offer(editor, scale * 0.08, start, start, "\\\\.|");

    EACH_PART (branch, parent) {
        edit_words(editor, branch);
        if (several)
            edit_branch(editor, branch);
    }
    if (several)
        confine_branches(editor, parent);
    if (parent->kind == REGEX_ROOT)
        frame(editor, parent);
}
