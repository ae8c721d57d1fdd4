/* Writes a sketch as a test, in the framework, assertions and layout of the file that it goes in.
 */
#include <string.h>

#include "lang/js/imports.h"
#include "lang/js/js.h"

/* In each, %1 is the code, and %2 the expected value or the message. %3 is a class of error, and %4
 * the start of a function that runs the code, which %5 ends. For a standard class, %6 is its name
 * as a member and %7 as an argument. %8 keeps a bracket from continuing the line before. */
typedef struct {
    const char *same, *alike;
    const char *throws, *throws_type; /* with a message, and without */
    const char *rejects;              /* NULL where the library has nothing for it */
} Phrases;

static const Phrases phrases[] = {
    [ASSERTS_NODE] = {"assert.strictEqual(%1, %2)", "assert.deepStrictEqual(%1, %2)",
                      "assert.throws(%4%1%5, { %6message: %2 })", "assert.throws(%4%1%5, %3)",
                      "await assert.rejects(%1, { %6message: %2 })"},
    [ASSERTS_CHAI] = {"assert.strictEqual(%1, %2)", "assert.deepEqual(%1, %2)",
                      "assert.throws(%4%1%5, %7%2)", "assert.throws(%4%1%5, %3)", NULL},
    [ASSERTS_CHAI_EXPECT] = {"expect(%1).to.equal(%2)", "expect(%1).to.eql(%2)",
                             "expect(%4%1%5).to.throw(%7%2)", "expect(%4%1%5).to.throw(%3)", NULL},
    [ASSERTS_CHAI_SHOULD] = {"%8[%1].should.eql([%2])", "%8[%1].should.eql([%2])",
                             "%8(%4%1%5).should.throw(%2)", "%8(%4%1%5).should.throw(%3)", NULL},
    [ASSERTS_EXPECT] = {"expect(%1).toBe(%2)", "expect(%1).toEqual(%2)",
                        "expect(%4%1%5).toThrow(%2)", "expect(%4%1%5).toThrow(%3)",
                        "await expect(%1).rejects.toThrow(%2)"},
    [ASSERTS_TAPE] = {"t.equal(%1, %2)", "t.deepEqual(%1, %2)",
                      "t.throws(%4%1%5, { %6message: %2 })", "t.throws(%4%1%5, %3)", NULL},
};

static const char standard_errors[] =
    "Error TypeError RangeError SyntaxError ReferenceError URIError EvalError";

static const char plain_kinds[] = "number string boolean null absent bigint special step";

typedef struct {
    const Habits *habits;
    const json_t *sketch;
    GString *out;
} Pen;

static void write_equality(const Pen *pen, const json_t *clause, const char *code)
{
    const Phrases *say = &phrases[pen->habits->asserts];
    const char *kind = sketch_text(clause, "kind");
    const char *template = text_among(text_of(kind), plain_kinds) ? say->same : say->alike;

    /* Only what is there has a `should`, and only a simple start needs no parentheses. */
    if (pen->habits->asserts == ASSERTS_CHAI_SHOULD && !text_among(text_of(kind), "null absent") &&
        !g_str_has_prefix(code, "await"))
        template = "%1.should.eql(%2)";
    FILL(pen->out, template, code, sketch_text(clause, "expected"), "", "", "", "", "",
         pen->habits->semicolons ? "" : ";");
}

static void write_throw(const Pen *pen, const json_t *clause)
{
    const Habits *habits = pen->habits;
    const Phrases *say = &phrases[habits->asserts];
    const char *code = sketch_text(clause, "code");
    const char *type = sketch_text(clause, "type");
    const char *message = json_string_value(json_object_get(clause, "message"));
    gboolean waits = json_is_true(json_object_get(clause, "waits"));
    gboolean standard = text_among(text_of(type), standard_errors);
    g_autofree char *named = standard ? g_strdup_printf("name: '%s', ", type) : g_strdup("");
    g_autofree char *listed = standard ? g_strconcat(type, ", ", NULL) : g_strdup("");

    if (waits && (say->rejects == NULL || message == NULL)) {
        g_autofree char *caught =
            g_strdup_printf("await %s.then(() => null, (error) => error.%s)", code,
                            message != NULL ? "message" : "constructor.name");
        g_autofree char *quoted = g_strdup_printf("'%s'", type);
        json_auto_t *equality =
            json_pack("{ss ss}", "kind", "string", "expected", message != NULL ? message : quoted);

        write_equality(pen, equality, caught);
        return;
    }
    FILL(pen->out,
         waits             ? say->rejects
         : message != NULL ? say->throws
                           : say->throws_type,
         code, message, standard ? type : "Error", habits->arrows ? "() => " : "function () { ",
         habits->arrows       ? ""
         : habits->semicolons ? "; }"
                              : " }",
         named, listed, habits->semicolons ? "" : ";");
}

