/* Half-typed code, in the language that its first line names by a file name, is parsed, given
 * probes and drawn as graphs. */
#include "tests/fuzz/fuzz.h"

#include "lang/languages.h"
#include "syntax/flow.h"
#include "syntax/instrument.h"

static void fuzz(const GString *input)
{
    gsize name_size = strcspn(input->str, "\n");
    g_autofree char *path = g_strndup(input->str, name_size);
    const Language *language = languages_for_path(path);

    if (language == NULL || language_dialect(language, path) == NULL)
        return;

    g_autoptr(GBytes) bytes = g_bytes_new(input->str + name_size, input->len - name_size + 1);
    g_autoptr(GBytes) text = g_bytes_new_from_bytes(bytes, 0, input->len - name_size);
    g_autoptr(Source) source = source_new(language, path, text, NULL);
    g_autofree guint32 *bases = g_new0(guint32, source->regions->len);

    if (node_has(source->root, NODE_OPAQUE))
        return;

    g_autoptr(GBytes) probed = instrument(source, bases, NULL);

    g_assert_cmpuint(g_bytes_get_size(probed), >=, g_bytes_get_size(text) / 2);
    for (guint i = 0; i < source->regions->len; i++)
        flow_free(flow_new(source, &g_array_index(source->regions, Region, i)));
}
