#include "explore/transcript.h"

#include <string.h>

#include "model/each.h"

typedef struct {
    Transcript *transcript;
    const Scripting *scripting;
    gboolean compiles;
} Speller;

static void import_free(gpointer data)
{
    Import *import = data;

    g_free(import->module);
    g_free(import->name);
    g_free(import->local);
    g_free(import);
}

static void line_free(gpointer data)
{
    Line *line = data;

    g_free(line->expression);
    g_free(line->variable);
    g_free(line->statement);
    g_free(line);
}

static gboolean is_word(const char *text)
{
    return g_regex_match_simple("^[A-Za-z_$][A-Za-z0-9_$]*\\z", text, 0, 0);
}

static gboolean is_taken(const Transcript *transcript, const char *name)
{
    EACH (const Import, import, transcript->imports)
        if (g_str_equal(import->local, name))
            return TRUE;
    EACH (const Line, line, transcript->lines)
        if (g_strcmp0(line->variable, name) == 0)
            return TRUE;
    return text_among(text_of(name), transcript->language->scripting->reserved);
}

/* A free name like `hint`, in which `a-b` becomes `aB`. */
static char *coin(const Transcript *transcript, const char *hint)
{
    g_autoptr(GString) word = g_string_new(NULL);

    for (const char *at = hint; *at != '\0'; at++)
        if (g_ascii_isalpha(*at) || (word->len > 0 && g_ascii_isdigit(*at)) || strchr("_$", *at))
            g_string_append_c(word,
                              word->len > 0 && strchr("-. ", at[-1]) ? g_ascii_toupper(*at) : *at);
    if (word->len == 0)
        g_string_assign(word, "value");

    char *name = g_strdup(word->str);

    for (guint i = 2; is_taken(transcript, name); i++) {
        g_free(name);
        name = g_strdup_printf("%s%u", word->str, i);
    }
    return name;
}

static const char *unqualified(const char *name)
{
    return strrchr(name, '.') != NULL ? strrchr(name, '.') + 1 : name;
}

static const char *import_as(Transcript *transcript, const char *module, const char *name,
                             const char *called)
{
    EACH (const Import, import, transcript->imports)
        if (g_str_equal(import->module, module) && g_str_equal(import->name, name))
            return import->local;

    g_autofree char *stem = g_path_get_basename(module);
    Import *import = g_new(Import, 1);
    gboolean unnamed =
        *name == '\0' || g_strcmp0(name, transcript->language->scripting->default_export) == 0;

    stem[strcspn(stem, ".")] = '\0';
    *import = (Import){g_strdup(module), g_strdup(name),
                       coin(transcript, !unnamed          ? unqualified(name)
                                        : *called != '\0' ? called
                                                          : stem)};
    g_ptr_array_add(transcript->imports, import);
    return import->local;
}

static gboolean is_in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

/* With the local name of each MODULE/NAME. */
static char *localize(Transcript *transcript, const char *text)
{
    GString *out = g_string_new(NULL);
    const char *slash;

    while (transcript->language->scripting->cast != NULL && (slash = strchr(text, '/')) != NULL) {
        const char *start = slash;
        const char *end = slash + 1;

        while (start > text && (is_in_name(start[-1]) || start[-1] == '.'))
            start--;
        while (is_in_name(*end))
            end++;

        g_autofree char *module = g_strndup(start, slash - start);
        g_autofree char *name = g_strndup(slash + 1, end - slash - 1);

        g_string_append_len(out, text, start - text);
        g_string_append(out, import_as(transcript, module, name, ""));
        text = end;
    }
    return g_string_free(g_string_append(out, text), FALSE);
}

/* Leaves the text alone if the type is "". */
static void cast(Transcript *transcript, GString *text, const char *type)
{
    g_autofree char *local = localize(transcript, type);
    g_autofree char *value = g_strdup_printf(*text->str == '-' ? "(%s)" : "%s", text->str);

    if (*type != '\0')
        FILL(g_string_truncate(text, 0), transcript->language->scripting->cast, local, value);
}

