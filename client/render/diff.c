#include "client/render/diff.h"

#include "client/output.h"

#include <ctype.h>
#include <string.h>

/* How much of a very long line is kept on each side of its change. */
enum { MARGIN_BYTES = 160 };

typedef struct {
    const char *text; /* after the mark, without the line's end */
    size_t length;
    size_t start, end; /* of the part to highlight */
    char mark;
    bool is_header;
} Line;

static Line *split(const char *diff, size_t *count)
{
    Line *lines = NULL;

    for (*count = 0; *diff; (*count)++) {
        const size_t length = strcspn(diff, "\n");
        const bool has_return = length > 1 && diff[length - 1] == '\r';

        lines = must(reallocarray(lines, *count + 1, sizeof *lines));
        lines[*count] = (Line){
            .mark = diff[0],
            .text = diff + 1,
            .length = length > 0 ? length - 1 - has_return : 0,
        };
        diff += length + (diff[length] == '\n');
    }
    return lines;
}

/* Bytes past ASCII count, so that no character is ever cut in two. */
static bool is_word_byte(char byte)
{
    return !isascii(byte) || isalnum(byte) || byte == '_';
}

static bool is_inside_word(const Line *line, size_t offset)
{
    return offset > 0 && offset < line->length && is_word_byte(line->text[offset - 1]) &&
           is_word_byte(line->text[offset]);
}

/* Marks what lies between the whole words with which both lines begin and end. */
static void compare(Line *old, Line *new)
{
    const size_t shorter = old->length < new->length ? old->length : new->length;
    size_t head = 0, tail = 0;

    while (head < shorter && old->text[head] == new->text[head])
        head++;
    while (is_inside_word(old, head) || is_inside_word(new, head))
        head--;
    while (head + tail < shorter &&
           old->text[old->length - tail - 1] == new->text[new->length - tail - 1])
        tail++;
    while (is_inside_word(old, old->length - tail) || is_inside_word(new, new->length - tail))
        tail--;
    old->start = new->start = head;
    old->end = old->length - tail;
    new->end = new->length - tail;
}

static size_t skip(const Line *lines, size_t count, size_t at, char mark)
{
    while (at < count && lines[at].mark == mark)
        at++;
    return at;
}

/* Pairs removed lines with added ones, where as many of each stand together. */
static void annotate(Line *lines, size_t count)
{
    for (size_t i = 0; i + 2 < count; i++)
        if (lines[i + 2].mark == '@' && strncmp(lines[i].text - 1, "--- ", strlen("--- ")) == 0 &&
            strncmp(lines[i + 1].text - 1, "+++ ", strlen("+++ ")) == 0)
            lines[i].is_header = lines[i + 1].is_header = true;

    for (size_t first = 0, next; first<count; first = next> first ? next : first + 1) {
        const size_t removed = skip(lines, count, first, '-') - first;
        const size_t first_added = skip(lines, count, first + removed, '\\');

        next = skip(lines, count, first_added, '+');
        for (size_t i = 0; next - first_added == removed && i < removed; i++)
            compare(&lines[first + i], &lines[first_added + i]);
    }
}

static void put_marked(const Line *line, Style style, Style part_style)
{
    const char *text = line->text;
    const size_t from =
        line->start > MARGIN_BYTES ? character_start(text, line->start - MARGIN_BYTES) : 0;
    const bool is_cut =
        line->length - line->end > MARGIN_BYTES && (line->end > 0 || line->mark == ' ');
    const size_t to = is_cut ? character_start(text, line->end + MARGIN_BYTES) : line->length;

    put(style, "%c%s%.*s", line->mark, from > 0 ? "..." : "", (int)(line->start - from),
        text + from);
    put(part_style, "%.*s", (int)(line->end - line->start), text + line->start);
    put_line(style, "%.*s%s", (int)(to - line->end), text + line->end, is_cut ? "..." : "");
}

void render_diff(const char *diff)
{
    size_t count;
    AUTO_FREE Line *lines = split(diff, &count);

    annotate(lines, count);
    for (size_t i = 0; i < count; i++) {
        const Line *line = &lines[i];

        if (line->is_header || line->mark == '@' || line->mark == '\\')
            put_line(STYLE_FAINT, "%c%.*s", line->mark, (int)line->length, line->text);
        else if (line->mark == '-')
            put_marked(line, STYLE_REMOVED, STYLE_REMOVED_PART);
        else if (line->mark == '+')
            put_marked(line, STYLE_ADDED, STYLE_ADDED_PART);
        else
            put_marked(line, STYLE_PLAIN, STYLE_PLAIN);
    }
}
