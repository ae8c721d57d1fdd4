/* Writes sketches as pytest functions, or as methods where a project's tests are unittest's. */
#include "syntax/writer.h"

#include <string.h>

#include "lang/python/python.h"
#include "model/path.h"

enum { LONGEST_NAME = 72 };

typedef struct {
    const Desk *desk;
    gboolean is_method;
    const char *unit; /* of indentation */
    GString *body;
    GPtrArray *imports; /* lines that the test needs */
} Pen;

/* Whether imports start from this folder. */
static gboolean is_on_path(const Desk *desk, const char *folder)
{
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *whole = g_build_filename(desk->root, folder, NULL);
    g_autofree char *project = python_find_root(whole);
    g_autofree char *own = g_path_get_dirname(desk->path);

    return g_str_equal(folder, ".") ||
           (!path_exists(whole, "__init__.py") &&
            (g_str_equal(name, "src") || project != NULL || g_str_equal(folder, own)));
}

static char *module_name(const Desk *desk, const char *path)
{
    g_autofree char *top = g_path_get_dirname(path);

    while (!is_on_path(desk, top)) {
        g_autofree char *inner = g_steal_pointer(&top);

        top = g_path_get_dirname(inner);
    }

    const char *rest = g_str_equal(top, ".") ? path : path + strlen(top) + 1;
    const char *ending = g_str_has_suffix(rest, "/__init__.py") ? "/__init__.py" : ".py";

    return g_strdelimit(g_strndup(rest, strlen(rest) - strlen(ending)), "/", '.');
}

/* Whether an import at the top level binds this name already. */
static gboolean imports(const Source *source, const char *name)
{
    for (const Node *statement = source != NULL ? node_child(source->root, SLOT_STATEMENT) : NULL;
         statement != NULL; statement = node_next(statement))
        EACH_UNDER (node, statement)
            if (node_is(statement, IS(IMPORT)) && node_has(node, NODE_BINDS) &&
                text_is(source_text(source, node), name))
                return TRUE;
    return FALSE;
}

/* `module` is NULL to import the name itself. */
static void need(Pen *pen, const char *module, const char *name, const char *local)
{
    gboolean renamed = !g_str_equal(name, local);
    char *line = module == NULL ? g_strdup_printf("import %s\n", name)
                                : g_strdup_printf("from %s import %s%s%s\n", module, name,
                                                  renamed ? " as " : "", renamed ? local : "");

    if (imports(pen->desk->source, local) ||
        g_ptr_array_find_with_equal_func(pen->imports, line, g_str_equal, NULL))
        g_free(line);
    else
        g_ptr_array_insert(pen->imports, module == NULL ? 0 : -1, line);
}

static void write_equals(Pen *pen, const json_t *clause)
{
    static const struct {
        const char *kinds, *function, *method;
    } forms[] = {
        {"null boolean step", "assert %1 is %2\n", "self.assertIs(%1, %2)\n"},
        {"double", "assert %1 == pytest.approx(%2)\n", "self.assertAlmostEqual(%1, %2)\n"},
        {"iterator", "assert list(%1) == %2\n", "self.assertEqual(list(%1), %2)\n"},
        {NULL, "assert %1 == %2\n", "self.assertEqual(%1, %2)\n"},
    };
    Text kind = text_of(sketch_text(clause, "kind"));
    const char *spelled = sketch_text(clause, "expected");
    g_autofree char *expected =
        text_is(kind, "iterator") /* spelled `iter([...])` */
            ? g_strndup(spelled + strlen("iter("), strlen(spelled) - strlen("iter()"))
            : g_strdup(spelled);
    gsize row = 0;

    while (forms[row].kinds != NULL && !text_among(kind, forms[row].kinds))
        row++;
    if (text_is(kind, "double") && !pen->is_method)
        need(pen, NULL, "pytest", "pytest");
    FILL(pen->body, pen->is_method ? forms[row].method : forms[row].function,
         sketch_text(clause, "code"), expected);
}

