#include "client/lsp/prose.h"

#include "client/lsp/editor.h"
#include "client/output.h"

#include <string.h>

void prose_begin(Prose *prose)
{
    prose->stream = must(open_memstream(&prose->text, &prose->size));
}

/* Whether a backquote starts a span of code that every reader of Markdown ends at the same place.
 */
static size_t code_span(const char *text)
{
    const char *end = *text == '`' ? strchr(text + 1, '`') : NULL;

    return end && end > text + 1 && end[1] != '`' ? (size_t)(end - text) + 1 : 0;
}

static PRINTF_LIKE(2, 0) void put_inline(Prose *prose, const char *pattern, va_list arguments)
{
    AUTO_FREE char *raw = format_list(pattern, arguments);
    AUTO_FREE char *text = output_printable(raw);

    if (!editor.shows_markdown) {
        fputs(text, prose->stream);
        return;
    }
    for (const char *at = text; *at;) {
        const size_t span = at == text || at[-1] != '`' ? code_span(at) : 0;

        if (!span && strchr("\\`*_[]<>&#~|!@", *at))
            fputc('\\', prose->stream);
        at += fwrite(at, 1, span ? span : 1, prose->stream);
    }
}

void prose_heading(Prose *prose, const char *pattern, ...)
{
    va_list arguments;

    fputs(ftell(prose->stream) > 0 ? "\n" : "", prose->stream);
    fputs(editor.shows_markdown ? "#### " : "", prose->stream);
    va_start(arguments, pattern);
    put_inline(prose, pattern, arguments);
    va_end(arguments);
    fputs("\n\n", prose->stream);
}

void prose_item(Prose *prose, const char *pattern, ...)
{
    va_list arguments;

    fputs("- ", prose->stream);
    va_start(arguments, pattern);
    put_inline(prose, pattern, arguments);
    va_end(arguments);
    fputc('\n', prose->stream);
}

void prose_code(Prose *prose, const char *language, const char *code)
{
    const char *end = *code && strchr(code, '\0')[-1] == '\n' ? "" : "\n";
    size_t length = strlen("```");

    for (const char *run = code; (run = strchr(run, '`')); run += strspn(run, "`"))
        if (strspn(run, "`") >= length)
            length = strspn(run, "`") + 1;

    AUTO_FREE char *fence = memset(must(calloc(length + 1, 1)), '`', length);

    if (editor.shows_markdown)
        fprintf(prose->stream, "%s%s\n%s%s%s\n", fence, language, code, end, fence);
    else
        fprintf(prose->stream, "%s%s\n", code, end);
}

json_t *prose_end(Prose *prose)
{
    fclose(prose->stream);

    AUTO_FREE char *text = must(prose->text);

    return *text ? json_pack("{ss ss}", "kind", editor.shows_markdown ? "markdown" : "plaintext",
                             "value", text)
                 : NULL;
}
