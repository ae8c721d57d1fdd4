#include "lang/c/tokens.h"

#include <string.h>

static gboolean is_letter(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

/* Each of these returns the end of what starts at `at`. */

static const char *skip_splice(const char *at, const char *end)
{
    const char *after = at + 1 + (end - at > 2 && at[1] == '\r');

    return *at == '\\' && after < end && *after == '\n' ? after + 1 : at;
}

static const char *skip_comment(const char *at, const char *end)
{
    if (end - at < 2 || *at != '/' || (at[1] != '*' && at[1] != '/'))
        return at;
    if (at[1] == '*') {
        const char *close = memmem(at + 2, end - at - 2, "*/", 2);

        return close != NULL ? close + 2 : end;
    }
    while (at < end && *at != '\n')
        at = MAX(at + 1, skip_splice(at, end));
    return at;
}

static const char *skip_token(const char *at, const char *end)
{
    char first = *at++;

    while (is_letter(first) && at < end && is_letter(*at))
        at++;
    if (first != '"' && first != '\'')
        return at;
    while (at < end && *at != first && *at != '\n')
        at = MAX(at + 1 + (*at == '\\' && at + 1 < end), skip_splice(at, end));
    return at + (at < end && *at == first);
}

static const char *skip_directive(const char *at, const char *end)
{
    while (at < end && *at != '\n') {
        const char *after = MAX(skip_comment(at, end), skip_splice(at, end));

        at = after > at ? after : skip_token(at, end);
    }
    return at;
}

static TokenKind kind_of_directive(Text directive)
{
    Text rest = {directive.data + 1, directive.size - 1};
    Text name = {"", 0};

    text_next_token(&rest, &name);
    if (text_among(name, "if ifdef ifndef"))
        return TOKEN_IF;
    if (text_among(name, "else elif elifdef elifndef"))
        return TOKEN_ELSE;
    return text_is(name, "endif") ? TOKEN_ENDIF : TOKEN_DIRECTIVE;
}

static GHashTable *index_keywords(void)
{
    static const char *const keywords[] = {
        [TOKEN_TYPE] = "void char short int long float double signed unsigned _Bool _Complex",
        [TOKEN_TAG] = "struct union enum",
        [TOKEN_MODIFIER] =
            "const volatile restrict __restrict __restrict__ static extern inline "
            "__inline __inline__ register auto typedef _Atomic _Noreturn asm __asm__ "
            "_Thread_local __thread __extension__ __attribute__ __declspec",
        [TOKEN_STATEMENT] = "if else for while do switch case default return goto sizeof break "
                            "continue",
    };
    GHashTable *kinds = g_hash_table_new(NULL, NULL);

    for (TokenKind kind = TOKEN_TYPE; kind <= TOKEN_STATEMENT; kind++)
        for (Text rest = text_of(keywords[kind]), word; text_next_token(&rest, &word);)
            g_hash_table_insert(kinds, HASH_KEY(hash_data(word.data, word.size)),
                                GINT_TO_POINTER(kind));
    return kinds;
}

static TokenKind kind_of_word(Text word)
{
    static GHashTable *kinds;

    if (g_once_init_enter(&kinds))
        g_once_init_leave(&kinds, index_keywords());
    return GPOINTER_TO_INT(g_hash_table_lookup(kinds, HASH_KEY(hash_data(word.data, word.size))));
}

GArray *tokens_read(Text text)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    const char *end = text.data + text.size;
    gboolean marked = text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0;
    gboolean starts_line = TRUE;

    for (const char *at = text.data + (marked ? 3 : 0), *after; at < end; at = after) {
        after = MAX(MAX(skip_comment(at, end), skip_splice(at, end)), at + g_ascii_isspace(*at));
        starts_line |= *at == '\n';
        if (after > at)
            continue;

        gboolean is_directive = starts_line && *at == '#';

        after = is_directive ? skip_directive(at, end) : skip_token(at, end);

        Token token = {{at, after - at}, TOKEN_LITERAL, starts_line};

        if (is_directive)
            token.kind = kind_of_directive(token.text);
        else if (is_letter(*at) && !g_ascii_isdigit(*at))
            token.kind = kind_of_word(token.text);
        else if (token.text.size == 1 && g_ascii_ispunct(*at))
            token.kind = TOKEN_MARK;
        g_array_append_val(tokens, token);
        starts_line = FALSE;
    }
    return tokens;
}

gboolean is_shouted(Text name)
{
    for (gsize i = 0; i < name.size; i++)
        if (g_ascii_islower(name.data[i]))
            return name.size > 2 && name.data[0] == '_' && name.data[1] == '_';
    return name.size > 1;
}
