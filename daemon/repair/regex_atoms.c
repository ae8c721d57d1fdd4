/* Edits of which characters an atom matches. */
#include "repair/regex_edit.h"

#include "model/each.h"

#include <string.h>

typedef struct {
    const char *from, *to;
    double likelihood;
} Exchange;

static const Exchange atom_exchanges[] = {
    {".", "[\\s\\S]", 0.7},
    {".", "\\S", 0.35},
    {".", "\\w", 0.25},
    {".", "\\d", 0.15},
    {".", "\\s", 0.08},
    {"\\.", ".", 0.2},
    {"[\\s\\S]", ".", 0.3},
    {"[^]", ".", 0.3},
    {"\\d", "\\w", 0.4},
    {"\\d", "\\D", 0.3},
    {"\\d", "[1-9]", 0.4},
    {"\\d", "[\\da-fA-F]", 0.2},
    {"\\d", "[0-7]", 0.08},
    {"\\d", ".", 0.1},
    {"\\D", "\\d", 0.5},
    {"\\D", "\\W", 0.2},
    {"\\D", ".", 0.1},
    {"\\w", "\\S", 0.45},
    {"\\w", "\\d", 0.35},
    {"\\w", "\\W", 0.3},
    {"\\w", ".", 0.3},
    {"\\w", "[a-zA-Z]", 0.35},
    {"\\w", "[a-zA-Z0-9]", 0.3},
    {"\\w", "[a-z]", 0.2},
    {"\\w", "[A-Z]", 0.1},
    {"\\w", "[a-zA-Z_]", 0.2},
    {"\\w", "\\s", 0.08},
    {"\\W", "\\w", 0.5},
    {"\\W", "\\s", 0.3},
    {"\\W", "\\D", 0.1},
    {"\\W", "\\b", 0.15},
    {"\\W", "[\\W_]", 0.3},
    {"\\s", "[ \\t]", 0.6},
    {"\\s", "[^\\S\\r\\n]", 0.45},
    {"\\s", "[^\\S\\n]", 0.35},
    {"\\s", " ", 0.45},
    {"\\s", "\\S", 0.3},
    {"\\s", "\\W", 0.15},
    {"\\s", "\\n", 0.15},
    {"\\s", "[ \\t\\r\\n]", 0.15},
    {"\\s", ".", 0.08},
    {"\\S", "\\s", 0.5},
    {"\\S", "\\w", 0.4},
    {"\\S", ".", 0.4},
    {"\\S", "[^ ]", 0.1},
    {" ", "\\s", 0.8},
    {" ", "[ \\t]", 0.55},
    {"\\t", "\\s", 0.4},
    {"\\t", "[ \\t]", 0.5},
    {"\\n", "[\\r\\n]", 0.5},
    {"\\n", "\\s", 0.25},
    {"\\n", "$", 0.2},
    {"\\/", "[\\\\/]", 0.6},
    {"\\\\", "[\\\\/]", 0.5},
    {"\"", "['\"]", 0.5},
    {"'", "['\"]", 0.5},
    {"d", "\\d", 0.3},
    {"s", "\\s", 0.3},
    {"w", "\\w", 0.3},
    {"b", "\\b", 0.2},
    {"n", "\\n", 0.1},
    {"$", "\\$", 0.2},
    {"^", "\\^", 0.05},
    {"\\$", "$", 0.15},
    {"\\^", "^", 0.15},
    {"\\b", "\\B", 0.2},
    {"\\B", "\\b", 0.6},
    {"^", "\\b", 0.25},
    {"$", "\\b", 0.25},
    {"\\b", "^", 0.2},
    {"\\b", "$", 0.2},
    {"^", "(?:^|\\s)", 0.15},
    {"$", "(?:\\s|$)", 0.15},
    {"\\b", "(?![\\w-])", 0.1},
    {"\\b", "(?<![\\w-])", 0.06},
    {"\\b", "(?=\\s|$)", 0.1},
    {"\\b", "(?:^|\\s)", 0.08},
    {"\\n", "(?:\\r\\n|\\r|\\n)", 0.3},
};