static void write_clause(const Pen *pen, const json_t *clause)
{
    const char *code = sketch_text(clause, "code");
    const char *is = sketch_text(clause, "is");

    g_string_append(pen->out, pen->habits->indent);

    gsize start = pen->out->len;

    if (g_str_equal(is, "equals"))
        write_equality(pen, clause, code);
    else if (g_str_equal(is, "throws"))
        write_throw(pen, clause);
    else if (pen->habits->uses_var && g_str_has_prefix(code, "const "))
        g_string_append_printf(pen->out, "var%s", strchr(code, ' '));
    else
        g_string_append_printf(pen->out, "%s%s",
                               *code == '(' && !pen->habits->semicolons ? ";" : "", code);
    writer_wrap(pen->out, start, pen->habits->indent, pen->habits->indent);
    g_string_append(pen->out, pen->habits->semicolons ? ";\n" : "\n");
}

static void open_call(const Pen *pen, const char *callee, const char *title, gboolean waits,
                      const char *parameter)
{
    g_autofree char *escaped = g_strescape(title, "\"");

    g_string_append_printf(pen->out, "%s('%s', %s", callee, escaped, waits ? "async " : "");
    FILL(pen->out, pen->habits->arrows ? "(%1) => {\n" : "function (%1) {\n", parameter);
}

static void close_call(const Pen *pen)
{
    g_string_append(pen->out, pen->habits->semicolons ? "});\n" : "})\n");
}

static void write_test(const Pen *pen, const char *title)
{
    gboolean waits = json_is_true(json_object_get(pen->sketch, "waits"));
    gboolean is_tape = pen->habits->asserts == ASSERTS_TAPE;
    json_auto_t *end = json_pack("{ss}", "code", "t.end()");
    const json_t *clause;
    gsize i;

    open_call(pen, pen->habits->declare, title, waits, is_tape ? "t" : "");
    json_array_foreach (json_object_get(pen->sketch, "clauses"), i, clause)
        write_clause(pen, clause);
    if (is_tape && !waits)
        write_clause(pen, end);
    close_call(pen);
}

static gboolean mentions(Text text, const char *word)
{
    for (Text token; text_next_token(&text, &token);)
        if (token.size == strlen(word) && g_ascii_strncasecmp(token.data, word, token.size) == 0)
            return TRUE;
    return FALSE;
}

/* Of a group, without its quotes. Empty for NULL. */
static Text title_of(const Source *source, const Node *call)
{
    const Node *title = node_child(node_child(call, SLOT_ARGUMENTS), SLOT_ITEM);

    return title != NULL ? source_slice(source, title->start + 1, title->end - 1) : text_of("");
}

/* Whether a group is named after what one of the sketch's imports is, or is from. */
static gboolean is_about_module(Text title, const json_t *sketch)
{
    const json_t *import = json_array_get(json_object_get(sketch, "imports"), 0);
    g_autofree char *name = g_path_get_basename(sketch_text(import, "module"));

    name[strcspn(name, ".")] = '\0';
    return mentions(title, name) || mentions(title, sketch_text(import, "local"));
}

/* The outermost group that is named after the subject, or else after its class or module. */
static const Node *choose_host(const Source *source, const json_t *sketch)
{
    const Node *host = source->root;

    EACH_UNDER (call, source->root) {
        const Node *body = node_child(habits_callback(call), SLOT_BODY);

        if (!node_is(body, IS(BLOCK)) || !habits_is_group(source, call))
            continue;
        if (mentions(title_of(source, call), sketch_text(sketch, "subject")))
            return body;
        if (host == source->root && node_ancestor(call, IS(FUNCTION)) == NULL &&
            is_about_module(title_of(source, call), sketch))
            host = body;
    }
    return host;
}

static gboolean has_title(const Source *source, const char *title)
{
    g_autofree char *written = g_strescape(title, "\"");

    EACH_UNDER (node, source->root)
        if (node_is(node, IS(STRING)) &&
            text_is(source_slice(source, node->start + 1, node->end - 1), written))
            return TRUE;
    return FALSE;
}

/* In a group that is named after the subject, a title need not start with it. */
static char *choose_title(const Source *source, const Node *host, const json_t *sketch)
{
    const char *subject = sketch_text(sketch, "subject");
    gboolean named =
        *subject == '\0' || mentions(title_of(source, node_ancestor(host, IS(CALL))), subject);
    g_autofree char *plain =
        g_strconcat(named ? "" : subject, named ? "" : " ", sketch_text(sketch, "title"), NULL);
    char *title = g_strdup(g_strdelimit(plain, "'", '"'));

    for (guint i = 2; has_title(source, title); i++) {
        g_free(title);
        title = g_strdup_printf("%s, case %u", plain, i);
    }
    return title;
}

static void import_tools(Importer *importer, const Habits *model)
{
    const Desk *desk = importer->desk;

    /* A new file takes its tools from wherever its model does. */
    EACH_BINDING(binding, model)
    {
        g_autofree char *local = text_copy(binding->local);
        g_autofree char *package = text_copy(binding->specifier);
        g_autofree char *member = text_copy(binding->member);

        if (g_str_equal(local, model->declare) || g_str_equal(local, model->asserter))
            imports_need(importer, local, package, member);
    }
    if (desk->model == NULL && text_among(text_of(desk->framework), "node tape"))
        imports_need(importer, model->declare, *desk->framework == 'n' ? "node:test" : "tape", "");
    if (desk->model == NULL && g_str_equal(desk->framework, "vitest")) {
        imports_need(importer, model->declare, "vitest", model->declare);
        imports_need(importer, model->asserter, "vitest", model->asserter);
    }
    if (model->asserts <= ASSERTS_CHAI)
        imports_need(importer, "assert", model->asserts == ASSERTS_CHAI ? "chai" : "assert",
                     model->asserts == ASSERTS_CHAI ? "assert" : "");
}