static void write_throws(Pen *pen, const json_t *clause)
{
    const char *type = sketch_text(clause, "type");
    const char *dot = strrchr(type, '.');
    const char *message = sketch_text(clause, "message");
    g_autofree char *module = dot != NULL ? g_strndup(type, dot - type) : NULL;

    if (dot != NULL)
        need(pen, module, dot + 1, dot + 1);
    if (!pen->is_method)
        need(pen, NULL, "pytest", "pytest");
    FILL(pen->body, "with %1(%2)%3:\n%4%5%6\n",
         pen->is_method ? "self.assertRaises" : "pytest.raises", dot != NULL ? dot + 1 : type,
         *message != '\0' ? " as caught" : "", pen->unit,
         json_is_true(json_object_get(clause, "waits")) ? "await " : "",
         sketch_text(clause, "code"));
    if (*message != '\0')
        FILL(pen->body,
             pen->is_method ? "self.assertEqual(str(caught.exception), %1)\n"
                            : "assert str(caught.value) == %1\n",
             message);
}

static void write_body(Pen *pen, const json_t *sketch)
{
    gsize i;
    json_t *clause;

    json_array_foreach (json_object_get(sketch, "clauses"), i, clause) {
        if (g_str_equal(sketch_text(clause, "is"), "equals"))
            write_equals(pen, clause);
        else if (g_str_equal(sketch_text(clause, "is"), "throws"))
            write_throws(pen, clause);
        else
            FILL(pen->body, "%1\n", sketch_text(clause, "code"));
    }
    if (!json_is_true(json_object_get(sketch, "waits")))
        return;

    /* This needs no plugin. */
    g_autofree char *steps = writer_indent(pen->body->str, text_of(pen->unit));

    need(pen, NULL, "asyncio", "asyncio");
    g_string_printf(pen->body, "async def steps():\n%s\nasyncio.run(steps())\n", steps);
}

static gboolean defines(const Source *source, const char *name)
{
    for (const Node *node = source != NULL ? source->root : NULL;
         node != NULL && node_holds(source->root, node); node++)
        if (node_is(node, IS(FUNCTION)) && text_is(source_function_name(source, node), name))
            return TRUE;
    return FALSE;
}

static char *name_test(const Source *source, const json_t *sketch)
{
    static const char *const signs[][2] = {
        {" == ", " is "},         {" != ", " is not "},     {" <= ", " at most "},
        {" >= ", " at least "},   {" < ", " below "},       {" > ", " above "},
        {" -", " minus "},        {"[]", " empty list "},   {"{}", " empty dict "},
        {"\"\"", " empty text "}, {" throws ", " raises "}, {" rejects with ", " raises "},
    };
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GString) stem = g_string_new("test");

    g_string_printf(words, " %s %s", sketch_text(sketch, "subject"), sketch_text(sketch, "title"));
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        g_string_replace(words, signs[i][0], signs[i][1], 0);
    for (const char *at = words->str + 1; *at != '\0'; at++) {
        gboolean starts_word = g_ascii_isalnum(*at) && !g_ascii_isalnum(at[-1]);

        if (starts_word && stem->len > LONGEST_NAME)
            break;
        if (g_ascii_isalnum(*at))
            g_string_append_printf(stem, "%s%c", starts_word ? "_" : "", g_ascii_tolower(*at));
    }

    char *name = g_strdup(stem->str);

    for (guint i = 2; defines(source, name); i++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", stem->str, i);
    }
    return name;
}

/* The last class at the top level that extends a TestCase, if the file has no other kind of test.
 */
static const Node *test_case_in(const Source *source)
{
    const Node *found = NULL;

    for (const Node *statement = source != NULL ? node_child(source->root, SLOT_STATEMENT) : NULL;
         statement != NULL; statement = node_next(statement)) {
        Text name = source_text(source, node_child(statement, SLOT_NAME));

        if (node_is(statement, IS(FUNCTION)) && name.size > 4 && memcmp(name.data, "test", 4) == 0)
            return NULL;
        if (node_is(statement, IS(CLASS)) && node_has(statement, NODE_OPAQUE))
            found = statement;
    }
    return found;
}

/* After the last import, or else the docstring. */
static void add_imports(const Pen *pen, GArray *insertions)
{
    const Source *source = pen->desk->source;
    const Node *last = NULL;
    g_autofree char *lines = g_strjoinv("", (GStrv)pen->imports->pdata);

    EACH_CHILD (statement, source->root)
        if (node_is(statement, IS(IMPORT)) ||
            (node_has(statement, NODE_PINNED) && node_has(statement, NODE_FROZEN)))
            last = statement;
    if (*lines != '\0' && last != NULL)
        insertions_add(insertions, source_line_end(source, last->end), "\n%s", g_strchomp(lines));
    else if (*lines != '\0')
        insertions_add(insertions, source->root->size > 1 ? source->root[1].start : 0, "%s\n\n",
                       lines);
}

