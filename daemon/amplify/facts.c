#include "amplify/facts.h"

#include <string.h>

#include "syntax/writer.h"

enum {
    LONGEST_WHOLE = 120, /* a longer list or record is looked into, and not spelled out */
    LONGEST_STRING = 2000,
    MOST_FACTS = 400,
    DEEPEST = 5,
    STATE_COST = 150,
    DEPTH_COST = 40,
};

/* One value as each take has it: the script's own, the rival's, then the echoes'. */
enum { OWN, RIVAL, ECHO, TAKES = ECHO + SKETCH_ECHOES };
typedef struct {
    const json_t *of[TAKES];
} View;

typedef struct {
    const Sitting *sitting;
    Transcript *transcript;
    GArray *facts;
    int step, argument;
} Gatherer;

static void fact_clear(gpointer data)
{
    Fact *fact = data;

    g_free(fact->code);
    g_free(fact->expected);
}

static View view_member(View view, const char *key)
{
    for (guint i = 0; i < TAKES; i++)
        view.of[i] = json_object_get(view.of[i], key);
    return view;
}

static View view_item(View view, gsize index)
{
    for (guint i = 0; i < TAKES; i++)
        view.of[i] = json_array_get(view.of[i], index);
    return view;
}

/* Whether a test of the script would fail on the rival whatever it asserted. */
static gboolean rival_stumbles(const Sitting *sitting)
{
    return sitting->rival != NULL && sitting->rival->steps < sitting->take->steps;
}

static gboolean is_steady(const Gatherer *gatherer, const View *view)
{
    for (guint i = 0; i < SKETCH_ECHOES; i++)
        if (gatherer->sitting->echoes[i] != NULL && !json_equal(view->of[OWN], view->of[ECHO + i]))
            return FALSE;
    return TRUE;
}

/* What a description leaves out, the rival may well have. */
static gboolean is_telling(const Gatherer *gatherer, const View *view)
{
    return gatherer->sitting->rival != NULL && !value_is(view->of[RIVAL], "opaque") &&
           !json_equal(view->of[OWN], view->of[RIVAL]);
}

static gboolean add_fact(Gatherer *gatherer, const View *view, const char *code, guint depth)
{
    const json_t *value = view->of[OWN];
    gboolean is_compound = json_is_array(value) || value_is(value, "record");

    if (value_is(value, "void") || (is_compound && gatherer->sitting->wary) ||
        !is_steady(gatherer, view))
        return FALSE;

    g_autofree char *expected = transcript_value(gatherer->transcript, value);

    if (expected == NULL || strlen(expected) > (is_compound ? LONGEST_WHOLE : LONGEST_STRING))
        return FALSE;

    gboolean is_empty = sketch_is_blank(gatherer->sitting->language, expected);
    gboolean is_slight = value_is(value, "absent step") || (is_empty && gatherer->step >= 0);
    gboolean tells = rival_stumbles(gatherer->sitting) ? !is_slight || gatherer->step < 0
                                                       : is_telling(gatherer, view);
    Fact fact = {gatherer->step, gatherer->argument, g_strdup(code), .value = value,
                 .grip = tells       ? GRIP_TELLING
                         : is_slight ? GRIP_SLIGHT
                                     : GRIP_VALUE};

    fact.cost = (double)strlen(expected) + DEPTH_COST * (depth + is_empty + 2 * is_slight) +
                (gatherer->step >= 0 ? STATE_COST : 0);
    fact.expected = g_steal_pointer(&expected);
    g_array_append_val(gatherer->facts, fact);
    return TRUE;
}

static void gather(Gatherer *gatherer, const View *view, const char *code, guint depth);

static void gather_length(Gatherer *gatherer, const View *list, const char *code, guint depth)
{
    const char *template = gatherer->sitting->language->writer->length;
    json_auto_t *lengths = json_array();
    g_autoptr(GString) measured = g_string_new(NULL);
    View view = {0};

    for (guint i = 0; i < TAKES; i++) {
        gsize size = json_array_size(list->of[i]);

        if (json_is_array(list->of[i]) &&
            !value_is(json_array_get(list->of[i], size - 1), "opaque") &&
            json_array_append_new(lengths, json_integer((json_int_t)size)) == 0)
            view.of[i] = json_array_get(lengths, json_array_size(lengths) - 1);
    }
    if (template == NULL || view.of[OWN] == NULL)
        return;
    FILL(measured, template, code);
    if (add_fact(gatherer, &view, measured->str, depth + 1))
        g_array_index(gatherer->facts, Fact, gatherer->facts->len - 1).value = NULL;
}

/* An instance may have a getter for a member. */
static gboolean is_member_name(const json_t *whole, const char *name)
{
    const char *rest = name + strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");

    return *rest == '\0' || (value_is(whole, "instance") && g_str_equal(rest, "()"));
}

