#include "amplify/sketch.h"

#include <string.h>

#include "amplify/facts.h"
#include "model/each.h"
#include "syntax/writer.h"

enum { MOST_ASSERTIONS = 3, LONGEST_LINE = 70, LONGEST_IN_TITLE = 32, LONGEST_MESSAGE = 200 };

typedef struct {
    const Sitting *sitting;
    Transcript *transcript;
    json_t *clauses;
    GString *title;
    guint last; /* step */
} Sketcher;

const char *sketch_callee(const Language *language, const json_t *step)
{
    const char *called = runner_text(json_object_get(step, "on"), "called");
    const char *name = step_name(step);

    if (*name == '\0' ||
        (*called != '\0' && g_strcmp0(name, language->scripting->default_export) == 0))
        return called;
    return strrchr(name, '.') != NULL ? strrchr(name, '.') + 1 : name;
}

static gboolean spells(const json_t *sketch, const char *text)
{
    static const char *const members[] = {"code", "expected", "message"};

    EACH_JSON (clause, json_object_get(sketch, "clauses"))
        for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
            if (strstr(sketch_text(clause, members[i]), text) != NULL)
                return TRUE;
    return FALSE;
}

gboolean sketch_leaks(const json_t *sketch, const char *const *env, const Source *source)
{
    enum { SHORTEST_SECRET = 8 };

    for (; env != NULL && *env != NULL; env++) {
        /* What a literal would escape parts the value. */
        g_auto(GStrv) parts = g_regex_split_simple(
            "[^ -~]|[\\\\'\"]", *env + strcspn(*env, "=") + (strchr(*env, '=') != NULL),
            G_REGEX_RAW, 0);

        for (GStrv part = parts; *part != NULL; part++)
            if (strlen(*part) >= SHORTEST_SECRET && spells(sketch, *part) &&
                memmem(source->text.data, source->text.size, *part, strlen(*part)) == NULL)
                return TRUE;
    }
    return FALSE;
}

gboolean sketch_is_blank(const Language *language, const char *expected)
{
    return text_among(text_of(expected), language->scripting->blanks);
}

static const Line *line_at(const Sketcher *sketcher, guint step)
{
    return sketcher->transcript->lines->pdata[step];
}

/* With a variable for the last result, and one for the argument that a fact is about. The latter
 * goes as an import from no module, and so gets a name that nothing else has. */
static Transcript *transcribe(const Sitting *sitting, const Fact *hoisted)
{
    json_auto_t *script = json_deep_copy(sitting->script);

    if (hoisted != NULL)
        json_array_set_new(
            json_object_get(json_array_get(script, hoisted->step), "args"), hoisted->argument,
            json_pack("{ss ss s[] ss}", "is", "export", "module", "", "path", "called", "input"));
    json_array_append_new(script, json_pack("{ss so}", "do", "get", "on",
                                            value_of_step(json_array_size(script) - 1)));
    return transcript_new(sitting->language, script, sitting->take);
}

static gboolean is_hoisted(const Import *import)
{
    return *import->module == '\0' && *import->name == '\0';
}

static const char *hoisted_name(const Sketcher *sketcher)
{
    EACH (const Import, import, sketcher->transcript->imports)
        if (is_hoisted(import))
            return import->local;
    return NULL;
}

static void add_statement(const Sketcher *sketcher, const char *code, const char *variable)
{
    json_array_append_new(sketcher->clauses,
                          json_pack("{ss ss ss*}", "is", "do", "code", code, "variable", variable));
}

static void add_hoisted(const Sketcher *sketcher, const Fact *fact)
{
    const json_t *step = json_array_get(sketcher->sitting->script, fact->step);
    const json_t *value = json_array_get(json_object_get(step, "args"), fact->argument);
    g_autofree char *text = transcript_show(sketcher->transcript, value);
    g_autofree char *type = transcript_parameter(sketcher->transcript, fact->step, fact->argument);
    g_autoptr(GString) statement = g_string_new(NULL);

    FILL(statement, sketcher->sitting->language->scripting->declare, hoisted_name(sketcher), text,
         type);
    add_statement(sketcher, statement->str, hoisted_name(sketcher));
}

/* All but the last step. */
static void add_set_up(const Sketcher *sketcher, const Fact *hoisted)
{
    for (guint i = 0; i <= sketcher->last; i++) {
        if (hoisted != NULL && hoisted->step == (int)i)
            add_hoisted(sketcher, hoisted);
        if (i < sketcher->last)
            add_statement(sketcher, line_at(sketcher, i)->statement,
                          line_at(sketcher, i)->variable);
    }
}

