/* A witness in words. */
#include <string.h>

#include "explore/duel.h"
#include "explore/transcript.h"

enum { LONGEST = 400 };

typedef struct {
    const Witness *witness;
    const Take *take;
    const json_t *own, *other; /* accounts */
    Transcript *transcript;
    GString *out;
} Teller;

char *witness_call(const Witness *witness, const Language *language)
{
    g_autoptr(Transcript) transcript =
        transcript_new(language, witness->script, witness->takes[SIDE_AFTER]);

    return transcript_summary(transcript);
}

static void say(const Teller *teller, const char *words)
{
    g_string_append_printf(teller->out, "%s%s", teller->out->len > 0 ? "; " : "", words);
}

static void show(const Teller *teller, const json_t *value)
{
    g_autofree char *text = transcript_show(teller->transcript, value);
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST));

    g_string_append_printf(teller->out, "%s%s", start, strlen(start) < strlen(text) ? "…" : "");
}

static gboolean is_lengthy(const Teller *teller, const json_t *value)
{
    enum { SHORT = 80 };
    g_autofree char *text = transcript_show(teller->transcript, value);

    return strlen(text) > SHORT;
}

/* Goes down two values for as long as they are long, to the first part where they differ. */
static const json_t *narrow(const Teller *teller, const json_t *own, const json_t *other,
                            GString *path)
{
    json_t *members = json_object_get(own, "of");
    const char *key;
    json_t *member;

    if (!g_str_equal(value_kind(own), value_kind(other)) ||
        (!is_lengthy(teller, own) && !is_lengthy(teller, other)))
        return own;
    for (gsize i = 0; i < MIN(json_array_size(own), json_array_size(other)); i++) {
        if (contrast_values(json_array_get(own, i), json_array_get(other, i))) {
            g_string_append_printf(path, "[%zu]", i);
            return narrow(teller, json_array_get(own, i), json_array_get(other, i), path);
        }
    }
    json_object_foreach (value_is(own, "record instance") ? members : NULL, key, member) {
        const json_t *counterpart = json_object_get(json_object_get(other, "of"), key);

        if (counterpart != NULL && contrast_values(member, counterpart)) {
            g_string_append_printf(path, ".%s", key);
            return narrow(teller, member, counterpart, path);
        }
    }
    return own;
}

static const char *line_name(const Teller *teller, guint step)
{
    const Line *line = teller->transcript->lines->pdata[step];

    return line->variable != NULL ? line->variable : line->expression;
}

static void tell_result(const Teller *teller, guint step, const json_t *own, const json_t *other)
{
    g_autoptr(GString) path = g_string_new(NULL);
    const json_t *part =
        narrow(teller, json_object_get(own, "value"), json_object_get(other, "value"), path);
    gboolean is_last = step + 1 == teller->transcript->lines->len;

    say(teller, is_last ? "" : line_name(teller, step));
    g_string_append_printf(teller->out, "%s%s", is_last ? "" : " ",
                           json_is_true(json_object_get(own, "waited")) ? "resolves to "
                                                                        : "returns ");
    if (path->len > 0)
        g_string_append_printf(teller->out, "a value whose %s is ", path->str);
    show(teller, part);
}

static void tell_return(const Teller *teller)
{
    const json_t *own = json_object_get(teller->own, "steps");
    const json_t *other = json_object_get(teller->other, "steps");

    for (guint i = MIN(json_array_size(own), teller->transcript->lines->len); i-- > 0;) {
        if (json_array_get(other, i) != NULL &&
            contrast_values(json_array_get(own, i), json_array_get(other, i))) {
            tell_result(teller, i, json_array_get(own, i), json_array_get(other, i));
            return;
        }
    }
}

