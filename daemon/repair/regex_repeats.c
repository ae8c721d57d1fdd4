/* Edits of how often a term repeats. */
#include "repair/regex_edit.h"

#include <stdlib.h>

enum { MAX_STEP = 4 };

static const struct {
    const char *from, *to;
    double likelihood;
} changes[] = {
    {"", "?", 0.8},       {"", "+", 0.8},       {"", "*", 0.6},      {"", "{2}", 0.15},
    {"", "{1,2}", 0.2},   {"", "{2,}", 0.08},   {"", "{1,3}", 0.06}, {"", "{0,2}", 0.04},
    {"", "{3}", 0.05},    {"", "{4}", 0.04},    {"", "+?", 0.08},    {"", "*?", 0.08},
    {"?", "", 0.7},       {"?", "*", 0.8},      {"?", "+", 0.4},     {"?", "{0,2}", 0.15},
    {"?", "{0,3}", 0.08}, {"*", "+", 1},        {"*", "?", 0.5},     {"*", "", 0.3},
    {"*", "{0,2}", 0.08}, {"*", "{0,3}", 0.08}, {"*", "{2,}", 0.05}, {"+", "*", 1},
    {"+", "", 0.5},       {"+", "?", 0.2},      {"+", "{2,}", 0.25}, {"+", "{3,}", 0.1},
};

static gboolean is_counted(const RegexNode *term)
{
    return term->stop > term->end && *term->end == '{';
}

/* `text` is empty unless the bounds make sense. */
typedef struct {
    char text[sizeof "{2147483647,2147483647}"];
} Quantifier;

static Quantifier spell_bounds(int min, int max)
{
    Quantifier out = {""};
    if (min < 0 || max < MAX(min, 1))
        return out;
    if (max == REGEX_UNBOUNDED && min <= 1)
        out.text[0] = min ? '+' : '*';
    else if (max == REGEX_UNBOUNDED)
        g_snprintf(out.text, sizeof out.text, "{%d,}", min);
    else if (max == 1 && min == 0)
        out.text[0] = '?';
    else if (min == max)
        g_snprintf(out.text, sizeof out.text, "{%d}", min);
    else
        g_snprintf(out.text, sizeof out.text, "{%d,%d}", min, max);
    return out;
}

static void offer_bounds(RegexEditor *editor, double likelihood, const RegexNode *term, int min,
                         int max)
{
    Quantifier quantifier = spell_bounds(min, max);
    if (min == 1 && max == 1)
        regex_offer(editor, likelihood, term->end, term->stop, "%s", "");
    else if (*quantifier.text)
        regex_offer(editor, likelihood, term->end, term->stop - term->lazy, "%s", quantifier.text);
}

static void move_bounds(RegexEditor *editor, const RegexNode *term)
{
    int min = term->min, max = term->max;
    gboolean exact = min == max;
    for (int step = -MAX_STEP; step <= MAX_STEP; step++) {
        if (step == 0)
            continue;
        double near = 1.0 / (step * step);
        offer_bounds(editor, near * (exact ? 0.6 : 0.9), term, min + step, max);
        if (max == REGEX_UNBOUNDED)
            continue;
        offer_bounds(editor, near * (exact ? 0.7 : 0.9), term, min, max + step);
        offer_bounds(editor, near * (exact ? 0.9 : 0.25), term, min + step, max + step);
        for (int other = -2; other <= 2; other++)
            offer_bounds(editor, near * 0.12 / (1 + abs(other)), term, min + other, max + step);
    }
    offer_bounds(editor, 0.5, term, min, REGEX_UNBOUNDED);
    offer_bounds(editor, 0.35, term, 1, REGEX_UNBOUNDED);
    offer_bounds(editor, 0.15, term, 0, REGEX_UNBOUNDED);
    offer_bounds(editor, 0.3, term, 1, max);
    offer_bounds(editor, 0.2, term, 0, max);
    offer_bounds(editor, 0.3, term, min, min);
    offer_bounds(editor, 0.1, term, 1, 1);
    if (max != REGEX_UNBOUNDED) {
        offer_bounds(editor, 0.3, term, max, max);
        offer_bounds(editor, 0.1, term, min, max * 2);
        regex_offer(editor, 0.2, term->start, term->stop, "(?:%.*s)?", TERM(term));
    }
}

static void limit_repeats(RegexEditor *editor, const RegexNode *term)
{
    for (int step = 1; step <= 9; step++) {
        offer_bounds(editor, 0.2 / step, term, term->min, term->min + step);
        offer_bounds(editor, 0.12 / step, term, term->min + step, term->min + step);
    }
}

void regex_edit_repeats(RegexEditor *editor, const RegexNode *term)
{
    if (term->kind == REGEX_ANCHOR || term->kind == REGEX_LOOKAROUND)
        return;
    Text quantifier = {term->end, term->stop - term->lazy - term->end};
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        if (text_is(quantifier, changes[i].from))
            regex_offer(editor, changes[i].likelihood, term->end, term->stop, "%s%s", changes[i].to,
                        term->lazy && *changes[i].to ? "?" : "");
    }
    if (is_counted(term))
        move_bounds(editor, term);
    if (term->max == REGEX_UNBOUNDED)
        limit_repeats(editor, term);

    if (term->lazy)
        regex_offer(editor, 0.7, term->stop - 1, term->stop, "%s", "");
    else if (term->min < term->max)
        regex_offer(editor, term->max == REGEX_UNBOUNDED ? 0.8 : 0.1, term->stop, term->stop, "?");

    /* The author may have meant the mark itself. */
    if (quantifier.size == 1)
        regex_offer(editor, 0.1, term->end, term->end, "\\");
}
