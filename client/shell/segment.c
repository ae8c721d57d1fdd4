#include "client/shell/segment.h"

#include "client/member.h"
#include "client/memory.h"

#include <stdio.h>

/* As terminals number them. */
typedef enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN } Colour;

struct Markup {
    const char *name;
    const char *before_colour, *after_colour, *end; /* NULL for no colours */
};

/* Readline counts no columns between \1 and \2. */
static const Markup markups[] = {
    {"plain", NULL, NULL, NULL},
    {"ansi", "\033[3", "m", "\033[39m"},
    {"bash", "\1\033[3", "m\2", "\1\033[39m\2"},
    {"zsh", "%F{", "}", "%f"},
};

typedef struct {
    const char *green, *red, *working, *fixes, *changes;
} Marks;

static const Marks unicode = {"✓", "✗", "…", "→", "Δ"};
static const Marks ascii = {"ok", "x", "...", "->", "~"};

const Markup *segment_markup(const char *name)
{
    for (size_t i = 0; i < COUNT(markups); i++)
        if (strcmp(markups[i].name, name) == 0)
            return &markups[i];
    return NULL;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

/* By the locale's name, since loading it would take longer than all the rest. */
static const Marks *choose_marks(void)
{
    static const char *const names[] = {"LC_ALL", "LC_CTYPE", "LANG"};

    for (size_t i = 0; i < COUNT(names); i++) {
        const char *locale = variable(names[i]);

        if (locale)
            return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8") ? &unicode : &ascii;
    }
    return &ascii;
}

static Colour choose_colour(const json_t *workspace)
{
    if (member_flag(workspace, "paused"))
        return BLUE;
    if (member_int(workspace, "fixes") > 0)
        return CYAN;
    if (member_is(workspace, "state", "green"))
        return member_int(workspace, "changed") > 0 ? MAGENTA : GREEN;
    return member_is(workspace, "state", "unknown") ? YELLOW : RED;
}

static void print_state(const json_t *workspace, const Marks *marks)
{
    const long long fixes = member_int(workspace, "fixes");
    const long long changes = member_int(workspace, "changed");
    const bool busy = member_flag(workspace, "busy");

    if (member_is(workspace, "state", "green"))
        printf(" %s", marks->green);
    else if (member_is(workspace, "state", "red"))
        printf(" %s %lld", marks->red, member_int(workspace, "failed"));
    else if (member_is(workspace, "state", "broken"))
        printf(" broken");
    else if (!busy)
        printf(" ?");
    if (changes > 0)
        printf(" %s %lld", marks->changes, changes);
    if (fixes > 0)
        printf(" %s %lld %s", marks->fixes, fixes, fixes == 1 ? "fix" : "fixes");
    else if (busy)
        printf(" %s", marks->working);
}

void segment_print(const json_t *workspace, const Markup *markup)
{
    const bool coloured = markup->end && !variable("NO_COLOR");

    if (coloured)
        printf("%s%d%s", markup->before_colour, choose_colour(workspace), markup->after_colour);
    printf("darn");
    if (member_flag(workspace, "paused"))
        printf(" paused");
    else
        print_state(workspace, choose_marks());
    puts(coloured ? markup->end : "");
}
