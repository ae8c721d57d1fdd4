/* What the grammar is shown of a file: the same bytes, but for the uses of the preprocessor that
 * would make it stumble. The branches of a conditional then simply follow each other. */
#include <string.h>

#include "lang/c/c.h"
#include "lang/c/tokens.h"

typedef struct {
    Text text;
    char *shown;
    GArray *tokens; /* those that are left to the grammar */
} Mask;

/* An #if that is open. */
typedef struct {
    guint first;     /* token of its present branch */
    gboolean hiding; /* that branch */
    gboolean spent;  /* no other branch could follow the one that is shown */
} Group;

static const Token nothing = {{"", 0}, TOKEN_LITERAL, TRUE};

static const Token *token_at(const Mask *mask, guint index)
{
    return index < mask->tokens->len ? &g_array_index(mask->tokens, Token, index) : &nothing;
}

static gboolean is(const Mask *mask, guint index, const char *marks)
{
    const Token *token = token_at(mask, index);

    return token->kind == TOKEN_MARK && strchr(marks, *token->text.data) != NULL;
}

static TokenKind kind_at(const Mask *mask, guint index)
{
    return token_at(mask, index)->kind;
}

/* Shows `instead`, if it fits, and spaces for the rest. */
static void cover(Mask *mask, Text text, const char *instead)
{
    char *shown = mask->shown + (text.data - mask->text.data);
    gsize size = strlen(instead);

    memset(shown, ' ', text.size);
    memcpy(shown, instead, size <= text.size ? size : 0); /* NOLINT(bugprone-not-null-*) */
}

static Text span(const Mask *mask, guint first, guint last)
{
    const Text *end = &token_at(mask, last)->text;
    const char *start = token_at(mask, first)->text.data;

    return (Text){start, end->data + end->size - start};
}

static int nesting(const Mask *mask, guint index)
{
    return is(mask, index, "([{") - is(mask, index, ")]}");
}

/* Whether the tokens since `first` are whole statements or items, which others may follow. */
static gboolean is_complete(const Mask *mask, guint first)
{
    int depth = 0;

    for (guint i = first; i < mask->tokens->len; i++)
        depth += nesting(mask, i);
    return first == mask->tokens->len || (depth == 0 && is(mask, mask->tokens->len - 1, ";}:,"));
}

static gboolean matches(const char *pattern, Text text)
{
    g_autofree char *copy = text_copy(text);

    return g_regex_match_simple(pattern, copy, G_REGEX_RAW, 0);
}

/* Leaves the grammar the part of `#define SIZE 10` that could be repaired. Returns its size. */
static gsize constant_part(Text directive)
{
    Text rest = {directive.data + 1, directive.size - 1};
    Text word;
    Text name;

    if (!text_next_token(&rest, &word) || !text_is(word, "define") ||
        !text_next_token(&rest, &name) || rest.size == 0 || !g_ascii_isspace(*rest.data))
        return 0;

    Text value = {text_trim(rest).data, 0};
    const char *end = directive.data + directive.size;

    while (value.data + value.size < end &&
           (g_ascii_isalnum(value.data[value.size]) || strchr(".-", value.data[value.size])))
        value.size++;
    rest = text_trim((Text){value.data + value.size, end - value.data - value.size});
    return value.size > 0 && g_ascii_isdigit(value.data[*value.data == '-' && value.size > 1]) &&
                   (rest.size == 0 ||
                    (rest.size > 1 && *rest.data == '/' && strchr("*/", rest.data[1])))
               ? (gsize)(value.data + value.size - directive.data)
               : 0;
}

static void follow_conditional(Mask *mask, GArray *groups, const Token *directive)
{
    Group *group = &g_array_index(groups, Group, groups->len - 1);

    if (directive->kind == TOKEN_IF) {
        Group inner = {mask->tokens->len, group->hiding, group->hiding};

        inner.hiding |= memchr(directive->text.data, '0', directive->text.size) != NULL &&
                        matches("^#\\s*if\\s+0\\s*($|/)", directive->text);
        g_array_append_val(groups, inner);
    } else if (directive->kind == TOKEN_ELSE && groups->len > 1) {
        group->hiding = group->spent |= !is_complete(mask, group->first);
        group->first = mask->tokens->len;
    } else if (directive->kind == TOKEN_ENDIF && groups->len > 1) {
        g_array_set_size(groups, groups->len - 1);
    }
}

/* A function whose first statement may be compiled out gets an empty one to hold its probe. */
static void drop_directives(Mask *mask, const GArray *all)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(Group));
    int depth = 0;

    g_array_set_size(groups, 1);
    for (guint i = 0; i < all->len; i++) {
        const Token *token = &g_array_index(all, Token, i);
        gboolean hidden = g_array_index(groups, Group, groups->len - 1).hiding;
        guint last = mask->tokens->len - 1;

        if (token->kind < TOKEN_IF && !hidden) {
            g_array_append_val(mask->tokens, *token);
            depth += nesting(mask, last + 1);
            continue;
        }

        gsize kept =
            hidden || depth > 0 || token->kind != TOKEN_DIRECTIVE ? 0 : constant_part(token->text);

        cover(mask, (Text){token->text.data + kept, token->text.size - kept}, kept > 0 ? "\n" : "");
        if (token->kind == TOKEN_IF && is(mask, last, "{") && is(mask, last - 1, ")") &&
            g_ascii_isspace(token_at(mask, last)->text.data[1]))
            cover(mask, (Text){token_at(mask, last)->text.data + 1, 1}, ";");
        follow_conditional(mask, groups, token);
    }
}