static void add_quoted(GString *out, const Scripting *scripting, const char *text, char quote)
{
    static const char plain[] = "\n\r\t\\";
    static const char escaped[] = "nrt\\";

    g_string_append_c(out, quote);
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        const char *special = c < 0x80 ? strchr(plain, (int)c) : NULL;

        if (special != NULL || c == (guchar)quote) {
            g_string_append_printf(out, "\\%c", special != NULL ? escaped[special - plain] : quote);
        } else if (c < 0x80) {
            g_string_append_printf(out, g_ascii_isprint(c) ? "%c" : scripting->control, c);
        } else if (c <= G_MAXUINT16) {
            g_string_append_printf(out, scripting->escape, c);
        } else if (scripting->wide_escape != NULL) {
            g_string_append_printf(out, scripting->wide_escape, c);
        } else {
            g_string_append_printf(out, scripting->escape, 0xD800 + ((c - 0x10000) >> 10));
            g_string_append_printf(out, scripting->escape, 0xDC00 + (c & 0x3FF));
        }
    }
    g_string_append_c(out, quote);
}

/* With the fewest digits that read back the same. */
static void add_number(GString *out, const json_t *value)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";

    if (json_is_integer(value)) {
        g_string_append_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(text, sizeof text, formats[i], json_real_value(value));
        if (g_ascii_strtod(text, NULL) == json_real_value(value))
            break;
    }
    g_string_append(out, text);
}

static void add_member(GString *out, const Scripting *scripting, const char *name)
{
    if (is_word(name)) {
        g_string_append_printf(out, ".%s", name);
        return;
    }

    g_autoptr(GString) quoted = g_string_new(NULL);

    add_quoted(quoted, scripting, name, scripting->quote);
    FILL(out, scripting->subscript, "", quoted->str);
}

static void add_export(GString *out, const Speller *speller, const json_t *value)
{
    const json_t *path = json_object_get(value, "path");
    const char *first = json_string_value(json_array_get(path, 0));

    g_string_append(out, import_as(speller->transcript, runner_text(value, "module"),
                                   first != NULL ? first : "", runner_text(value, "called")));
    for (gsize i = 1; json_is_string(json_array_get(path, i)); i++)
        add_member(out, speller->scripting, json_string_value(json_array_get(path, i)));
}

static void add_value(GString *out, Speller *speller, const json_t *value);

static void add_items(GString *out, Speller *speller, const json_t *items, const char *separator)
{
    for (gsize i = 0; i < json_array_size(items); i++) {
        g_string_append(out, i == 0 ? "" : separator != NULL ? separator : ", ");
        add_value(out, speller, json_array_get(items, i));
    }
}

static void add_entries(GString *out, Speller *speller, const ValueSpelling *row, json_t *members)
{
    const char *magic_prefix = speller->scripting->magic_prefix;
    const char *key;
    json_t *member;

    json_object_foreach (members, key, member) {
        g_autoptr(GString) name = g_string_new(NULL);
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) quoted = g_string_new(NULL);
        gboolean is_magic = magic_prefix != NULL && g_str_has_prefix(key, magic_prefix);

        add_quoted(quoted, speller->scripting, key, speller->scripting->quote);
        if ((is_word(key) && !is_magic && !row->quotes_keys) ||
            (row->shown && g_regex_match_simple("^\\w+\\(\\)\\z", key, 0, 0)))
            g_string_assign(name, key);
        else if (is_magic && !row->quotes_keys)
            FILL(name, speller->scripting->subscript, "", quoted->str);
        else
            g_string_assign(name, quoted->str);
        add_value(text, speller, member);
        g_string_append(out, out->len > 0 ? ", " : "");
        FILL(out, row->entry, name->str, text->str);
    }
}

/* What goes in the place of %1. */
static void add_content(GString *out, Speller *speller, const ValueSpelling *row,
                        const json_t *value)
{
    const json_t *content = json_is_object(value) ? json_object_get(value, "of") : value;

    if (content == NULL)
        g_string_append(out, runner_text(value, "text"));
    else if (json_is_string(content) && row->quote != 0)
        add_quoted(out, speller->scripting, json_string_value(content), row->quote);
    else if (row->entry != NULL)
        add_entries(out, speller, row, (json_t *)content);
    else if (json_is_array(content) && !value_is(value, "entry function keyword"))
        add_items(out, speller, content, row->separator);
    else if (content != value)
        add_value(out, speller, content);
    if (row->fraction && strpbrk(out->str, ".e") == NULL)
        g_string_append(out, ".0");
}