/* Takes the key, which is a number or a string. */
static void gather_part(Gatherer *gatherer, const View *part, const json_t *whole, json_t *key,
                        const char *code, guint depth)
{
    const Language *language = gatherer->sitting->language;
    json_auto_t *held = key;
    const char *name = json_string_value(key);
    g_autoptr(GString) path = g_string_new(NULL);

    if (name != NULL && *name != '\0' && !g_ascii_isdigit(*name) && is_member_name(whole, name) &&
        language->writer->dotted != NULL && value_is(whole, language->writer->dotted)) {
        g_string_printf(path, "%s.%s", code, name);
    } else if (language->writer->indexed != NULL && value_is(whole, language->writer->indexed)) {
        g_autofree char *literal = transcript_value(gatherer->transcript, key);

        FILL(path, language->scripting->subscript, code, literal);
    }
    if (path->len > 0)
        gather(gatherer, part, path->str, depth + 1);
}

static void gather(Gatherer *gatherer, const View *view, const char *code, guint depth)
{
    const json_t *value = view->of[OWN];
    View members = view_member(*view, "of");
    const char *key;
    json_t *member;

    /* A large value may use up the facts before the one that tells. */
    if (value == NULL || depth > DEEPEST ||
        (gatherer->facts->len >= MOST_FACTS &&
         (rival_stumbles(gatherer->sitting) || !is_telling(gatherer, view))) ||
        add_fact(gatherer, view, code, depth) || (depth > 0 && value_is(view->of[RIVAL], "opaque")))
        return;
    gather_length(gatherer, view, code, depth);
    for (gsize i = 0; i < json_array_size(value); i++) {
        View item = view_item(*view, i);

        gather_part(gatherer, &item, value, json_integer((json_int_t)i), code, depth);
    }
    json_object_foreach ((json_t *)members.of[OWN], key, member) {
        View part = view_member(members, key);

        gather_part(gatherer, &part, value, json_string(key), code, depth);
    }
}

/* Whether an argument, as a script gives it, is otherwise in an account. */
static gboolean has_changed(const json_t *given, const json_t *left)
{
    const json_t *before = json_is_object(given) ? json_object_get(given, "of") : given;
    const json_t *after = json_is_object(left) ? json_object_get(left, "of") : left;
    gboolean changed = json_array_size(before) != json_array_size(after) ||
                       json_object_size(before) != json_object_size(after);
    const char *key;
    json_t *member;

    if (!value_is(given, "list record"))
        return !value_is(given, "step export function echo choice") && before != after &&
               !json_equal(before, after);
    for (gsize i = 0; i < json_array_size(before); i++)
        changed |= has_changed(json_array_get(before, i), json_array_get(after, i));
    json_object_foreach ((json_t *)before, key, member)
        changed |= has_changed(member, json_object_get(after, key));
    return changed;
}

/* A label is a step's index, for its result, or that, a dot and the index of an argument. */
static void gather_state(Gatherer *gatherer, const View *state, const char *label)
{
    View object = view_member(*state, label);
    char *end;

    gatherer->step = (int)g_ascii_strtoll(label, &end, 10);
    gatherer->argument = *end == '.' ? (int)g_ascii_strtoll(end + 1, NULL, 10) : -1;

    const json_t *step = json_array_get(gatherer->sitting->script, gatherer->step);
    const json_t *given = json_array_get(json_object_get(step, "args"), gatherer->argument);

    /* That an argument is as it was given is seldom the point. */
    if (given == NULL || (is_telling(gatherer, &object) && !rival_stumbles(gatherer->sitting)) ||
        has_changed(given, object.of[OWN]))
        gather(gatherer, &object, FACT_OBJECT, 0);
}

static int by_worth(const void *a, const void *b)
{
    const Fact *first = a;
    const Fact *second = b;

    if (first->grip != second->grip)
        return (int)second->grip - (int)first->grip;
    return (first->cost > second->cost) - (first->cost < second->cost);
}

GArray *facts_gather(const Sitting *sitting, Transcript *transcript)
{
    Gatherer gatherer = {sitting, transcript, g_array_new(FALSE, FALSE, sizeof(Fact)), -1, -1};
    View accounts = {{sitting->take->account, sitting->rival ? sitting->rival->account : NULL}};
    const char *label;
    json_t *object;

    g_array_set_clear_func(gatherer.facts, fact_clear);
    for (guint i = 0; i < SKETCH_ECHOES; i++)
        accounts.of[ECHO + i] = sitting->echoes[i] != NULL ? sitting->echoes[i]->account : NULL;

    View result = view_member(
        view_item(view_member(accounts, "steps"), json_array_size(sitting->script) - 1), "value");
    View state = view_member(accounts, "state");

    gather(&gatherer, &result, FACT_OBJECT, 0);
    json_object_foreach ((json_t *)state.of[OWN], label, object)
        gather_state(&gatherer, &state, label);
    g_array_sort(gatherer.facts, by_worth);
    return gatherer.facts;
}
