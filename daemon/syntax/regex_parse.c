#include "syntax/regex_parse.h"

#include "model/each.h"

#include <string.h>

enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029, LAST_CHARACTER = 0x10FFFF };

typedef struct {
    const char *at;
    gboolean strict; /* the `u` or `v` flag */
    gboolean sets;   /* the `v` flag */
    gboolean named;  /* \k is a reference */
    guint captures;
    RegexTree *tree;
} Parser;

static gboolean parse_branches(Parser *parser, RegexNode *parent, guint depth);

gunichar regex_next_character(const char **at)
{
    gunichar c = g_utf8_get_char_validated(*at, -1);
    if (c > LAST_CHARACTER)
        return (guchar) * (*at)++;
    *at = g_utf8_next_char(*at);
    return c;
}

static gboolean is_among(gunichar c, const char *set)
{
    return c > 0 && c < 0x80 && strchr(set, (int)c);
}

static gboolean is_line_break(gunichar c)
{
    return c == '\n' || c == '\r' || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR;
}

static gboolean take(Parser *parser, const char *text)
{
    gsize size = strlen(text);
    if (strncmp(parser->at, text, size) != 0)
        return FALSE;
    parser->at += size;
    return TRUE;
}

static RegexNode *open_node(Parser *parser, RegexKind kind, RegexNode *parent)
{
    RegexNode *node = g_new(RegexNode, 1);
    *node = (RegexNode){kind, parser->at, parser->at, .min = 1, .max = 1, .parent = parent};
    g_ptr_array_add(parser->tree->nodes, node);
    if (parent) {
        node->previous = parent->last;
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    return node;
}

static void close_node(const Parser *parser, RegexNode *node)
{
    node->end = node->stop = parser->at;
}

/* Takes from `least` to `most` digits, or nothing. A value too large for an int saturates. */
static gboolean take_number(Parser *parser, int base, int least, int most, int *value)
{
    gint64 sum = 0;
    int count = 0;
    for (; count < most; count++) {
        int digit = g_ascii_xdigit_value(parser->at[count]);
        if (digit < 0 || digit >= base)
            break;
        sum = MIN(sum * base + digit, G_MAXINT / 2);
    }
    if (count < least)
        return FALSE;
    parser->at += count;
    *value = (int)sum;
    return TRUE;
}

/* Takes `{1}`, `{1,}` or `{1,2}`, or nothing. */
static gboolean take_bounds(Parser *parser, int *min, int *max)
{
    Parser ahead = *parser;
    int low = 0, high = REGEX_UNBOUNDED;
    if (!take(&ahead, "{") || !take_number(&ahead, 10, 1, G_MAXINT, &low))
        return FALSE;
    if (take(&ahead, ","))
        take_number(&ahead, 10, 1, G_MAXINT, &high);
    else
        high = low;
    if (!take(&ahead, "}"))
        return FALSE;
    *parser = ahead;
    *min = low;
    *max = high;
    return TRUE;
}

/* Takes a word and the mark that closes it. */
static gboolean take_name(Parser *parser, const char *close)
{
    if (!g_ascii_isalpha(*parser->at) && !is_among(*parser->at, "_$"))
        return FALSE;
    parser->at += strspn(parser->at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$");
    return take(parser, close);
}

static gboolean parse_literal(Parser *parser, RegexNode *node)
{
    if (!*parser->at)
        return FALSE;
    node->low = regex_next_character(&parser->at);
    return !is_line_break(node->low);
}

/* Takes the rest of an escape that spells a character by its code, or nothing. */
static gboolean take_code(Parser *parser, int *code)
{
    Parser ahead = *parser;
    gboolean found = FALSE;
    if (take(&ahead, "x")) {
        found = take_number(&ahead, 16, 2, 2, code);
    } else if (parser->strict && take(&ahead, "u{")) {
        found = take_number(&ahead, 16, 1, 8, code) && take(&ahead, "}") && *code <= LAST_CHARACTER;
    } else if (take(&ahead, "u")) {
        found = take_number(&ahead, 16, 4, 4, code);
    } else if (take(&ahead, "c")) {
        found = g_ascii_isalpha(*ahead.at);
        *code = *ahead.at++ % 32;
    } else if (parser->strict) {
        found = take(&ahead, "0") && !g_ascii_isdigit(*ahead.at);
        *code = 0;
    } else {
        found = take_number(&ahead, 8, 1, *ahead.at < '4' ? 3 : 2, code);
    }
    if (found)
        *parser = ahead;
    return found;
}

/* In strict mode two escaped surrogates are one character. */
static gunichar join_surrogates(Parser *parser, int lead)
{
    Parser ahead = *parser;
    int trail = 0;
    if (!parser->strict || lead >> 10 != 0xD800 >> 10 || !take(&ahead, "\\u") ||
        !take_number(&ahead, 16, 4, 4, &trail) || trail >> 10 != 0xDC00 >> 10)
        return lead;
    *parser = ahead;
    return 0x10000 + ((lead & 0x3FF) << 10) + (trail & 0x3FF);
}

static gboolean take_property(Parser *parser)
{
    Parser ahead = *parser;
    if (take_name(&ahead, "="))
        *parser = ahead;
    return take_name(parser, "}");
}

/* After a backslash: the escapes that classes and branches share. */
static gboolean parse_escape(Parser *parser, RegexNode *node)
{
    static const char letters[] = "bfnrtv", controls[] = "\b\f\n\r\t\v";
    char letter = *parser->at;
    int code = 0;

    if (parser->strict && (take(parser, "p{") || take(parser, "P{"))) {
        node->kind = REGEX_SHORTHAND;
        node->low = (guchar)letter;
        return take_property(parser);
    }
    if (take_code(parser, &code)) {
        node->low = join_surrogates(parser, code);
        return TRUE;
    }
    if (!parse_literal(parser, node))
        return FALSE;
    if (is_among(letter, "dDsSwW"))
        node->kind = REGEX_SHORTHAND;
    else if (is_among(letter, letters))
        node->low = (guchar)controls[strchr(letters, letter) - letters];
    else if (parser->strict)
        return is_among(letter, "^$\\.*+?()[]{}|/") ||
               (letter == '-' && node->parent->kind == REGEX_CLASS);
    return letter != 'c' && !(letter == 'k' && parser->named);
}

static gboolean parse_member(Parser *parser, RegexNode *node)
{
    if (take(parser, "\\"))
        return parse_escape(parser, node);
    if (!parse_literal(parser, node))
        return FALSE;
    gboolean doubled = is_among(node->low, "&!#$%*+,.:;<=>?@^`~") && parser->at[-1] == *parser->at;
    return !parser->sets || !(doubled || is_among(node->low, "()[{}/-|"));
}

/* Widens `member` to a range if a dash and a literal follow it. */
static gboolean parse_range(Parser *parser, RegexNode *member)
{
    Parser ahead = *parser;
    RegexNode high = {.kind = REGEX_LITERAL, .parent = member->parent};
    if (!take(&ahead, "-") || *ahead.at == ']')
        return TRUE;
    if (!parse_member(&ahead, &high))
        return FALSE;
    if (member->kind == REGEX_LITERAL && high.kind == REGEX_LITERAL) {
        *parser = ahead;
        member->kind = REGEX_RANGE;
        member->high = high.low;
        /* Outside strict mode, a character past the first plane is two surrogates. */
        return member->low <= high.low && (parser->strict || high.low <= 0xFFFF);
    }
    /* Beside a shorthand the dash is itself, and what follows it starts no range. */
    for (int i = 0; i < 2; i++) {
        close_node(parser, member);
        member = open_node(parser, REGEX_LITERAL, member->parent);
        parse_member(parser, member);
    }
    return !parser->strict;
}

static gboolean parse_class(Parser *parser, RegexNode *node)
{
    node->kind = REGEX_CLASS;
    node->negated = take(parser, "^");
    node->body = parser->at;
    while (!take(parser, "]")) {
        RegexNode *member = open_node(parser, REGEX_LITERAL, node);
        if (!parse_member(parser, member) || !parse_range(parser, member))
            return FALSE;
        close_node(parser, node->last);
    }
    return TRUE;
}

static gboolean parse_group(Parser *parser, RegexNode *node, guint depth)
{
    node->kind = REGEX_GROUP;
    if (take(parser, "?=") || take(parser, "?!") || take(parser, "?<=") || take(parser, "?<!")) {
        node->kind = REGEX_LOOKAROUND;
    } else if (!take(parser, "?:")) {
        parser->captures++;
        if ((take(parser, "?<") || take(parser, "?P<")) && !take_name(parser, ">"))
            return FALSE;
    }
    node->body = parser->at;
    return depth < REGEX_MAX_DEPTH && parse_branches(parser, node, depth + 1) && take(parser, ")");
}

static gboolean parse_atom(Parser *parser, RegexNode *node, guint depth)
{
    int number = 0;
    if (take(parser, "("))
        return parse_group(parser, node, depth);
    if (take(parser, "["))
        return parse_class(parser, node);
    if (take(parser, ".")) {
        node->kind = REGEX_DOT;
        return TRUE;
    }
    if (take(parser, "^") || take(parser, "$") || take(parser, "\\b") || take(parser, "\\B")) {
        node->kind = REGEX_ANCHOR;
        node->low = (guchar)parser->at[-1];
        return TRUE;
    }
    if (!take(parser, "\\"))
        return !is_among(*parser->at, parser->strict ? "*+?/{}]" : "*+?/") &&
               !take_bounds(parser, &number, &number) && parse_literal(parser, node);
    if (parser->named && take(parser, "k<")) {
        node->kind = REGEX_REFERENCE;
        return take_name(parser, ">");
    }
    if (*parser->at != '0' && take_number(parser, 10, 1, G_MAXINT, &number)) {
        node->kind = REGEX_REFERENCE;
        node->low = number;
        return TRUE;
    }
    return parse_escape(parser, node);
}

static gboolean parse_quantifier(Parser *parser, RegexNode *node)
{
    char mark = *parser->at;
    if (take(parser, "*") || take(parser, "+") || take(parser, "?")) {
        node->min = mark == '+';
        node->max = mark == '?' ? 1 : REGEX_UNBOUNDED;
    } else if (!take_bounds(parser, &node->min, &node->max)) {
        return TRUE;
    }
    node->lazy = take(parser, "?");
    node->stop = parser->at;
    return node->min <= node->max && node->kind != REGEX_ANCHOR && node->kind != REGEX_LOOKAROUND;
}

static gboolean parse_branches(Parser *parser, RegexNode *parent, guint depth)
{
    do {
        RegexNode *branch = open_node(parser, REGEX_BRANCH, parent);
        while (*parser->at && !is_among(*parser->at, "|)")) {
            RegexNode *term = open_node(parser, REGEX_LITERAL, branch);
            if (!parse_atom(parser, term, depth))
                return FALSE;
            close_node(parser, term);
            if (!parse_quantifier(parser, term))
                return FALSE;
        }
        close_node(parser, branch);
    } while (take(parser, "|"));
    return TRUE;
}

/* Whether no name is given twice, and each reference has its group. */
static gboolean resolve_references(const Parser *parser)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (RegexNode, node, parser->tree->nodes) {
        if (node->kind == REGEX_GROUP && node->body[-1] == '>' &&
            !g_hash_table_add(names, g_strndup(node->start + 2, node->body - node->start - 2)))
            return FALSE;
    }
    EACH (RegexNode, node, parser->tree->nodes) {
        if (node->kind != REGEX_REFERENCE)
            continue;
        g_autofree char *name = g_strndup(node->start + 2, node->end - node->start - 2);
        if (node->low == 0 && !g_hash_table_contains(names, name))
            return FALSE;
        parser->tree->dangling += node->low > parser->captures;
    }
    return !parser->strict || parser->tree->dangling == 0;
}

static gboolean may_name_a_group(const char *pattern)
{
    for (const char *at = pattern; (at = strstr(at, "(?<")); at++) {
        if (!is_among(at[3], "=!"))
            return TRUE;
    }
    return FALSE;
}

RegexTree *regex_parse(const char *pattern, const char *flags)
{
    g_autoptr(RegexTree) tree = g_new0(RegexTree, 1);
    Parser parser = {pattern, strpbrk(flags, "uv") != NULL, strchr(flags, 'v') != NULL,
                     .tree = tree};
    parser.named = parser.strict || may_name_a_group(pattern);
    tree->nodes = g_ptr_array_new_with_free_func(g_free);
    tree->root = open_node(&parser, REGEX_ROOT, NULL);

    if (!*pattern || (parser.sets && strchr(flags, 'u')) ||
        !parse_branches(&parser, tree->root, 0) || *parser.at || !resolve_references(&parser))
        return NULL;
    close_node(&parser, tree->root);
    return g_steal_pointer(&tree);
}

void regex_tree_free(RegexTree *tree)
{
    g_ptr_array_unref(tree->nodes);
    g_free(tree);
}

static gboolean shorthand_covers(char letter, gunichar c)
{
    gboolean positive = g_ascii_islower(letter) != 0;
    switch (g_ascii_tolower(letter)) {
    case 'd':
        return is_among(c, G_CSET_DIGITS) == positive;
    case 'w':
        return is_among(c, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_") == positive;
    case 's':
        return (g_unichar_isspace(c) || c == '\v' || c == 0xFEFF) == positive;
    default:
        return FALSE;
    }
}

gboolean regex_covers(const RegexNode *node, gunichar c)
{
    switch (node->kind) {
    case REGEX_LITERAL:
        return c == node->low;
    case REGEX_RANGE:
        return node->low <= c && c <= node->high;
    case REGEX_SHORTHAND:
        return shorthand_covers((char)node->low, c);
    case REGEX_DOT:
        return !is_line_break(c);
    case REGEX_CLASS:
        EACH_PART (member, node) {
            if (regex_covers(member, c))
                return TRUE;
        }
        return FALSE;
    default:
        return FALSE;
    }
}
