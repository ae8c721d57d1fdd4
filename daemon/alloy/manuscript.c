#include "alloy/manuscript.h"

#include <string.h>

#include "syntax/text.h"

#define BOM "\xEF\xBB\xBF"

static gboolean is_comment(const char *at)
{
    return g_str_has_prefix(at, "//") || g_str_has_prefix(at, "--") || g_str_has_prefix(at, "/*");
}

static gboolean is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

static const char *end_of_comment(const char *at)
{
    if (at[1] != '*')
        return at + strcspn(at, "\r\n");

    const char *end = strstr(at + 2, "*/");

    return end != NULL ? end + 2 : at + strlen(at);
}

static const char *end_of_token(const char *at)
{
    static const char *const operators[] = {"<=>", ">>>", "=>", "<=", "=<", ">=", "!=", "&&",
                                            "||",  "->",  "<:", ":>", "++", "<<", ">>"};

    if (is_word(*at)) {
        while (is_word(*at) || *at == '"' || (*at == '/' && !is_comment(at)))
            at++;
        return at;
    }
    if (*at == '"') {
        for (at++; *at != '\0' && *at != '"'; at++)
            at += *at == '\\' && at[1] != '\0';
        return at + (*at != '\0');
    }
    for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
        if (strncmp(at, operators[i], strlen(operators[i])) == 0)
            return at + strlen(operators[i]);
    return at + 1;
}

GArray *tokens_of(const char *text)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean oracle = FALSE;

    for (const char *at = text, *end; *at != '\0'; at = end) {
        end = at + 1;
        if ((guchar)*at <= ' ')
            continue;
        if (strchr("/-", *at) != NULL && is_comment(at)) {
            end = end_of_comment(at);
            oracle |= g_strstr_len(at, end - at, ORACLE_MARK) != NULL;
            continue;
        }
        end = end_of_token(at);

        Token token = {at - text, end - text, tokens->len, oracle};

        if (strchr("([{", *at) != NULL) {
            g_array_append_val(open, token.partner);
        } else if (strchr(")]}", *at) != NULL && open->len > 0) {
            token.partner = g_array_index(open, guint, open->len - 1);
            g_array_index(tokens, Token, token.partner).partner = tokens->len;
            g_array_set_size(open, open->len - 1);
        }
        g_array_append_val(tokens, token);
        oracle = FALSE;
    }
    return tokens;
}

static GArray *lines_of(const char *text)
{
    GArray *lines = g_array_new(FALSE, TRUE, sizeof(guint));

    g_array_set_size(lines, 1);
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        guint next = g_utf8_next_char(at) - text;

        if (c == '\n' || (c == '\r' && at[1] != '\n') || c == 0x85 || c == 0x2028 || c == 0x2029)
            g_array_append_val(lines, next);
    }
    return lines;
}

Manuscript *manuscript_new(const char *path, GBytes *bytes)
{
    Manuscript *manuscript = g_new0(Manuscript, 1);
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *raw = g_strndup(size > 0 ? data : "", size);
    int symbols = 0;

    manuscript->path = g_strdup(path);
    manuscript->bytes = g_bytes_ref(bytes);
    manuscript->latin1 = !g_utf8_validate(raw, -1, NULL);
    manuscript->bom = !manuscript->latin1 && g_str_has_prefix(raw, BOM);
    manuscript->text = manuscript->latin1
                           ? g_convert(raw, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL)
                           : g_strdup(raw + (manuscript->bom ? strlen(BOM) : 0));
    manuscript->newline = strstr(raw, "\r\n") != NULL ? "\r\n" : "\n";
    manuscript->tokens = tokens_of(manuscript->text);
    manuscript->lines = lines_of(manuscript->text);
    for (guint i = 0; i < manuscript->tokens->len; i++)
        symbols += manuscript_says(manuscript, i, "&& || => <=> !") -
                   manuscript_says(manuscript, i, "and or implies iff not");
    manuscript->symbolic = symbols > 0;
    return manuscript;
}

void manuscript_free(Manuscript *manuscript)
{
    g_free(manuscript->path);
    g_bytes_unref(manuscript->bytes);
    g_free(manuscript->text);
    g_array_unref(manuscript->tokens);
    g_array_unref(manuscript->lines);
    g_free(manuscript);
}

GBytes *manuscript_encode(const Manuscript *manuscript, const char *text)
{
    char *encoded = manuscript->latin1 ? g_convert_with_fallback(text, -1, "ISO-8859-1", "UTF-8",
                                                                 "?", NULL, NULL, NULL)
                                       : g_strconcat(manuscript->bom ? BOM : "", text, NULL);

    return g_bytes_new_take(encoded, strlen(encoded));
}