static void add_by_table(GString *out, Speller *speller, const json_t *value)
{
    const ValueSpelling *row = speller->scripting->values;
    g_autoptr(GString) content = g_string_new(NULL);
    g_autofree char *type = localize(speller->transcript, runner_text(value, "type"));
    g_autoptr(GString) second = g_string_new(type);

    while (row->kind != NULL && !value_is(value, row->kind))
        row++;
    speller->compiles &= row->kind != NULL && !row->shown;
    if (row->kind == NULL) {
        g_string_append_printf(out, "<%s>", second->len > 0 ? second->str : value_kind(value));
        return;
    }
    if (json_object_get(value, "key") != NULL)
        add_value(second, speller, json_object_get(value, "key"));
    add_content(content, speller, row, value);

    const json_t *items = json_is_array(value) ? value : json_object_get(value, "of");
    const char *special = content->len == 0             ? row->empty
                          : json_array_size(items) == 1 ? row->single
                                                        : NULL;
    g_autofree char *template =
        localize(speller->transcript, special != NULL ? special : row->template);

    FILL(out, template, content->str, second->str);
}

static void add_value(GString *out, Speller *speller, const json_t *value)
{
    const Vocabulary *vocabulary = speller->transcript->language->vocabulary;
    const Line *line =
        value_step(value) >= 0 ? each_at(speller->transcript->lines, value_step(value)) : NULL;

    if (json_is_string(value)) {
        add_quoted(out, speller->scripting, json_string_value(value), speller->scripting->quote);
    } else if (json_is_number(value)) {
        add_number(out, value);
    } else if (json_is_boolean(value)) {
        g_string_append(out, json_is_true(value) ? vocabulary->yes : vocabulary->no);
    } else if (line != NULL) {
        speller->compiles &= line->variable != NULL;
        g_string_append(out, line->variable != NULL ? line->variable : line->expression);
    } else if (value_is(value, "choice")) {
        add_value(out, speller, json_object_get(value, "chosen"));
    } else if (value_is(value, "export")) {
        add_export(out, speller, value);
    } else {
        add_by_table(out, speller, value);
    }
}

static void add_construction(GString *out, Speller *speller, const json_t *step, const char *class,
                             const char *arguments)
{
    g_autoptr(GString) overrides = g_string_new(NULL);
    const char *name;
    json_t *result;

    json_object_foreach (json_object_get(step, "with"), name, result) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autofree char *head = localize(speller->transcript, name);

        add_value(text, speller, result);
        FILL(overrides,
             value_is(result, "void") ? speller->scripting->override_void
                                      : speller->scripting->override,
             head, text->str);
    }
    FILL(out,
         json_object_get(step, "with") != NULL ? speller->scripting->subclass
                                               : speller->scripting->construct,
         class, arguments, overrides->str);
}

static void add_arguments(GString *out, Speller *speller, const json_t *arguments,
                          const json_t *typing)
{
    for (gsize i = 0; i < json_array_size(arguments); i++) {
        const json_t *value = json_array_get(arguments, i);
        const char *type = json_string_value(json_array_get(json_object_get(typing, "casts"), i));
        g_autoptr(GString) text = g_string_new(NULL);

        if (i + 1 == json_array_size(arguments) && value_is(value, "array") &&
            json_is_true(json_object_get(typing, "spread")))
            add_items(text, speller, json_object_get(value, "of"), NULL);
        else
            add_value(text, speller, value);
        cast(speller->transcript, text, type != NULL ? type : "");
        g_string_append_printf(out, "%s%s", i > 0 && text->len > 0 ? ", " : "", text->str);
    }
}

static void add_step(GString *out, Speller *speller, const json_t *step, const json_t *typing)
{
    g_autofree char *type = localize(speller->transcript, runner_text(typing, "type"));
    const char *action = runner_text(step, "do");
    g_autoptr(GString) callee = g_string_new(NULL);
    g_autoptr(GString) arguments = g_string_new(NULL);

    add_value(callee, speller, json_object_get(step, "on"));
    if (json_object_get(step, "name") != NULL)
        add_member(callee, speller->scripting, runner_text(step, "name"));
    add_arguments(arguments, speller, json_object_get(step, "args"), typing);
    if (g_str_equal(action, "new"))
        add_construction(out, speller, step, *type != '\0' ? type : callee->str, arguments->str);
    else if (g_str_equal(action, "get"))
        g_string_append(out, callee->str);
    else if (g_str_equal(action, "set"))
        FILL(out, speller->transcript->language->vocabulary->assign, callee->str, arguments->str);
    else
        g_string_append_printf(out, "%s(%s)", callee->str, arguments->str);
}