static const Exchange member_exchanges[] = {
    {"A-z", "A-Za-z", 0.9}, {"a-z", "a-zA-Z", 0.8}, {"A-Z", "A-Za-z", 0.8},
    {"a-f", "a-fA-F", 0.8}, {"A-F", "A-Fa-f", 0.8}, {"a-z", "A-Z", 0.2},
    {"A-Z", "a-z", 0.2},    {"a-z", "a-f", 0.15},   {"A-Z", "A-F", 0.15},
    {"a-f", "a-z", 0.15},   {"A-F", "A-Z", 0.15},   {"\\d", "\\w", 0.3},
    {"\\d", "1-9", 0.15},   {"\\d", "\\D", 0.15},   {"\\D", "\\d", 0.4},
    {"\\w", "\\d", 0.2},    {"\\w", "a-zA-Z", 0.2}, {"\\w", "a-zA-Z0-9", 0.2},
    {"\\w", "\\W", 0.15},   {"\\W", "\\w", 0.4},    {"\\s", " \\t", 0.45},
    {"\\s", " ", 0.35},     {"\\s", "\\n", 0.2},    {"\\s", "\\r\\n", 0.15},
    {"\\s", "\\S", 0.15},   {"\\S", "\\s", 0.4},    {" ", "\\s", 0.6},
    {"\\n", "\\s", 0.2},
};

/* What classes tend to lack. One that lists all of `probes` has it already. */
static const struct {
    const char *member, *probes;
    double likelihood;
} additions[] = {
    {"0-9", "09", 0.6}, {"\\s", " \t\n", 0.55},   {"A-Z", "AZ", 0.5},
    {"a-z", "az", 0.5}, {"\\w", "aZ0_", 0.25},    {"a-zA-Z", "aZ", 0.15},
    {"a-f", "af", 0.1}, {"\\r\\n", "\r\n", 0.25}, {"\\u0080-\\uFFFF", "\xE9\xFF", 0.04},
};

static void exchange(RegexEditor *editor, const RegexNode *node, const Exchange *table, gsize size)
{
    for (const Exchange *row = table; row < table + size; row++) {
        if (regex_is(node, row->from))
            regex_offer(editor, row->likelihood, node->start, node->end, "%s", row->to);
    }
}

static gboolean covers_all(const RegexNode *node, const char *characters)
{
    for (const char *c = characters; *c; c++) {
        if (!regex_covers(node, (guchar)*c))
            return FALSE;
    }
    return TRUE;
}

/* Whether both are digits, both capitals, both small letters, or both none of these. */
static gboolean same_alphabet(gunichar a, gunichar b)
{
    const guint16 kinds = G_ASCII_DIGIT | G_ASCII_UPPER | G_ASCII_LOWER;
    return (a < 0x80 ? g_ascii_table[a] & kinds : 0) == (b < 0x80 ? g_ascii_table[b] & kinds : 0);
}

/* A dash at the end of a class needs no backslash. */
static const char *as_last_member(const char *member)
{
    return g_str_equal(member, "\\-") ? "-" : member;
}

/* A letter or digit takes its place among its kind. The rest go last, short of a bare dash. */
static const char *place_for(const RegexNode *node, const char *member)
{
    EACH_PART (other, node) {
        if (g_ascii_isalnum(*member) && !member[1] && other->kind != REGEX_SHORTHAND &&
            same_alphabet(*member, other->low) && other->low > (gunichar)*member)
            return other->start;
    }
    return node->last && regex_is(node->last, "-") ? node->last->start : node->end - 1;
}

/* Lists one more member in a class, or in a class made of another atom. A complement such as \S
 * becomes a negated class, so that a member narrows it. */
static void add_member(RegexEditor *editor, double likelihood, const RegexNode *node,
                       const char *member)
{
    const char *start = node->start, *end = node->end, *last = as_last_member(member);
    if (node->kind == REGEX_CLASS) {
        const char *place = place_for(node, member);
        regex_offer(editor, likelihood, place, place, "%s", place == end - 1 ? last : member);
    } else if (node->kind == REGEX_DOT) {
        regex_offer(editor, likelihood, start, end, "[^%s]", last);
    } else if (node->kind == REGEX_LITERAL) {
        regex_offer(editor, likelihood, start, end, "[%s%s]", regex_spell(node->low, TRUE).text,
                    last);
    } else if (g_ascii_isupper(node->low)) {
        regex_offer(editor, likelihood, start, end, "[^\\%c%.*s%s]", g_ascii_tolower(start[1]),
                    SPAN(start + 2, end), last);
    } else {
        regex_offer(editor, likelihood, start, end, "[%.*s%s]", ATOM(node), last);
    }
}

static void add_members(RegexEditor *editor, double likelihood, const RegexNode *node)
{
    gboolean complement =
        node->kind == REGEX_DOT || (node->kind == REGEX_SHORTHAND && g_ascii_isupper(node->low));
    EACH (RegexPiece, piece, editor->pantry.characters) {
        if (regex_covers(node, piece->character) == complement)
            add_member(editor, likelihood * piece->weight, node, piece->member);
    }
    EACH (RegexPiece, piece, editor->pantry.sets)
        add_member(editor, likelihood * 0.35 * piece->weight, node, piece->member);
    for (gsize i = 0; i < G_N_ELEMENTS(additions); i++) {
        if (covers_all(node, additions[i].probes) == complement)
            add_member(editor, likelihood * additions[i].likelihood * (node->first ? 1 : 0.4), node,
                       additions[i].member);
    }
}