static char *code_of(const Fact *fact, const char *object)
{
    GString *code = g_string_new(fact->code);

    g_string_replace(code, FACT_OBJECT, object, 1);
    return g_string_free(code, FALSE);
}

static const char *object_of(const Sketcher *sketcher, const Fact *fact)
{
    if (fact->argument >= 0)
        return hoisted_name(sketcher);
    return line_at(sketcher, fact->step >= 0 ? (guint)fact->step : sketcher->last)->variable;
}

static void add_equality(const Sketcher *sketcher, const Fact *fact, const char *object)
{
    g_autofree char *code = code_of(fact, object);
    const json_t *type = fact->step < 0 && g_str_equal(fact->code, FACT_OBJECT)
                             ? json_array_get(sketcher->sitting->take->types, sketcher->last)
                             : json_object_get(fact->value, "type");

    json_array_append_new(sketcher->clauses,
                          json_pack("{ss ss ss ss ss*}", "is", "equals", "code", code, "expected",
                                    fact->expected, "kind",
                                    fact->value != NULL ? value_kind(fact->value) : "number",
                                    "type", json_string_value(type)));
}

static void entitle(const Sketcher *sketcher, const Fact *fact)
{
    const Sitting *sitting = sketcher->sitting;
    gboolean is_whole = g_str_equal(fact->code, FACT_OBJECT);
    g_autofree char *place = code_of(fact, fact->step >= 0 ? object_of(sketcher, fact) : "");
    g_autofree char *value = strlen(fact->expected) <= LONGEST_IN_TITLE
                                 ? g_strdup(fact->expected)
                                 : g_strconcat("the expected ", value_kind(fact->value), NULL);
    const char *observer =
        sketch_callee(sitting->language, json_array_get(sitting->script, sketcher->last));

    if (value_is(fact->value, "step"))
        g_string_printf(sketcher->title, "returns the same object");
    else if (fact->step >= 0)
        g_string_printf(sketcher->title, "leaves %s as %s", place, value);
    else if (sitting->main < sketcher->last)
        g_string_printf(sketcher->title, "makes %s()%s give %s", observer, place, value);
    else if (is_whole)
        g_string_printf(sketcher->title, "returns %s", value);
    else
        g_string_printf(sketcher->title, "returns %s as %s", value, place + (*place == '.'));
}

/* The firmest fact. Beside it goes the whole result, and where nothing tells, a few more. */
static GPtrArray *choose_facts(GArray *facts)
{
    GPtrArray *chosen = g_ptr_array_new();
    const Fact *first = &g_array_index(facts, Fact, 0);

    for (guint i = 0; i < facts->len && chosen->len < MOST_ASSERTIONS; i++) {
        Fact *fact = &g_array_index(facts, Fact, i);
        gboolean is_result = fact->step < 0 && g_str_equal(fact->code, FACT_OBJECT);
        gboolean is_sibling = first->grip < GRIP_TELLING && fact->step == first->step &&
                              fact->argument == first->argument;

        if (i == 0 || (fact->grip >= GRIP_VALUE && (is_result || is_sibling) &&
                       strlen(fact->expected) <= LONGEST_LINE))
            g_ptr_array_add(chosen, fact);
    }
    return chosen;
}

static Grip sketch_return(Sketcher *sketcher)
{
    g_autoptr(GArray) facts = facts_gather(sketcher->sitting, sketcher->transcript);

    if (facts->len == 0)
        return GRIP_NONE;

    g_autoptr(GPtrArray) chosen = choose_facts(facts);
    const Fact *first = chosen->pdata[0];
    const Fact *hoisted = first->argument >= 0 ? first : NULL;
    gboolean uses_result = FALSE;

    /* Spelling the facts has added their imports, which a new transcript must have too. */
    if (hoisted != NULL) {
        transcript_free(sketcher->transcript);
        sketcher->transcript = transcribe(sketcher->sitting, hoisted);
        EACH (const Fact, fact, chosen)
            g_free(fact->value != NULL ? transcript_show(sketcher->transcript, fact->value) : NULL);
    }
    EACH (const Fact, fact, chosen) {
        uses_result |= fact->step < 0;
        if (object_of(sketcher, fact) == NULL)
            return GRIP_NONE;
    }

    const Line *last = line_at(sketcher, sketcher->last);
    gboolean is_inline = chosen->len == 1 && uses_result && g_str_equal(first->code, FACT_OBJECT) &&
                         strlen(last->expression) + strlen(first->expected) <= LONGEST_LINE;

    add_set_up(sketcher, hoisted);
    if (!is_inline)
        add_statement(sketcher, uses_result ? last->statement : last->expression,
                      uses_result ? last->variable : NULL);
    EACH (const Fact, fact, chosen)
        add_equality(sketcher, fact, is_inline ? last->expression : object_of(sketcher, fact));
    entitle(sketcher, first);
    return first->grip;
}

