#include "lang/c/runner/channel.h"

#include <fcntl.h>
#include <stdio.h>

#include "exec/sandbox.h"

static FILE *open_channel(const char *mode)
{
    fcntl(SANDBOX_CHANNEL_FD, F_SETFD, FD_CLOEXEC);
    return fdopen(SANDBOX_CHANNEL_FD, mode);
}

static FILE *in, *out;

json_t *channel_receive(void)
{
    g_autofree char *line = NULL;
    size_t size = 0;

    if (in == NULL) {
        in = open_channel("r");
        out = open_channel("w");
    }
    return in != NULL && getline(&line, &size, in) > 0 ? json_loads(line, 0, NULL) : NULL;
}

void channel_queue(json_t *event)
{
    flockfile(out);
    json_dumpf(event, out, JSON_COMPACT);
    fputc('\n', out);
    funlockfile(out);
    json_decref(event);
}

void channel_send(json_t *event)
{
    channel_queue(event);
    fflush(out);
}

void channel_pulse(void)
{
    channel_send(json_pack("{ss}", "event", "building"));
}

json_t *channel_string(const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);

    return json_string_nocheck(text);
}

json_t *channel_hits(Hits *hits)
{
    gsize size = 0;
    gconstpointer words = hits != NULL ? g_bytes_get_data(hits, &size) : NULL;
    g_autofree char *text = g_base64_encode(words, size);

    return json_string(text);
}

const char *member_text(const json_t *message, const char *member)
{
    const char *text = json_string_value(json_object_get(message, member));

    return text != NULL ? text : "";
}

gint64 member_number(const json_t *message, const char *member)
{
    return (gint64)json_number_value(json_object_get(message, member));
}

gboolean member_flag(const json_t *message, const char *member)
{
    return json_is_true(json_object_get(message, member));
}