/* After a TestCase's last method, or the last definition: `if __name__ == ...` stays last. */
static GBytes *add_to_file(const Pen *pen, const char *code)
{
    const Source *source = pen->desk->source;
    const Node *last = test_case_in(source);
    g_autoptr(GArray) insertions = insertions_new();
    g_autofree char *lines =
        g_strchomp(writer_indent(code, text_of(last != NULL ? pen->unit : "")));

    EACH_CHILD (statement, source->root)
        if (!pen->is_method && !node_is(statement, IS(IF)))
            last = statement;
    add_imports(pen, insertions);
    insertions_add(insertions,
                   last != NULL ? source_line_end(source, last->end) : source->text.size, "%s%s",
                   pen->is_method ? "\n\n" : "\n\n\n", lines);
    return insertions_apply(source, insertions);
}

static GBytes *start_file(Pen *pen, const char *class, const char *code)
{
    GString *text = g_string_new(NULL);
    g_autofree char *lines = writer_indent(code, text_of(pen->is_method ? pen->unit : ""));

    if (pen->is_method)
        need(pen, NULL, "unittest", "unittest");
    for (guint i = 0; i < pen->imports->len; i++)
        g_string_append(text, pen->imports->pdata[i]);
    FILL(text, pen->is_method ? "\n\nclass %2(unittest.TestCase):\n%1" : "\n\n%1", lines, class);
    return g_string_free_to_bytes(text);
}

static void write_test(const Desk *desk, const json_t *sketch, Penned *penned)
{
    const Node *home = test_case_in(desk->source);
    g_autofree char *unit = writer_indent_unit(desk->model, "    ");
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    Pen pen = {desk,
               home != NULL || (desk->source == NULL && (test_case_in(desk->model) != NULL ||
                                                         g_str_equal(desk->framework, "unittest"))),
               unit, body, lines};
    g_autofree char *name = name_test(desk->source, sketch);
    gsize i;
    json_t *import;

    json_array_foreach (json_object_get(sketch, "imports"), i, import) {
        g_autofree char *module = module_name(desk, sketch_text(import, "module"));

        need(&pen, module, sketch_text(import, "name"), sketch_text(import, "local"));
    }
    write_body(&pen, sketch);

    g_autofree char *indented = writer_indent(body->str, text_of(unit));

    penned->code = g_strdup_printf("def %s(%s):\n%s", name, pen.is_method ? "self" : "", indented);
    penned->text = desk->source != NULL ? add_to_file(&pen, penned->code)
                                        : start_file(&pen, "Tests", penned->code);
    penned->name = g_steal_pointer(&name);
    penned->whole_name = !pen.is_method;
}

static char *new_path(const char *root, const Source *subject, const Source *model)
{
    g_autofree char *folder = model != NULL ? g_path_get_dirname(model->path) : g_strdup("tests");
    g_autofree char *package = g_path_get_dirname(subject->path);
    g_autofree char *stem = g_path_get_basename(
        g_str_has_suffix(subject->path, "/__init__.py") ? package : subject->path);
    g_autofree char *whole = g_build_filename(root, folder, NULL);
    g_autofree char *name = NULL;

    stem[strcspn(stem, ".")] = '\0';
    for (guint i = 1; name == NULL || path_exists(whole, name); i++) {
        g_free(name);
        name = i == 1 ? g_strdup_printf("test_%s.py", stem)
                      : g_strdup_printf("test_%s_%u.py", stem, i);
    }
    return g_build_filename(g_str_equal(folder, ".") ? "" : folder, name, NULL);
}

/* A module whose doctests are run is a test file too. */
static gboolean suits(const Source *tests, const Source *subject G_GNUC_UNUSED)
{
    g_autofree char *name = g_path_get_basename(tests->path);

    return g_str_has_prefix(name, "test") || g_str_has_suffix(name, "_test.py");
}

const TestWriter python_writer = {
    .new_path = new_path,
    .suits = suits,
    .write = write_test,
    .dotted = "instance",
    .indexed = "list record",
    .length = "len(%1)",
};
