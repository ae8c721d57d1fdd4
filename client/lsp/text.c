#include "client/lsp/text.h"

#include "client/lsp/editor.h"
#include "client/output.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#define MARK "\xef\xbb\xbf"
#define REPLACEMENT "\xef\xbf\xbd"

/* Of UTF-8. */
enum {
    TAIL = 0x80,
    TAIL_MASK = 0x3f,
    TAIL_BITS = 6,
    LEAD_OF_TWO = 0xc0,
    LAST_LATIN1_LEAD = 0xc3,
    LEAD_OF_FOUR = 0xf0,
};

static bool is_tail(char byte)
{
    return ((unsigned char)byte & ~TAIL_MASK) == TAIL;
}

char *text_decode(const Text *text, const char *bytes, bool at_start)
{
    if (at_start && text->marked && strncmp(bytes, MARK, strlen(MARK)) == 0)
        bytes += strlen(MARK);

    char *decoded = must(malloc(2 * strlen(bytes) + 1)), *out = decoded;

    for (const unsigned char *in = (const unsigned char *)bytes; *in; in++) {
        const bool widens = text->latin1 && *in >= TAIL;

        if (widens)
            *out++ = (char)(LEAD_OF_TWO | *in >> TAIL_BITS);
        *out++ = (char)(widens ? TAIL | (*in & TAIL_MASK) : *in);
    }
    *out = '\0';
    return decoded;
}

char *text_encode(const Text *text, const Text *saved)
{
    char *encoded = format("%s%s", saved->marked ? MARK : "", text->data);
    char *out = encoded;

    for (const char *in = text->data; *in; in++)
        if (!saved->latin1 || (unsigned char)*in > LAST_LATIN1_LEAD)
            return encoded;
    for (const unsigned char *in = (const unsigned char *)text->data; *in; in++) {
        const unsigned lead = *in;

        *out++ = (char)(lead < TAIL ? lead : lead << TAIL_BITS | (*++in & TAIL_MASK));
    }
    *out = '\0';
    return encoded;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');

    return *end ? end + 1 : end;
}

Text *text_new(const char *bytes)
{
    json_auto_t *valid = json_string(bytes);
    Text *text = must(malloc(sizeof *text));

    *text = (Text){.latin1 = !valid, .marked = valid && strncmp(bytes, MARK, strlen(MARK)) == 0};
    text->data = text_decode(text, bytes, true);
    for (const char *line = text->data; *line; line = next_line(line))
        text->count++;
    text->starts = must(calloc(text->count + 1, sizeof *text->starts));
    for (size_t i = 0; i < text->count; i++)
        text->starts[i + 1] = (size_t)(next_line(text->data + text->starts[i]) - text->data);
    return text;
}

Text *text_read(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    AUTO_FREE char *bytes = NULL;
    size_t capacity = 0;
    const bool has_bytes = file && getdelim(&bytes, &capacity, '\0', file) > 0;

    if (file)
        fclose(file);
    return text_new(has_bytes ? bytes : "");
}

void text_free(Text **text)
{
    if (!*text)
        return;
    free((*text)->data);
    free((*text)->starts);
    free(*text);
    *text = NULL;
}

/* A line past the last is empty. */
static const char *line_of(const Text *text, size_t line, size_t *length)
{
    const char *start = text->data + text->starts[MIN(line, text->count)];

    *length = strcspn(start, "\n");
    *length -= *length > 0 && start[*length - 1] == '\r';
    return start;
}

/* An editor that reads Latin-1 as UTF-8 has U+FFFD for each accented letter. That moves no
 * position, unless they count bytes. */
static bool lines_match(const Text *saved, size_t in_saved, const Text *shown, size_t in_shown)
{
    const bool may_misread = saved->latin1 && editor.encoding != ENCODING_UTF8;
    size_t length_a, length_b, i = 0, j = 0;
    const char *a = line_of(saved, in_saved, &length_a), *b = line_of(shown, in_shown, &length_b);

    while (i < length_a && j < length_b)
        if (may_misread && (unsigned char)a[i] >= LEAD_OF_TWO &&
            strncmp(b + j, REPLACEMENT, strlen(REPLACEMENT)) == 0)
            i += 2, j += strlen(REPLACEMENT);
        else if (a[i++] != b[j++])
            return false;
    return i == length_a && j == length_b;
}

bool text_compare(const Text *saved, const Text *shown, size_t *above, size_t *below)
{
    const size_t most = MIN(saved->count, shown->count);

    for (*above = 0; *above < most && lines_match(saved, *above, shown, *above);)
        ++*above;
    for (*below = 0; *above + *below < most && lines_match(saved, saved->count - *below - 1, shown,
                                                           shown->count - *below - 1);)
        ++*below;
    return *above == saved->count && *above == shown->count;
}

/* The Position of `to`, where `from` is the start of `line`. */
static json_t *position(size_t line, const char *from, const char *to)
{
    json_int_t character = 0;

    for (; from < to; from++) {
        if (*from == '\n') {
            line++;
            character = 0;
        } else if (editor.encoding == ENCODING_UTF8 || !is_tail(*from)) {
            character +=
                editor.encoding == ENCODING_UTF16 && (unsigned char)*from >= LEAD_OF_FOUR ? 2 : 1;
        }
    }
    return json_pack("{sI sI}", "line", (json_int_t)line, "character", character);
}

static json_t *range(size_t line, const char *from, size_t start, size_t end)
{
    return must(json_pack("{so so}", "start", position(line, from, from + start), "end",
                          position(line, from, from + end)));
}

json_t *text_rest_of_line(const Text *text, size_t line, size_t column, size_t shown_at)
{
    size_t length, offset = 0;
    const char *start = line_of(text, line, &length);

    for (size_t saved = 1 + (line == 0 && text->marked ? strlen(MARK) : 0);
         saved < column && offset < length; saved++)
        offset += text->latin1 && is_tail(start[offset + 1]) ? 2 : 1;
    if (column == 0 || offset >= length)
        offset = strspn(start, " \t");
    return range(shown_at, start, character_start(start, offset), length);
}

/* A Position cannot stand inside a character or a CRLF. */
static bool splits(const char *text, size_t offset)
{
    return offset > 0 && (is_tail(text[offset]) || text[offset - 1] == '\r');
}

json_t *text_edit(const Text *text, size_t line, const char *old, const char *new, bool bare_ends)
{
    size_t start = 0, old_end = strlen(old), new_end = strlen(new);

    if (line > text->count || strncmp(text->data + text->starts[line], old, old_end) != 0)
        return NULL;
    while (old[start] && old[start] == new[start])
        start++;
    while (splits(old, start) || splits(new, start))
        start--;
    while (old_end > start && new_end > start && old[old_end - 1] == new[new_end - 1])
        old_end--, new_end--;
    while (old[old_end] && (splits(old, old_end) || splits(new, new_end)))
        old_end++, new_end++;

    AUTO_FREE char *inserted = must(malloc(new_end - start + 1));
    size_t length = 0;

    for (size_t i = start; i < new_end; i++)
        if (!bare_ends || new[i] != '\r')
            inserted[length++] = new[i];
    return json_pack("{so ss%}", "range", range(line, old, start, old_end), "newText", inserted,
                     length);
}
