#include "syntax/text.h"

#include <string.h>

enum { LONGEST_NAME = 64 };

Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

char *text_copy(Text text)
{
    return g_strndup(text.data, text.size);
}

gboolean text_equal(Text a, Text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

gboolean text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

Text text_trim(Text text)
{
    while (text.size > 0 && g_ascii_isspace(text.data[0]))
        text = (Text){text.data + 1, text.size - 1};
    while (text.size > 0 && g_ascii_isspace(text.data[text.size - 1]))
        text.size--;
    return text;
}

gboolean text_among(Text text, const char *words)
{
    while (*words != '\0') {
        Text word = {words, strcspn(words, " ")};

        if (text_equal(text, word))
            return TRUE;
        words += word.size + (words[word.size] == ' ');
    }
    return FALSE;
}

static gboolean is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static gboolean is_operator_byte(char byte)
{
    return byte != '\0' && strchr("<>=!&|+-*?", byte) != NULL;
}

/* 1 for a quote that nothing on its line closes. */
static gsize quoted_size(Text text)
{
    for (gsize at = 1; at < text.size && text.data[at] != '\n'; at++) {
        if (text.data[at] == text.data[0])
            return at + 1;
        at += text.data[at] == '\\';
    }
    return 1;
}

gboolean text_next_token(Text *rest, Text *token)
{
    while (rest->size > 0 && g_ascii_isspace(rest->data[0]))
        *rest = (Text){rest->data + 1, rest->size - 1};
    if (rest->size == 0)
        return FALSE;

    *token = (Text){rest->data, 1};
    if (rest->data[0] == '"' || rest->data[0] == '\'')
        token->size = quoted_size(*rest);
    else if (is_word_byte(rest->data[0]))
        while (token->size < rest->size && is_word_byte(rest->data[token->size]))
            token->size++;
    else if (is_operator_byte(rest->data[0]))
        while (token->size < rest->size && is_operator_byte(rest->data[token->size]) &&
               rest->data[token->size] != '!')
            token->size++;
    *rest = (Text){rest->data + token->size, rest->size - token->size};
    return TRUE;
}

gboolean text_has_word(Text text, Text word)
{
    const char *end = text.data + text.size;

    for (const char *at = text.data;
         word.size > 0 && (at = memmem(at, end - at, word.data, word.size)) != NULL; at++)
        if ((at == text.data || !is_word_byte(at[-1])) &&
            (at + word.size == end || !is_word_byte(at[word.size])))
            return TRUE;
    return FALSE;
}

gboolean text_is_word(Text token)
{
    return token.size > 0 && is_word_byte(token.data[0]) && !g_ascii_isdigit(token.data[0]);
}

Hash text_hash_tokens(Text text)
{
    Hash hash = 0;

    for (Text token; text_next_token(&text, &token);)
        hash = hash_add_data(hash, token.data, token.size);
    return hash;
}

void text_decapitalize(char *name)
{
    for (char *at = name; g_ascii_isupper(*at) && (at == name || !g_ascii_islower(at[1])); at++)
        *at = g_ascii_tolower(*at);
}

/* One less the edit distance over the longer length. A change of case is a tenth of an edit. */
double text_likeness(Text a, Text b)
{
    guint row[LONGEST_NAME + 1];

    if (a.size == 0 || b.size == 0 || a.size > LONGEST_NAME || b.size > LONGEST_NAME)
        return 0;
    for (guint j = 0; j <= b.size; j++)
        row[j] = 10 * j;
    for (guint i = 0; i < a.size; i++) {
        guint diagonal = row[0];

        row[0] += 10;
        for (guint j = 0; j < b.size; j++) {
            gboolean same_letter = g_ascii_tolower(a.data[i]) == g_ascii_tolower(b.data[j]);
            guint replaced = diagonal + (a.data[i] == b.data[j] ? 0 : same_letter ? 1 : 10);
            guint gapped = MIN(row[j], row[j + 1]) + 10;

            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, gapped);
        }
    }
    return 1 - row[b.size] / (10.0 * (double)MAX(a.size, b.size));
}

void text_fill(GString *out, const char *template, const char *const *parts)
{
    for (const char *at = template; *at != '\0'; at++) {
        if (at[0] == '%' && at[1] >= '1' && at[1] <= '9')
            g_string_append(out, parts[*++at - '1']);
        else
            g_string_append_c(out, *at);
    }
}

gboolean text_ends_line(Text text, gsize at)
{
    return text.data[at] == '\n' ||
           (text.data[at] == '\r' && (at + 1 == text.size || text.data[at + 1] != '\n'));
}