/* Any two of the likeliest characters that a class lacks. */
static void add_pairs(RegexEditor *editor, const RegexNode *node)
{
    const RegexPiece *lacking[8];
    gsize count = 0;
    EACH (RegexPiece, piece, editor->pantry.characters) {
        if (count == G_N_ELEMENTS(lacking) || regex_covers(node, piece->character))
            continue;
        for (gsize i = 0; i < count; i++) {
            g_autofree char *both = g_strconcat(lacking[i]->member, piece->member, NULL);
            add_member(editor, 0.08 * lacking[i]->weight * piece->weight, node, both);
        }
        lacking[count++] = piece;
    }
}

static void offer_range(RegexEditor *editor, double likelihood, const RegexNode *range,
                        gunichar low, gunichar high)
{
    if (low < high && high <= 0xFFFF)
        regex_offer(editor, likelihood, range->start, range->end, "%s-%s",
                    regex_spell(low, TRUE).text, regex_spell(high, TRUE).text);
}

static void edit_range(RegexEditor *editor, const RegexNode *range)
{
    gunichar low = range->low, high = range->high;
    gboolean digits = low >= '0' && high <= '9';
    gboolean whole = regex_is(range, "a-z") || regex_is(range, "A-Z");
    for (int step = 1; step <= (digits ? 8 : 2); step++) {
        double likelihood = (whole ? 0.05 : 0.6) / step;
        for (int move = -step; move <= step; move += 2 * step) {
            if (same_alphabet(low, low + move))
                offer_range(editor, likelihood, range, low + move, high);
            if (same_alphabet(high, high + move))
                offer_range(editor, likelihood, range, low, high + move);
        }
    }
    EACH (RegexPiece, piece, editor->pantry.characters) {
        gunichar c = piece->character;
        if (same_alphabet(low, c) && (c < 0x80) == (high < 0x80))
            offer_range(editor, 0.1 * piece->weight, range, MIN(low, c), MAX(high, c));
    }
    /* As in [+-.], where the dash was meant as itself. */
    if (range->end - range->start == 3 && !(g_ascii_isalnum(low) && g_ascii_isalnum(high)))
        regex_offer(editor, 0.9, range->start + 1, range->start + 1, "\\");
}

static void edit_member(RegexEditor *editor, const RegexNode *member)
{
    exchange(editor, member, member_exchanges, G_N_ELEMENTS(member_exchanges));
    if (member->previous || member->next)
        regex_offer(editor, 0.5, member->start, member->end, "%s", "");
    if (member->next && (member->previous || member->next->next))
        regex_offer(editor, 0.08, member->start, member->next->end, "%s", "");
    if (member->kind == REGEX_RANGE)
        edit_range(editor, member);
    if (member->kind != REGEX_LITERAL)
        return;
    EACH (RegexPiece, piece, editor->pantry.characters) {
        if (same_alphabet(member->low, piece->character))
            regex_offer(editor, 0.05 * piece->weight, member->start, member->end, "%s",
                        piece->member);
    }
}

/* As in [a|b|c], written as if the members needed separating. */
static void drop_separators(RegexEditor *editor, const RegexNode *node, const char *separator)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    EACH_PART (member, node) {
        if (!regex_is(member, separator))
            g_string_append_printf(rest, "%.*s", ATOM(member));
    }
    if (rest->len)
        regex_offer(editor, 0.5, node->body, node->end - 1, "%s", rest->str);
}

static void edit_class(RegexEditor *editor, const RegexNode *node)
{
    static const char *const plainer[] = {"\\w", "\\d", "\\s", "\\S", "\\W", ".", "[\\s\\S]"};
    const char *start = node->start, *end = node->end;

    regex_offer(editor, node->negated ? 0.3 : 0.35, start, node->body, node->negated ? "[" : "[^");
    add_members(editor, 0.8, node);
    add_pairs(editor, node);
    EACH_PART (member, node)
        edit_member(editor, member);
    drop_separators(editor, node, "|");
    drop_separators(editor, node, ",");

    for (gsize i = 0; i < G_N_ELEMENTS(plainer); i++)
        regex_offer(editor, 0.12, start, end, "%s", plainer[i]);
    EACH (RegexPiece, piece, editor->pantry.classes) {
        if (*piece->member && *piece->member != '-')
            add_member(editor, 0.05 * piece->weight, node, piece->member);
    }
    /* Brackets in the place of parentheses. */
    if (!node->negated && regex_covers(node, '|'))
        regex_offer(editor, 0.4, start, end, "(?:%.*s)", SPAN(node->body, end - 1));
}