guint manuscript_offset(const Manuscript *manuscript, guint line, guint column)
{
    const GArray *lines = manuscript->lines;
    const char *at = manuscript->text + g_array_index(lines, guint, CLAMP(line, 1, lines->len) - 1);

    /* Columns count UTF-16 units. */
    for (guint units = 1; units < column && *at != '\0'; at = g_utf8_next_char(at))
        units += g_utf8_get_char(at) > G_MAXUINT16 ? 2 : 1;
    return at - manuscript->text;
}

guint manuscript_token_at(const Manuscript *manuscript, guint offset)
{
    guint low = 0;

    for (guint high = manuscript->tokens->len; low + 1 < high;) {
        guint middle = (low + high) / 2;

        *(manuscript_token(manuscript, middle)->start <= offset ? &low : &high) = middle;
    }
    return low;
}

Place manuscript_place(const Manuscript *manuscript, guint offset)
{
    const char *start = manuscript->text, *end = start + offset;
    guint line = 1;

    for (const char *newline; (newline = memchr(start, '\n', end - start)) != NULL; line++)
        start = newline + 1;
    return (Place){g_strdup(manuscript->path), line,
                   1 + (manuscript->latin1 ? g_utf8_strlen(start, end - start) : end - start)};
}

gboolean manuscript_says(const Manuscript *manuscript, guint index, const char *words)
{
    if (index >= manuscript->tokens->len)
        return FALSE;

    const Token *token = manuscript_token(manuscript, index);

    return text_among((Text){manuscript->text + token->start, token->end - token->start}, words);
}

/* The Analyzer leaves out `let`, and the `[]` of a call. */
static void take_in_omissions(const Manuscript *manuscript, const Expr *expr, Origin *origin)
{
    if (expr->op == OP_LET && manuscript_says(manuscript, origin->first - 1, "let"))
        origin->first--;
    if (expr->op == OP_CALL && manuscript_says(manuscript, origin->last + 1, "[") &&
        manuscript_says(manuscript, origin->last + 2, "]"))
        origin->last += 2;
}

static void balance(const Manuscript *manuscript, Origin *origin)
{
    for (guint i = origin->first; i <= origin->last; i++) {
        guint partner = manuscript_token(manuscript, i)->partner;

        origin->first = MIN(origin->first, partner);
        origin->last = MAX(origin->last, partner);
        i = MAX(i, partner);
    }
}

static gboolean are_apart(const Expr *expr)
{
    gboolean ascending = TRUE;

    for (guint i = 1; i < expr->count; i++)
        ascending &= expr->args[i - 1]->origin->outer_last < expr->args[i]->origin->outer_first;
    return ascending || (expr->op == OP_JOIN &&
                         expr->args[1]->origin->outer_last < expr->args[0]->origin->outer_first);
}

static gboolean is_wrapped(const Manuscript *manuscript, guint first, guint last, const char *open)
{
    return manuscript_says(manuscript, first - 1, open) &&
           manuscript_token(manuscript, first - 1)->partner == last + 1;
}

Origin *manuscript_locate(const Manuscript *manuscript, Arena *arena, const Expr *expr, guint first,
                          guint last, guint brace)
{
    Origin origin = {expr, first > last ? G_MAXUINT : first, .last = first > last ? 0 : last};

    for (guint i = 0; i < expr->count; i++) {
        const Origin *operand = expr->args[i]->origin;

        if (operand == NULL)
            return NULL;
        origin.first = MIN(origin.first, operand->outer_first);
        origin.last = MAX(origin.last, operand->outer_last);
    }
    /* A macro's nodes lie where it is defined. */
    if (origin.first > origin.last || origin.first <= brace ||
        origin.last >= manuscript_token(manuscript, brace)->partner)
        return NULL;
    take_in_omissions(manuscript, expr, &origin);
    balance(manuscript, &origin);
    origin.first -= manuscript_says(manuscript, origin.first, "["); /* of `Int[...]` */
    origin.sound = are_apart(expr);
    origin.block = expr->op == OP_AND && is_wrapped(manuscript, origin.first, origin.last, "{");
    origin.outer_first = origin.first;
    origin.outer_last = origin.last;
    while (expr->op != OP_DECL && origin.outer_first - 1 > brace &&
           is_wrapped(manuscript, origin.outer_first, origin.outer_last, "( {")) {
        origin.outer_first--;
        origin.outer_last++;
    }
    return arena_copy(arena, &origin, sizeof origin);
}