static char *name_variable(const Transcript *transcript, const json_t *step, const char *type)
{
    g_autofree char *bare = g_strndup(type, strcspn(type, "<["));
    g_autofree char *hint =
        g_strdup(g_ascii_isupper(*bare)                         ? unqualified(bare)
                 : g_str_equal(runner_text(step, "do"), "call") ? "result"
                                                                : unqualified(step_name(step)));

    text_decapitalize(hint);
    return coin(transcript, hint);
}

static void add_line(Speller *speller, const json_t *step, const json_t *seen, const char *type,
                     gboolean used)
{
    Transcript *transcript = speller->transcript;
    const json_t *typing = json_array_get(transcript->typing, transcript->lines->len);
    g_autofree char *declared =
        localize(transcript, typing != NULL ? runner_text(typing, "type") : type);
    const char *wait = transcript->language->vocabulary->wait;
    gboolean waits = wait != NULL && json_is_true(json_object_get(seen, "waited"));
    g_autoptr(GString) call = g_string_new(NULL);
    g_autoptr(GString) expression = g_string_new(NULL);
    GString *statement = g_string_new(NULL);
    Line *line = g_new0(Line, 1);

    add_step(call, speller, step, typing);
    FILL(expression, waits ? wait : "%1", call->str);
    line->variable = used ? name_variable(transcript, step, declared) : NULL;
    line->expression = g_strdup(expression->str);
    if (used && json_is_true(json_object_get(typing, "cast")))
        cast(transcript, expression, runner_text(typing, "type"));
    FILL(statement, used ? speller->scripting->declare : "%2", line->variable, expression->str,
         declared);
    line->statement = g_string_free(statement, FALSE);
    transcript->waits |= waits;
    g_ptr_array_add(transcript->lines, line);
}

Transcript *transcript_new(const Language *language, const Script *script, const Take *take)
{
    Transcript *transcript = g_new0(Transcript, 1);
    Speller speller = {transcript, language->scripting, TRUE};
    g_autofree gboolean *used = g_new0(gboolean, json_array_size(script) + 1);
    const json_t *steps = take != NULL ? json_object_get(take->account, "steps") : NULL;

    transcript->language = language;
    transcript->typing =
        take != NULL ? json_incref(json_object_get(take->account, "typing")) : NULL;
    transcript->imports = g_ptr_array_new_with_free_func(import_free);
    transcript->lines = g_ptr_array_new_with_free_func(line_free);
    value_mark_steps(script, used);
    for (gsize i = 0; i < json_array_size(script); i++) {
        const char *type = take != NULL ? json_string_value(json_array_get(take->types, i)) : NULL;

        add_line(&speller, json_array_get(script, i), json_array_get(steps, i),
                 type != NULL ? type : "", used[i]);
    }
    return transcript;
}

void transcript_free(Transcript *transcript)
{
    g_ptr_array_unref(transcript->imports);
    g_ptr_array_unref(transcript->lines);
    json_decref(transcript->typing);
    g_free(transcript);
}

static char *spell(Transcript *transcript, const json_t *value, gboolean must_compile)
{
    Speller speller = {transcript, transcript->language->scripting, TRUE};
    GString *out = g_string_new(NULL);

    add_value(out, &speller, value);
    return g_string_free(out, must_compile && !speller.compiles);
}

char *transcript_value(Transcript *transcript, const json_t *value)
{
    return spell(transcript, value, TRUE);
}

char *transcript_show(Transcript *transcript, const json_t *value)
{
    return spell(transcript, value, FALSE);
}

char *transcript_parameter(Transcript *transcript, guint step, guint position)
{
    const json_t *types = json_object_get(json_array_get(transcript->typing, step), "parameters");
    const char *type = json_string_value(json_array_get(types, position));

    return localize(transcript, type != NULL ? type : "");
}

char *transcript_summary(const Transcript *transcript)
{
    GString *out = g_string_new(NULL);

    EACH (const Line, line, transcript->lines)
        g_string_append_printf(out, "%s%s", out->len > 0 ? "; " : "", line->statement);
    return g_string_free(out, FALSE);
}