/* Makes an atom run up to a delimiter: `".*?"` becomes `"[^"]*"`. */
static void stop_at(RegexEditor *editor, double likelihood, const RegexNode *term, gboolean after)
{
    const RegexNode *delimiter = regex_beside(term, after);
    while (delimiter && delimiter->kind == REGEX_GROUP && delimiter->first->first)
        delimiter = after ? delimiter->first->first : delimiter->first->last;
    if (!delimiter)
        return;

    g_autofree char *members = NULL;
    if (delimiter->kind == REGEX_LITERAL)
        members = g_strdup(as_last_member(regex_spell(delimiter->low, TRUE).text));
    else if (delimiter->kind == REGEX_CLASS && !delimiter->negated)
        members = g_strndup(delimiter->body, delimiter->end - 1 - delimiter->body);
    else if (delimiter->kind == REGEX_SHORTHAND)
        members = g_strndup(delimiter->start, delimiter->end - delimiter->start);
    else
        return;

    const char *start = term->start, *end = term->end;
    if (term->negated)
        add_member(editor, likelihood * 0.7, term, members);
    if (term->kind != REGEX_DOT)
        likelihood *= 0.35;
    regex_offer(editor, likelihood, start, term->stop, "[^%s]%.*s", members,
                SPAN(end, term->stop - term->lazy));
    regex_offer(editor, likelihood * 0.3, start, end, "[^%s\\n]", members);
    regex_offer(editor, likelihood * 0.2, start, end, "[^%s\\s]", members);
    regex_offer(editor, likelihood * 0.25, start, term->stop, "(?:[^%s\\\\]|\\\\.)%.*s", members,
                SPAN(end, term->stop - term->lazy));
}

static void edit_wildcard(RegexEditor *editor, const RegexNode *term)
{
    stop_at(editor, 0.8, term, TRUE);
    stop_at(editor, 0.45, term, FALSE);
    EACH (RegexPiece, piece, editor->pantry.classes)
        regex_offer(editor, 0.2 * piece->weight, term->start, term->end, "%s", piece->text);
    if (term->kind == REGEX_DOT) {
        regex_offer(editor, term->max == 1 ? 1 : 0.15, term->start, term->end, "\\.");
        return;
    }
    if (term->negated)
        regex_offer(editor, 0.2, term->start, term->end, "(?:\\\\.|%.*s)", ATOM(term));
    EACH (RegexPiece, piece, editor->pantry.characters)
        regex_offer(editor, 0.04 * piece->weight, term->start, term->end, "[^%s]", piece->member);
}

static void edit_literal(RegexEditor *editor, const RegexNode *term)
{
    const char *start = term->start, *end = term->end;
    gunichar c = term->low;
    gboolean digit = c >= '0' && c <= '9';

    add_members(editor, 0.3, term);
    EACH (RegexPiece, piece, editor->pantry.characters)
        regex_offer(editor, (same_alphabet(c, piece->character) ? 0.15 : 0.03) * piece->weight,
                    start, end, "%s", piece->text);
    EACH (RegexPiece, piece, editor->pantry.classes)
        regex_offer(editor, 0.03 * piece->weight, start, end, "%s", piece->text);
    regex_offer(editor, digit ? 0.3 : 0.03, start, end, digit ? "\\d" : ".");
    if (c < 0x80 && g_ascii_isalpha(c)) {
        char other = g_ascii_islower(c) ? g_ascii_toupper((char)c) : g_ascii_tolower((char)c);
        regex_offer(editor, 0.4, start, end, "[%c%c]", c, other);
        regex_offer(editor, 0.15, start, end, "%c", other);
    }
    if (c == '\n' && term->max == 1)
        regex_offer(editor, 0.9, start, start, "\\r?");
    else if (c == '\n')
        regex_offer(editor, 0.7, start, end, "(?:\\r?\\n)");
}

void regex_edit_atom(RegexEditor *editor, const RegexNode *term)
{
    exchange(editor, term, atom_exchanges, G_N_ELEMENTS(atom_exchanges));
    switch (term->kind) {
    case REGEX_LITERAL:
        edit_literal(editor, term);
        break;
    case REGEX_CLASS:
        edit_class(editor, term);
        edit_wildcard(editor, term);
        break;
    case REGEX_DOT:
    case REGEX_SHORTHAND:
        add_members(editor, term->kind == REGEX_DOT ? 0.4 : 0.6, term);
        edit_wildcard(editor, term);
        break;
    case REGEX_REFERENCE:
        for (gunichar group = 1; group <= MIN(term->low + 2, 9); group++)
            regex_offer(editor, 0.3, term->start, term->end, "\\%u", group);
        break;
    default:
        break;
    }
}