static const json_t *thrown_in(const Take *take, const char *member)
{
    return json_object_get(json_object_get(take->account, "thrown"), member);
}

static gboolean has_steady_message(const Sitting *sitting)
{
    const json_t *message = thrown_in(sitting->take, "message");

    for (guint i = 0; i < SKETCH_ECHOES; i++)
        if (sitting->echoes[i] != NULL &&
            !json_equal(message, thrown_in(sitting->echoes[i], "message")))
            return FALSE;
    return json_string_length(message) > 0 && json_string_length(message) <= LONGEST_MESSAGE;
}

static Grip sketch_throw(Sketcher *sketcher)
{
    const Sitting *sitting = sketcher->sitting;
    const Take *take = sitting->take;
    const Take *rival = sitting->rival;
    const char *type = runner_text(json_object_get(take->account, "thrown"), "type");
    g_autofree char *message =
        !sitting->wary && has_steady_message(sitting)
            ? transcript_value(sketcher->transcript, thrown_in(take, "message"))
            : NULL;

    add_set_up(sketcher, NULL);
    json_array_append_new(sketcher->clauses,
                          json_pack("{ss ss ss ss* sb}", "is", "throws", "code",
                                    line_at(sketcher, sketcher->last)->expression, "type", type,
                                    "message", message, "waits",
                                    json_is_true(thrown_in(take, "waited"))));
    g_string_printf(sketcher->title, "%s %s",
                    json_is_true(thrown_in(take, "waited")) ? "rejects with" : "throws",
                    strrchr(type, '.') != NULL ? strrchr(type, '.') + 1 : type);
    if (rival == NULL)
        return GRIP_VALUE;
    return rival->steps != take->steps ||
                   !json_equal(thrown_in(take, "type"), thrown_in(rival, "type")) ||
                   (message != NULL &&
                    !json_equal(thrown_in(take, "message"), thrown_in(rival, "message")))
               ? GRIP_TELLING
               : GRIP_VALUE;
}

static gboolean is_mentioned(const json_t *clauses, const char *name)
{
    static const char *const members[] = {"code", "expected"};

    EACH_JSON (clause, clauses) {
        for (gsize i = 0; i < G_N_ELEMENTS(members); i++) {
            Text rest = text_of(sketch_text(clause, members[i]));

            for (Text token; text_next_token(&rest, &token);)
                if (text_is(token, name))
                    return TRUE;
        }
    }
    return FALSE;
}

static gboolean has_exports(const Unit *unit)
{
    if (unit != NULL)
        EACH_CHILD (statement, unit->source->root)
            if (node_is(statement, IS(EXPORT)))
                return TRUE;
    return FALSE;
}

static json_t *list_imports(const Sketcher *sketcher)
{
    json_t *imports = json_array();

    EACH (const Import, import, sketcher->transcript->imports)
        if (!is_hoisted(import) && is_mentioned(sketcher->clauses, import->local))
            json_array_append_new(
                imports,
                json_pack("{ss ss ss sb}", "module", import->module, "name", import->name, "local",
                          import->local, "exports",
                          has_exports(codebase_find(sketcher->sitting->codebase, import->module))));
    return imports;
}

json_t *sketch_new(const Sitting *sitting, Grip *grip)
{
    json_auto_t *clauses = json_array();
    g_autoptr(GString) title = g_string_new(NULL);
    Sketcher sketcher = {sitting, transcribe(sitting, NULL), clauses, title,
                         json_array_size(sitting->script) - 1};

    *grip = sitting->take->ending == ENDING_RETURNED ? sketch_return(&sketcher)
                                                     : sketch_throw(&sketcher);

    g_autoptr(Transcript) transcript = sketcher.transcript;

    if (*grip == GRIP_NONE)
        return NULL;
    if (sitting->circumstance != NULL && *sitting->circumstance != '\0')
        g_string_append_printf(title, " %s", sitting->circumstance);

    g_autofree char *valid = g_utf8_make_valid(title->str, -1);
    g_autofree char *ascii = g_str_to_ascii(valid, "C");
    g_autofree char *subject = g_str_to_ascii(
        sketch_callee(sitting->language, json_array_get(sitting->script, sitting->main)), "C");

    return json_pack("{ss ss sb so sO}", "title", ascii, "subject", subject, "waits",
                     transcript->waits || json_is_true(thrown_in(sitting->take, "waited")),
                     "imports", list_imports(&sketcher), "clauses", clauses);
}
