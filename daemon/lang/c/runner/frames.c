#include "lang/c/runner/frames.h"

#include <string.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/session.h"
#include "model/each.h"

/* A program names its sources as its compiler was given them, from some folder of the build. So the
 * page is the one whose path ends most like the text before `end`. */
static const Page *page_ending_at(const GPtrArray *pages, const char *text, const char *end)
{
    const Page *best = NULL;
    gsize longest = 0;

    EACH (const Page, page, pages) {
        gsize size = strlen(page->path);
        gsize name = strlen(strrchr(page->path, '/') + 1);
        gsize alike = 0;

        while (alike < size && end - alike > text &&
               *(end - alike - 1) == page->path[size - alike - 1])
            alike++;

        gboolean whole =
            alike > name ||
            (alike == name && (end - alike == text || !g_ascii_isalnum(*(end - alike - 1))));

        if (whole && alike > longest && session_relative(page->path) != NULL) {
            longest = alike;
            best = page;
        }
    }
    return best;
}

static void add_places(json_t *frames, const GPtrArray *pages, const char *text)
{
    for (const char *at = text; json_array_size(frames) < MOST_FRAMES && (at = strchr(at, ':'));
         at++) {
        const Page *page = g_ascii_isdigit(at[1]) ? page_ending_at(pages, text, at) : NULL;

        if (page != NULL)
            json_array_append_new(frames,
                                  json_pack("{so sI si}", "file",
                                            channel_string(session_relative(page->path)), "line",
                                            g_ascii_strtoll(at + 1, NULL, 10), "column", 0));
    }
}

/* Each run of frames in one of the project's programs takes one call. */
static void symbolize(GString *places)
{
    const Frame *end = console->frames + MIN(console->frame_count, MOST_FRAMES);

    for (const Frame *frame = console->frames; frame < end;) {
        g_autofree char *module = g_strndup(frame->module, sizeof frame->module);
        g_autoptr(Command) command =
            command_new((const char *const[]){"addr2line", "--inlines", "-e", module, NULL},
                        session.root, NULL);

        do {
            g_autofree char *address = g_strdup_printf("%jx", (uintmax_t)frame->offset);

            COMMAND_ADD(command, address);
        } while (++frame < end && strncmp(frame->module, module, sizeof frame->module) == 0);
        if (session_relative(module) != NULL)
            command_run(command, 0, places);
    }
}

json_t *frames_of(const Subject *subject, const char *text)
{
    g_autoptr(GPtrArray) pages = pages_of_entry(subject->entry);
    g_autoptr(GString) places = g_string_new(NULL);
    json_t *frames = json_array();

    symbolize(places);
    add_places(frames, pages, places->str);
    add_places(frames, pages, text);
    return frames;
}