/* A variable of the test must not hide the import that its own value comes from. */
static void rename_variable(const json_t *sketch, const char *imported, GHashTable *renamed)
{
    const json_t *clause;
    gsize i;

    json_array_foreach (json_object_get(sketch, "clauses"), i, clause) {
        const char *variable = sketch_text(clause, "variable");

        if (text_is((Text){imported, strcspn(imported, ".")}, variable))
            g_hash_table_insert(renamed, (gpointer)variable, g_strconcat(variable, "1", NULL));
    }
}

static char *import_subjects(Importer *importer, const json_t *sketch, const char *code)
{
    g_autoptr(GHashTable) renamed = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const json_t *import;
    gsize i;

    json_array_foreach (json_object_get(sketch, "imports"), i, import) {
        g_autofree char *name = imports_provide(importer, import);

        rename_variable(sketch, name, renamed);
        g_hash_table_insert(renamed, (gpointer)sketch_text(import, "local"),
                            json_is_true(json_object_get(sketch, "loose"))
                                ? g_strdup_printf("(%s as any)", name)
                                : g_steal_pointer(&name));
    }
    return writer_rename(code, renamed);
}

static void write_sketch(const Desk *desk, const json_t *sketch, Penned *penned)
{
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    g_autoptr(Source) blank = source_new(&language_js, desk->path, nothing, NULL);
    const Source *source = desk->source != NULL ? desk->source : blank;
    const Node *host = choose_host(source, sketch);
    g_autoptr(GArray) insertions = insertions_new();
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(Binding));
    g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) test = g_string_new(NULL);
    g_auto(Habits) habits = {0};

    habits_read(&habits, desk);

    Habits own = habits;
    Importer importer = {desk, &own, source, host, insertions, added};

    if (desk->source == NULL) {
        own.bindings = none;
        own.last_import = NULL;
    }
    penned->name = choose_title(source, host, sketch);
    write_test(&(Pen){&habits, sketch, test}, penned->name);
    import_tools(&importer, &habits);

    g_autofree char *named = import_subjects(&importer, sketch, test->str);
    g_autofree char *indent =
        host == source->root
            ? g_strdup("")
            : g_strdup_printf("%.*s%s", TEXT_ARGS(source_indent(source, host->start)),
                              habits.indent);

    penned->code = imports_quote(&habits, named);

    g_autofree char *lines = writer_indent(penned->code, text_of(indent));

    if (desk->source == NULL)
        insertions_add(insertions, 0, "\n%s", lines);
    else
        insertions_append_to(insertions, source, host, lines);
    penned->text = insertions_apply(source, insertions);
}

static gboolean suits(const Source *tests, const Source *subject G_GNUC_UNUSED)
{
    gboolean has_tests = FALSE;

    EACH_UNDER (node, tests->root) {
        if (node_has(node, NODE_ERROR))
            return FALSE;
        has_tests |= habits_callback(node) != NULL;
    }
    return has_tests;
}

/* Named like the model, and beside the subject if the model lies beside its own. */
static char *new_path(const char *root, const Source *subject, const Source *model)
{
    g_autofree char *stem = g_path_get_basename(subject->path);
    g_autofree char *name = model != NULL ? g_path_get_basename(model->path) : NULL;
    g_autofree char *folder = model != NULL ? g_path_get_dirname(model->path) : g_strdup("test");
    g_autofree char *ending = g_strconcat(".test", strrchr(stem, '.'), NULL);
    g_autoptr(GRegex) marked = g_regex_new("([._-](test|spec)s?)?\\.\\w+$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (name != NULL && g_regex_match(marked, name, 0, &match)) {
        g_free(ending);
        ending = g_match_info_fetch(match, 0);
    }
    if (!g_regex_match_simple("(^|/)(tests?|specs?|__tests__)(/|$)", folder, G_REGEX_RAW, 0) &&
        strrchr(ending, '.') != ending) {
        g_free(folder);
        folder = g_path_get_dirname(subject->path);
    }
    *strrchr(stem, '.') = '\0';
    for (guint i = 1;; i++) {
        g_autofree char *number = i > 1 ? g_strdup_printf("-%u", i) : g_strdup("");
        g_autofree char *file = g_strconcat(folder, "/", stem, number, ending, NULL);
        g_autofree char *whole = g_canonicalize_filename(file, root);

        if (!g_file_test(whole, G_FILE_TEST_EXISTS))
            return g_strdup(whole + strlen(root) + 1);
    }
}

const TestWriter js_writer = {
    .new_path = new_path,
    .suits = suits,
    .write = write_sketch,
    .dotted = "record instance",
    .indexed = "record instance list",
    .length = "%1.length",
};
