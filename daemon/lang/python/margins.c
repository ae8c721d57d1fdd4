#include "lang/python/margins.h"

#include <string.h>

#include "syntax/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    Text spaces; /* as the user wrote them */
    guint extra; /* for a block that stood on the line of its colon */
} Margin;

typedef struct {
    const char *at, *end;
    GString *out;
    GArray *entered; /* of Margin */
    Margin margin;   /* of this line */
    guint shift;
    int brackets;
    gboolean unstarted;  /* no code is on this line yet, and so no margin */
    gboolean owes_break; /* and the line before it is yet to be ended */
    char last;           /* byte of code */
} Page;

static gsize span(const Page *page, const char *bytes, gboolean of_those)
{
    gsize size = 0;

    while (page->at + size < page->end &&
           (page->at[size] != '\0' && strchr(bytes, page->at[size]) != NULL) == of_those)
        size++;
    return size;
}

static void copy(Page *page, gsize size)
{
    size = MIN(size, (gsize)(page->end - page->at));
    g_string_append_len(page->out, page->at, (gssize)size);
    page->at += size;
}

/* A backslash takes the next byte along, or the next line break. */
static void copy_character(Page *page)
{
    copy(page, *page->at != '\\' ? 1 : g_str_has_prefix(page->at, "\\\r\n") ? 3 : 2);
}

static void copy_string(Page *page)
{
    const char *quotes = page->at;
    gsize size = quotes[1] == quotes[0] && quotes[2] == quotes[0] ? 3 : 1;

    copy(page, size);
    while (page->at < page->end && strncmp(page->at, quotes, size) != 0)
        copy_character(page);
    copy(page, size);
}

static void read_margin(Page *page)
{
    page->margin = (Margin){{page->at, span(page, " \t\f", TRUE)}, 0};
    page->at += page->margin.spaces.size;
    page->unstarted = TRUE;
    page->owes_break = FALSE;
}

static void break_line(Page *page)
{
    const GArray *entered = page->entered;

    page->margin =
        entered->len > 0 ? g_array_index(entered, Margin, entered->len - 1) : (Margin){{"", 0}, 0};
    page->owes_break |= !page->unstarted;
    page->unstarted = TRUE;
}

/* Spaces after the user's own keep their order, whatever the width of a tab. */
static void start_line(Page *page)
{
    if (page->owes_break)
        g_string_append(page->out, ADDED_BREAK);
    g_string_append_printf(page->out, "%.*s%*s", TEXT_ARGS(page->margin.spaces),
                           (int)(page->margin.extra + page->shift), "");
    page->unstarted = page->owes_break = FALSE;
}

static void enter(Page *page)
{
    gboolean follows_colon = !page->unstarted && page->last == ':';

    page->margin.extra += follows_colon;
    g_array_append_val(page->entered, page->margin);
    if (follows_colon)
        break_line(page);
}

static gboolean follow_mark(Page *page, char mark)
{
    if (mark == *MARK_ENTER)
        enter(page);
    else if (mark == *MARK_LEAVE && page->entered->len > 0)
        g_array_set_size(page->entered, page->entered->len - 1);
    else if (mark == *MARK_LINE)
        break_line(page);
    else if (mark == *MARK_IN)
        page->shift++;
    else if (mark == *MARK_OUT && page->shift > 0)
        page->shift--;
    else
        return FALSE;
    return TRUE;
}

static void copy_code(Page *page)
{
    char byte = *page->at;

    if (page->unstarted)
        start_line(page);
    page->brackets +=
        (byte == '(' || byte == '[' || byte == '{') - (byte == ')' || byte == ']' || byte == '}');
    if (!g_ascii_isspace(byte) && byte != '\\')
        page->last = byte;
    if (byte == '"' || byte == '\'')
        copy_string(page);
    else
        copy_character(page);
}

void margins_lay_out(GString *text)
{
    g_autoptr(GString) marked = g_string_new_len(text->str, (gssize)text->len);
    g_autoptr(GArray) entered = g_array_new(FALSE, FALSE, sizeof(Margin));
    Page page = {marked->str, marked->str + marked->len, g_string_truncate(text, 0),
                 .entered = entered};

    copy(&page, g_str_has_prefix(page.at, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    read_margin(&page);
    while (page.at < page.end) {
        char byte = *page.at;

        if (byte == '#') {
            copy(&page, span(&page, "\r\n", FALSE));
        } else if ((byte == '\n' || byte == '\r') && page.brackets <= 0) {
            copy(&page, 1);
            read_margin(&page);
        } else if (follow_mark(&page, byte) ||
                   (page.unstarted && (byte == ';' || g_ascii_isspace(byte)))) {
            page.at++;
        } else {
            copy_code(&page);
        }
    }
}

gboolean margins_are_marked(Text text)
{
    for (gsize at = 0; at < text.size; at++)
        if (text.data[at] >= *MARK_ENTER && text.data[at] <= *MARK_OUT)
            return TRUE;
    return FALSE;
}