static void tell_ending(const Teller *teller)
{
    const json_t *thrown = json_object_get(teller->own, "thrown");
    const json_t *steps = json_object_get(teller->own, "steps");
    guint last = teller->transcript->lines->len - 1;

    if (teller->take->ending == ENDING_LOOPED) {
        say(teller, "does not finish");
    } else if (thrown != NULL) {
        say(teller, "throws ");
        g_string_append(teller->out, runner_text(thrown, "type"));
        if (*runner_text(thrown, "message") != '\0')
            g_string_append_printf(teller->out, ": %s", runner_text(thrown, "message"));
    } else if (json_array_get(steps, last) != NULL) {
        tell_result(teller, last, json_array_get(steps, last), NULL);
    }
}

/* A label is a step's index, for its result, or that, a dot and the index of an argument. */
static char *name_object(const Teller *teller, const char *label)
{
    char *end;
    guint step = MIN(g_ascii_strtoull(label, &end, 10), teller->transcript->lines->len - 1);
    const char *name = step_name(json_array_get(teller->witness->script, step));

    if (*end == '\0')
        return g_strdup(line_name(teller, step));
    return g_strdup_printf("argument %d%s%s", (int)g_ascii_strtoll(end + 1, NULL, 10) + 1,
                           *name != '\0' ? " of " : "", name);
}

static void tell_state(const Teller *teller)
{
    const char *label;
    json_t *value;

    json_object_foreach (json_object_get(teller->own, "state"), label, value) {
        const json_t *other = json_object_get(json_object_get(teller->other, "state"), label);

        if (!contrast_values(value, other))
            continue;

        g_autofree char *name = name_object(teller, label);
        g_autoptr(GString) path = g_string_new(NULL);
        const json_t *part = narrow(teller, value, other, path);

        say(teller, "leaves ");
        g_string_append_printf(teller->out, "%s%s%s as ", name,
                               path->len > 0 && strchr(label, '.') != NULL ? " with " : "",
                               path->str);
        show(teller, part);
        return;
    }
}

static void tell_output(const Teller *teller)
{
    const json_t *output = json_object_get(teller->own, "output");
    const char *stream;
    json_t *text;

    if (json_object_size(output) == 0)
        say(teller, "prints nothing");
    json_object_foreach ((json_t *)output, stream, text) {
        say(teller, "prints ");
        show(teller, text);
        g_string_append(teller->out, g_str_equal(stream, "err") ? " on standard error" : "");
    }
}

static void tell_files(const Teller *teller)
{
    const json_t *files = json_object_get(teller->own, "files");

    if (json_array_size(files) == 0)
        say(teller, "writes no file");
    EACH_JSON (file, files) {
        const json_t *content = json_array_get(file, 1);

        say(teller, json_is_string(content) ? "writes "
                    : json_is_true(content) ? "makes "
                                            : "removes ");
        if (json_is_string(content)) {
            show(teller, content);
            g_string_append(teller->out, " to ");
        }
        show(teller, json_array_get(file, 0));
    }
}

static void tell_serial(const Teller *teller)
{
    const char *label;
    json_t *problem;

    json_object_foreach (json_object_get(teller->own, "serial"), label, problem) {
        const json_t *other = json_object_get(json_object_get(teller->other, "serial"), label);
        const char *why = runner_text(json_object_get(teller->own, "unserializable"), label);

        if (contrast_values(problem, other)) {
            say(teller, json_is_true(problem) ? "can be serialized" : "cannot be serialized");
            g_string_append_printf(teller->out, "%s%s", *why != '\0' ? ": " : "", why);
            return;
        }
    }
}

char *witness_tell(const Witness *witness, Side side, const Language *language)
{
    static void (*const tellers[DOMAIN_COUNT])(const Teller *teller) = {
        tell_return, tell_ending, tell_state, tell_output, tell_files, tell_ending, tell_serial};
    g_autoptr(Transcript) transcript =
        transcript_new(language, witness->script, witness->takes[SIDE_AFTER]);
    Teller teller = {witness,
                     witness->takes[side],
                     witness->takes[side]->account,
                     witness->takes[!side]->account,
                     transcript,
                     g_string_new(NULL)};

    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (witness->domains & 1U << domain)
            tellers[domain](&teller);
    return g_string_free(teller.out, FALSE);
}
