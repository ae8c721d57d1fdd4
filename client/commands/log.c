#include "client/command.h"
#include "client/member.h"
#include "client/output.h"
#include "proto/places.h"

#include <errno.h>

static bool read_lines(const char *path, json_t *lines, json_t **error)
{
    FILE *file = fopen(path, "re");
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;

    if (!file)
        return errno == ENOENT ||
               error_set(error, RPC_FAILED, "cannot read %s: %s", path, strerror(errno));
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\n")] = '\0';

        AUTO_FREE char *printable = output_printable(line);

        json_array_append_new(lines, json_string(printable));
    }
    fclose(file);
    return true;
}

/* The file is read here, since the log matters most when the daemon will not start. */
static json_t *perform(json_t **error)
{
    AUTO_FREE char *old_path = must(places_path(PLACE_OLD_LOG));
    AUTO_FREE char *path = must(places_path(PLACE_LOG));
    AUTO_FREE char *printable = output_printable(path);
    json_auto_t *lines = must(json_array());

    if (!read_lines(old_path, lines, error) || !read_lines(path, lines, error))
        return NULL;
    return must(json_pack("{s:s, s:O}", "path", printable, "lines", lines));
}

static void render(const Invocation *invocation, const json_t *log)
{
    (void)invocation;
    for (size_t i = 0; i < member_count(log, "lines"); i++)
        put_line(STYLE_PLAIN, "%s", json_string_value(member_at(log, "lines", i)));
    if (member_count(log, "lines") == 0)
        put_line(STYLE_PLAIN, "Nothing is in %s yet.", member_text(log, "path"));
}

const Command log_command = {
    .name = "log",
    .summary = "Print the daemon's log",
    .details = "For more detail, run `darn stop`, then your next command with DARN_DEBUG=1.",
    .is_global = true,
    .perform = perform,
    .render = render,
};
