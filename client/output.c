#include "client/output.h"

#include <limits.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

enum { LONG_LINE_BYTES = 240 };

static const char *const style_codes[] = {
    [STYLE_STRONG] = "1",          [STYLE_FAINT] = "2",         [STYLE_GOOD] = "1;32",
    [STYLE_BAD] = "1;31",          [STYLE_WARNING] = "1;33",    [STYLE_NOTE] = "1;36",
    [STYLE_ADDED] = "32",          [STYLE_ADDED_PART] = "7;32", [STYLE_REMOVED] = "31",
    [STYLE_REMOVED_PART] = "7;31",
};

static struct {
    FILE *stream;
    bool colour;
    bool in_line, in_paragraph;
} output;

bool output_is_terminal(FILE *stream)
{
    const char *term = getenv("TERM");

    return isatty(fileno(stream)) && !(term && strcmp(term, "dumb") == 0);
}

void output_use(FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");

    if (output.stream)
        fflush(output.stream);
    else /* The daemon's text is UTF-8, whatever the user's locale. */
        setlocale(LC_CTYPE, "C.UTF-8");
    output.stream = stream;
    output.colour = output_is_terminal(stream) && !(no_color && *no_color);
}

static bool is_harmless(wchar_t character)
{
    static const wchar_t reordering[] = L"\x202a\x202b\x202c\x202d\x202e\x2066\x2067\x2068\x2069";

    return character == L'\t' || !(iswcntrl((wint_t)character) || wcschr(reordering, character));
}

static void write_printable(const char *text, FILE *stream)
{
    for (const char *end = strchr(text, '\0'); text < end;) {
        wchar_t character = 0;
        size_t size = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});

        if (size > MB_LEN_MAX || (size == 1 && !is_harmless(character))) {
            size = 1;
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        } else if (is_harmless(character)) {
            fwrite(text, 1, size, stream);
        } else {
            fprintf(stream, "\\u%04x", (unsigned)character);
        }
        text += size;
    }
}

char *output_printable(const char *text)
{
    char *printable = NULL;
    size_t size;
    FILE *stream = must(open_memstream(&printable, &size));

    write_printable(text, stream);
    fclose(stream);
    return must(printable);
}

static PRINTF_LIKE(2, 0) void put_list(Style style, const char *pattern, va_list arguments)
{
    AUTO_FREE char *text = format_list(pattern, arguments);
    const bool styled = output.colour && style != STYLE_PLAIN && *text;

    if (styled)
        fprintf(output.stream, "\033[%sm", style_codes[style]);
    write_printable(text, output.stream);
    if (styled)
        fputs("\033[m", output.stream);
    output.in_line = output.in_paragraph = true;
}

void put(Style style, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    put_list(style, pattern, arguments);
    va_end(arguments);
}

void put_line(Style style, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    put_list(style, pattern, arguments);
    va_end(arguments);
    end_line();
}

void end_line(void)
{
    fputc('\n', output.stream);
    output.in_line = false;
}

void new_paragraph(void)
{
    if (output.in_paragraph)
        end_line();
    output.in_paragraph = false;
}

size_t character_start(const char *text, size_t offset)
{
    enum { TAG_MASK = 0xc0, CONTINUATION = 0x80 };

    while (offset > 0 && (text[offset] & TAG_MASK) == CONTINUATION)
        offset--;
    return offset;
}

static const char *next_line(const char *text)
{
    const char *end = strchrnul(text, '\n');

    return *end ? end + 1 : end;
}

void put_text(const char *text, const char *indent, size_t max_lines)
{
    long long left = 0;

    for (size_t shown = 0; *text && shown < max_lines; text = next_line(text), shown++) {
        size_t length = strcspn(text, "\n");
        const bool cut = max_lines != NO_LIMIT && length > LONG_LINE_BYTES;

        if (cut)
            length = character_start(text, LONG_LINE_BYTES);
        else if (length > 0 && text[length - 1] == '\r')
            length--;
        put_line(STYLE_PLAIN, "%s%.*s%s", output.in_line || length == 0 ? "" : indent, (int)length,
                 text, cut ? "..." : "");
    }
    if (output.in_line)
        end_line();
    for (; *text; text = next_line(text))
        left++;
    if (left > 0)
        put_line(STYLE_FAINT, "%s... and %lld more %s", indent, left, left == 1 ? "line" : "lines");
}

void put_count(long long count, const char *one, const char *many)
{
    enum { THOUSAND = 1000 };
    long long scale = 1;

    while (count / scale >= THOUSAND)
        scale *= THOUSAND;
    put(STYLE_PLAIN, "%lld", count / scale);
    while ((scale /= THOUSAND) > 0)
        put(STYLE_PLAIN, ",%03lld", count / scale % THOUSAND);
    put(STYLE_PLAIN, " %s", count == 1 ? one : many);
}

void output_json(const json_t *value)
{
    enum { DIGITS = 15 }; /* with the default of 17, 0.1 is 0.10000000000000001 */

    json_dumpf(value, output.stream,
               JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS));
    end_line();
}
