/* The language server's framing, and the texts that its messages carry. */
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "client/lsp/editor.h"
#include "client/lsp/text.h"

static void use_text(const char *bytes)
{
    AUTO_TEXT Text *text = text_new(bytes);
    AUTO_TEXT Text *half = text_new(bytes + strlen(bytes) / 2);
    g_autofree char *saved = text_encode(text, half);
    size_t above, below;

    g_assert_true(text_compare(text, text, &above, &below));
    text_compare(text, half, &above, &below);
    g_assert_cmpuint(above + below, <=, MIN(text->count, half->count));
    json_decref(text_edit(text, 0, bytes, saved, text->marked));
    for (size_t line = 0; line <= MIN(text->count, 8); line++)
        json_decref(text_rest_of_line(text, line, strlen(bytes) % 7, line));
}

static void take(json_t *message)
{
    editor_meet(json_object_get(message, "params"));
}

static void fuzz(const GString *input)
{
    int file = memfd_create("input", 0);
    json_auto_t *error = NULL;

    g_assert_no_errno(pwrite(file, input->str, input->len, 0));
    dup2(file, STDIN_FILENO);
    close(file);
    editor.encoding = ENCODING_UTF16;
    while (editor_read(take, &error))
        continue;
    use_text(input->str);
}
