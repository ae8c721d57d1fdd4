#include "client/render/place.h"

#include "client/member.h"

#include <unistd.h>

char *place_relative(const char *from, const char *to)
{
    AUTO_FREE char *folder = format("%s/", from);
    size_t shared = 0;

    for (size_t i = 0; folder[i] && folder[i] == to[i]; i++)
        if (folder[i] == '/')
            shared = i + 1;
    if (shared <= 1)
        return format("%s", to);

    char *path = format("%s", to + shared);

    for (const char *slash = folder + shared; (slash = strchr(slash, '/')); slash++) {
        AUTO_FREE char *below = path;

        path = format("../%s", below);
    }
    return path;
}

void put_path(Style style, const char *root, const char *file)
{
    AUTO_FREE char *here = getcwd(NULL, 0);
    AUTO_FREE char *absolute = file[0] == '/' ? format("%s", file) : format("%s/%s", root, file);
    AUTO_FREE char *path = place_relative(here ? here : "", absolute);

    put(style, "%s", path);
}

void put_place(const char *root, const json_t *item)
{
    const char *file = member_text(item, "file");
    const long long line = member_int(item, "line"), column = member_int(item, "column");

    if (!*file)
        return;
    put_path(STYLE_STRONG, root, file);
    if (line > 0)
        put(STYLE_STRONG, ":%lld", line);
    if (line > 0 && column > 0)
        put(STYLE_STRONG, ":%lld", column);
    put(STYLE_STRONG, ": ");
}

static void put_shell_word(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+./:";

    if (*word && word[strspn(word, plain)] == '\0') {
        put(STYLE_STRONG, " %s", word);
        return;
    }
    put(STYLE_STRONG, " '");
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        put(STYLE_STRONG, "%.*s'\\''", (int)(quote - word), word);
    put(STYLE_STRONG, "%s'", word);
}

static void put_command(const Invocation *invocation, const char *verb, const char *operand)
{
    put(STYLE_STRONG, "darn %s", verb);
    if (operand)
        put_shell_word(operand);
    if (invocation->options[OPTION_DIR]) {
        put(STYLE_STRONG, " -C");
        put_shell_word(invocation->options[OPTION_DIR]);
    }
}

void put_next(const Invocation *invocation, const char *verb, const char *operand,
              const char *purpose)
{
    put(STYLE_PLAIN, "To %s: ", purpose);
    put_command(invocation, verb, operand);
    end_line();
}

void put_next_target(const Invocation *invocation, const char *verb, const char *root,
                     const char *target, const char *purpose)
{
    const char *given = invocation->options[OPTION_DIR];
    AUTO_FREE char *folder = realpath(given ? given : ".", NULL);
    AUTO_FREE char *absolute = format("%s/%s", root, target);
    AUTO_FREE char *operand = place_relative(folder ? folder : "", absolute);

    put_next(invocation, verb, operand, purpose);
}