static gboolean is_name(const Mask *mask, guint index)
{
    return kind_at(mask, index) == TOKEN_NAME && kind_at(mask, index - 1) != TOKEN_TAG;
}

/* A declaration has room for two names, its type's and its own. Any more in a row are macros, as in
 * `EXPORT int f(int x UNUSED)`. Returns the last token of the row. */
static guint hide_attributes(Mask *mask, guint first)
{
    guint end = first;
    int spare = 0;
    gboolean has_type = is(mask, first - 1, "*");

    for (; kind_at(mask, end) < TOKEN_STATEMENT; end++) {
        spare += is_name(mask, end);
        has_type |= kind_at(mask, end) == TOKEN_TYPE || kind_at(mask, end) == TOKEN_TAG;
    }
    spare -= !has_type + !is(mask, end, "*");
    for (int shouted = TRUE; end - first > 1 && shouted >= FALSE; shouted--)
        for (guint i = first; i < end && spare > 0; i++)
            if (is_name(mask, i) && is_shouted(token_at(mask, i)->text) == shouted &&
                (i + 1 < end || !is(mask, end, "("))) {
                /* A qualifier keeps the declaration starting where it does. */
                cover(mask, token_at(mask, i)->text, i == first && i + 1 < end ? "const" : "");
                spare--;
            }
    return MAX(end, first + 1) - 1;
}

static guint closing(const Mask *mask, guint open)
{
    guint at = open;

    for (int depth = 1; depth > 0 && at < mask->tokens->len;)
        depth += nesting(mask, ++at);
    return at;
}

/* `each (item, list) ...` is shown as a loop, and at the top level `DEFINE(x)` with no semicolon as
 * nothing. Returns the last token of what it has hidden, or 0. */
static guint hide_invocation(Mask *mask, guint name, gboolean in_function)
{
    guint close = closing(mask, name + 1);
    const Token *next = token_at(mask, close + 1);
    gboolean ends_line = next->starts_line && (next->kind <= TOKEN_STATEMENT || next == &nothing);

    if (close >= mask->tokens->len)
        return 0;

    Text whole = span(mask, name, close);

    if (in_function && (is(mask, close + 1, "{") || ends_line) &&
        whole.size >= strlen("while(x)")) {
        cover(mask, (Text){whole.data, whole.size - 1}, "while(x");
        return close;
    }
    /* Unless it is the type of what follows. */
    if (!in_function && ends_line && is_shouted(token_at(mask, name)->text) &&
        !(is_name(mask, close + 1) && !is_shouted(next->text) && is(mask, close + 2, "(;=["))) {
        cover(mask, whole, "");
        return close;
    }
    return 0;
}

/* GNU's `case A ... B:` is shown as its first value. */
static void hide_range(Mask *mask, guint keyword)
{
    guint dots = 0;
    guint colon = keyword;

    for (; colon < mask->tokens->len && !is(mask, colon, ":;"); colon++)
        dots = dots == 0 && is(mask, colon, ".") && is(mask, colon + 1, ".") ? colon : dots;
    if (dots != 0)
        cover(mask, span(mask, dots, colon - 1), "");
}

static void hide_macros(Mask *mask)
{
    guint function_end = 0;
    guint parentheses_end = 0;
    gboolean starts = TRUE; /* a statement or a declaration may start here */

    for (guint i = 0; i < mask->tokens->len; i++) {
        guint hidden = starts && is_name(mask, i) && is(mask, i + 1, "(")
                           ? hide_invocation(mask, i, i < function_end)
                           : 0;

        if (i >= function_end && is(mask, i, "{") && is(mask, i - 1, ")"))
            function_end = closing(mask, i);
        else if (i >= parentheses_end && is(mask, i, "("))
            parentheses_end = closing(mask, i);
        else if (text_is(token_at(mask, i)->text, "case"))
            hide_range(mask, i);
        i = hidden != 0 ? hidden : hide_attributes(mask, i);
        starts = i >= parentheses_end &&
                 (is(mask, i, ";{}):") || text_is(token_at(mask, i)->text, "else"));
    }
}

char *c_mask(Text text)
{
    g_autoptr(GArray) all = tokens_read(text);
    g_autoptr(GArray) tokens = g_array_sized_new(FALSE, FALSE, sizeof(Token), all->len);
    Mask mask = {text, g_memdup2(text.data, text.size), tokens};

    drop_directives(&mask, all);
    hide_macros(&mask);
    return mask.shown;
}
