/* Writes a sketch as a JUnit test, with the version, assertions and layout of its file. */
#include <string.h>

#include "lang/java/imports.h"
#include "lang/java/java.h"

enum { LONGEST_NAME = 64 };

typedef struct {
    const char *sign; /* a regular expression that its files match */
    const char *package, *asserts, *annotation, *base;
} JUnit;

static const JUnit junits[] = {
    {"org\\.junit\\.jupiter", "org.junit.jupiter.api", "Assertions", "Test", NULL},
    {"@(org\\.junit\\.)?Test\\b", "org.junit", "Assert", "Test", NULL},
    {"", "junit.framework", NULL, NULL, "TestCase"},
};
#define JUPITER (&junits[0])

/* In each phrase, %1 is the code and %2 the expected value. */
typedef struct {
    const char *sign;
    const char *owner; /* of assertThat() */
    const char *equal, *yes, *no, *null, *same;
} Library;

#define FLUENT(same)                                                                       \
    "assertThat(%1).isEqualTo(%2)", "assertThat(%1).isTrue()", "assertThat(%1).isFalse()", \
        "assertThat(%1).isNull()", "assertThat(%1)." same "(%2)"

static const Library libraries[] = {
    {"org\\.assertj", "org.assertj.core.api.Assertions", FLUENT("isSameAs")},
    {"com\\.google\\.common\\.truth", "com.google.common.truth.Truth", FLUENT("isEqualTo")},
    {"org\\.hamcrest", "org.hamcrest.MatcherAssert", "assertThat(%1, equalTo(%2))",
     "assertThat(%1, equalTo(true))", "assertThat(%1, equalTo(false))",
     "assertThat(%1, nullValue())", "assertThat(%1, sameInstance(%2))"},
    {"", NULL, "assertEquals(%2, %1)", "assertTrue(%1)", "assertFalse(%1)", "assertNull(%1)",
     "assertSame(%2, %1)"},
};
#define JUNITS_OWN (&libraries[G_N_ELEMENTS(libraries) - 1])

typedef struct {
    const Source *model;
    const JUnit *junit;
    const Library *library;
    const char *indent;
    JavaImports *imports;
    GHashTable *renamed;
    GString *out;
} Pen;

static const JUnit *junit_of(const Desk *desk)
{
    const JUnit *junit = junits;

    if (desk->model == NULL)
        return g_str_equal(desk->framework, "junit5") ? JUPITER : JUPITER + 1;
    while (java_count(desk->model, junit->sign) == 0)
        junit++;
    return junit;
}

static const Library *library_of(const Source *model)
{
    const Library *library = libraries;

    if (java_count(model, "\\bassertThat\\(") <= java_count(model, "\\bassert(Equals|True)\\("))
        return JUNITS_OWN;
    while (java_count(model, library->sign) == 0)
        library++;
    return library;
}

static char *name_class(const Pen *pen, const char *whole)
{
    const char *dot = strrchr(whole, '.');
    g_autofree char *package = g_strndup(whole, dot != NULL ? dot - whole : 0);

    return java_imports_class(pen->imports, package, dot != NULL ? dot + 1 : whole);
}

/* What goes before a call of one of the assertions' methods. NULL if the name is none of those. */
static char *qualifier_of(const Pen *pen, Text name)
{
    g_autofree char *method = text_copy(name);
    g_autofree char *asserts = g_strconcat(pen->junit->package, ".", pen->junit->asserts, NULL);

    if (text_among(name, "equalTo nullValue sameInstance"))
        java_imports_method(pen->imports, "org.hamcrest.CoreMatchers", method);
    if (!g_str_has_prefix(method, "assert") && !g_str_equal(method, "fail"))
        return NULL;

    gboolean is_fluent = g_str_has_prefix(method, "assertThat");

    if (!is_fluent && pen->junit->asserts == NULL)
        return NULL;
    if (2 * java_count(pen->model, "\\b(Assert|Assertions|Truth)\\.assert\\w+\\(") >
        java_count(pen->model, "\\bassert\\w+\\("))
        return name_class(pen, is_fluent ? pen->library->owner : asserts);
    java_imports_method(pen->imports, is_fluent ? pen->library->owner : asserts, method);
    return NULL;
}

/* Java indents a continued line twice, and keeps the last bracket on the last line. */
static void wrap(const Pen *pen, gsize start)
{
    g_autofree char *twice = g_strconcat(pen->indent, pen->indent, NULL);
    g_autofree char *ending = g_strconcat("\n", pen->indent, ")", NULL);

    writer_wrap(pen->out, start, pen->indent, twice);
    if (g_str_has_suffix(pen->out->str, ending))
        g_string_append_c(g_string_truncate(pen->out, pen->out->len - strlen(ending)), ')');
}

/* Lines of the test's body. A tab in the template is one level of indentation. */
static void say(const Pen *pen, const char *template, const char *const *parts)
{
    g_autoptr(GString) lines = g_string_new(pen->indent);
    Text rest = text_of(template);
    const char *copied = template;
    gsize start = pen->out->len;

    for (Text token; text_next_token(&rest, &token);) {
        g_autofree char *qualifier = *rest.data == '(' ? qualifier_of(pen, token) : NULL;

        g_string_append_len(lines, copied, token.data - copied);
        g_string_append_printf(lines, "%s%s", qualifier ? qualifier : "", qualifier ? "." : "");
        copied = token.data;
    }
    g_string_append(lines, copied);

    g_autofree char *line_break = g_strconcat("\n", pen->indent, NULL);

    g_string_replace(lines, "\t", "%9", 0);
    g_string_replace(lines, "\n", line_break, 0);
    g_string_replace(lines, "%9", pen->indent, 0);
    text_fill(pen->out, lines->str, parts);
    if (strchr(pen->out->str + start, '\n') == NULL)
        wrap(pen, start);
    g_string_append(pen->out, g_str_has_suffix(template, "}") ? "\n" : ";\n");
}
#define SAY(pen, template, ...) say(pen, template, (const char *const[]){__VA_ARGS__})

/* JUnit's own assertions compare fractions only with a tolerance, and arrays only by name. */
static const char *phrase_for(const Pen *pen, const char *kind, const char *expected)
{
    const Library *library = pen->library;
    gboolean is_real = text_among(text_of(kind), "double float") ||
                       g_regex_match_simple("^(Double|Float)\\.[A-Z]|^new (double|float)\\[\\] ",
                                            expected, G_REGEX_RAW, 0);

    if (g_str_equal(kind, "boolean"))
        return g_str_equal(expected, "true") ? library->yes : library->no;
    if (text_among(text_of(kind), "null step"))
        return *kind == 'n' ? library->null : library->same;
    if (library != JUNITS_OWN)
        return library->equal;
    if (!g_str_equal(kind, "array"))
        return is_real ? "assertEquals(%2, %1, %3)" : library->equal;
    if (pen->junit->asserts == NULL)
        return "assertTrue(java.util.Objects.deepEquals(%2, %1))";
    return is_real ? "assertArrayEquals(%2, %1, %3)" : "assertArrayEquals(%2, %1)";
}

static void write_equality(const Pen *pen, const char *code, const char *kind, const char *expected)
{
    gboolean is_tiny = strstr(expected, "e-") != NULL;

    SAY(pen, phrase_for(pen, kind, expected), code, expected,
        is_tiny                               ? "0"
        : g_str_has_prefix(expected, "new f") ? "1e-6f"
                                              : "1e-9");
}

static void write_throw(const Pen *pen, const json_t *clause, const char *code)
{
    const char *message = json_string_value(json_object_get(clause, "message"));
    g_autofree char *type = name_class(pen, sketch_text(clause, "type"));

    if (pen->junit == JUPITER || java_count(pen->model, "\\bassertThrows\\(") > 0) {
        SAY(pen,
            message != NULL ? "%2 thrown =\n\t\tassertThrows(%2.class, () -> %1)"
                            : "assertThrows(%2.class, () -> %1)",
            code, type);
        if (message != NULL)
            write_equality(pen, "thrown.getMessage()", "string", message);
        return;
    }

    g_autofree char *check = g_strconcat("\n\t", pen->library->equal, ";", NULL);
    g_autofree char *template =
        g_strconcat("try {\n\t%3;\n\tfail();\n} catch (%4 thrown) {",
                    message != NULL ? check : "\n\t// As it should.", "\n}", NULL);

    SAY(pen, template, "thrown.getMessage()", message, code, type);
}

/* Puts each method of a made-up subclass on a line of its own. */
static char *unfold(const Pen *pen, const char *code)
{
    GString *out = g_string_new(NULL);
    const char *copied = code;
    Text rest = text_of(code);
    gboolean has_methods = FALSE;
    int depth = 0;

    for (Text token; text_next_token(&rest, &token);) {
        gboolean opens = depth == 1 && text_is(token, "public");

        depth += text_is(token, "{") - text_is(token, "}");
        has_methods |= opens;
        if (!opens && !(has_methods && depth == 0 && text_is(token, "}")))
            continue;
        g_string_append_len(out, copied, token.data - 1 - copied);
        g_string_append_printf(out, "\n%s%s%s", pen->indent, opens ? pen->indent : "",
                               opens ? "@Override " : "");
        copied = token.data;
        has_methods = opens;
    }
    return g_string_free(g_string_append(out, copied), FALSE);
}

static void write_clause(const Pen *pen, const json_t *clause)
{
    g_autofree char *named = writer_rename(sketch_text(clause, "code"), pen->renamed);
    g_autofree char *code = unfold(pen, named);
    g_autofree char *expected = writer_rename(sketch_text(clause, "expected"), pen->renamed);
    const char *is = sketch_text(clause, "is");

    if (g_str_equal(is, "equals"))
        write_equality(pen, code, sketch_text(clause, "kind"), expected);
    else if (g_str_equal(is, "throws"))
        write_throw(pen, clause, code);
    else
        SAY(pen, "%1", code);
}

static void write_test(const Pen *pen, const json_t *sketch, const char *name)
{
    gboolean is_open = pen->junit != JUPITER || java_count(pen->model, "@Test\\s+public\\b") > 0;
    gboolean opens_below = java_count(pen->model, "\\)[\\w ,]*\\r?\\n\\s*\\{") >
                           java_count(pen->model, "\\)[\\w ,]*\\{");
    const json_t *clause;
    gsize i;

    if (pen->junit->annotation != NULL) {
        g_autofree char *annotation =
            java_imports_class(pen->imports, pen->junit->package, pen->junit->annotation);

        g_string_append_printf(pen->out, "@%s\n", annotation);
    }
    g_string_append_printf(pen->out, "%svoid %s() throws Exception%s{\n", is_open ? "public " : "",
                           name, opens_below ? "\n" : " ");
    json_array_foreach (json_object_get(sketch, "clauses"), i, clause)
        write_clause(pen, clause);
    g_string_append(pen->out, "}\n");
}

/* `returns -1 when n <= 0` gives ReturnsMinus1WhenNAtMost0. */
static void add_words(GString *name, const char *title)
{
    static const char *const signs[][2] = {
        {"\"\"", " empty "}, {"<=", " at most "}, {">=", " at least "}, {"==", " is "},
        {"!=", " is not "},  {"&&", " and "},     {"||", " or "},       {" < ", " below "},
        {" > ", " above "},  {" -", " minus "},   {"0.", "0 point "},   {"!", " not "},
    };
    g_autoptr(GString) text = g_string_new(title);

    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        g_string_replace(text, signs[i][0], signs[i][1], 0);
    for (const char *at = text->str; *at != '\0'; at++) {
        gboolean starts = at == text->str || !g_ascii_isalnum(at[-1]);

        if (starts && name->len >= LONGEST_NAME)
            break;
        if (g_ascii_isalnum(*at))
            g_string_append_c(name, starts ? g_ascii_toupper(*at) : *at);
    }
}

static char *choose_name(const Pen *pen, const Source *source, const json_t *sketch)
{
    gboolean is_prefixed =
        pen->junit->annotation == NULL ||
        2 * java_count(pen->model, "\\bvoid\\s+test") > java_count(pen->model, "@Test\\b");
    g_autoptr(GString) plain = g_string_new(is_prefixed ? "test" : "");

    add_words(plain, sketch_text(sketch, "subject"));
    add_words(plain, sketch_text(sketch, "title"));
    text_decapitalize(plain->str);

    char *name = g_strdup(plain->str);

    for (guint i = 2; memmem(source->text.data, source->text.size, name, strlen(name)); i++) {
        g_free(name);
        name = g_strdup_printf("%sCase%u", plain->str, i);
    }
    return name;
}

static char *class_name_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return g_strndup(name, strcspn(name, "."));
}

/* The class that a file is named after, or NULL. */
static const Node *host_of(const Source *source)
{
    g_autofree char *name = class_name_of(source->path);

    EACH_CHILD (node, source->root)
        if (node_is(node, IS(CLASS)) &&
            text_is(source_text(source, node_child(node, SLOT_NAME)), name))
            return node;
    return NULL;
}

/* That of a class's members. The source may be NULL. */
static char *indent_of(const Source *source)
{
    const Node *host = source != NULL ? host_of(source) : NULL;

    if (host != NULL)
        EACH_CHILD (member, host)
            if (node_is(member, IS(FUNCTION)) && source_indent(source, member->start).size > 0)
                return text_copy(source_indent(source, member->start));
    return g_strdup("    ");
}

/* Where a file's packages start, by its own package; with a slash at the end unless it is "". */
static char *root_of(const Source *source)
{
    g_autofree char *package = g_strdelimit(java_package_of(source), ".", '/');
    g_autofree char *name = g_path_get_basename(source->path);
    g_autofree char *below = g_build_filename(package, name, NULL);

    return g_strndup(source->path,
                     strlen(source->path) -
                         strlen(g_str_has_suffix(source->path, below) ? below : name));
}

/* By the model's root. Without one, the folder ends in the package of what the sketch calls. */
static char *package_for(const Desk *desk, const json_t *sketch)
{
    g_autofree char *folder = g_strdelimit(g_path_get_dirname(desk->path), "/", '.');
    g_autofree char *root = desk->model != NULL ? root_of(desk->model) : NULL;
    const json_t *import;
    gsize i;

    if (root != NULL)
        return strchr(desk->path + strlen(root), '/') ? g_strdup(folder + strlen(root)) : NULL;
    json_array_foreach (json_object_get(sketch, "imports"), i, import) {
        g_autofree char *ending = g_strconcat(".", sketch_text(import, "module"), NULL);

        if (g_str_has_suffix(folder, ending))
            return g_strdup(ending + 1);
    }
    return NULL;
}

static Source *new_class(const Desk *desk, const json_t *sketch, const JUnit *junit)
{
    g_autofree char *name = class_name_of(desk->path);
    g_autofree char *package = desk->source == NULL ? package_for(desk, sketch) : NULL;
    GString *text = g_string_new(NULL);

    if (package != NULL)
        g_string_append_printf(text, "package %s;\n\n", package);
    if (junit->base != NULL)
        g_string_append_printf(text, "import %s.%s;\n\n", junit->package, junit->base);
    g_string_append_printf(text, "%sclass %s%s%s {\n}\n", junit == JUPITER ? "" : "public ", name,
                           junit->base != NULL ? " extends " : "", junit->base ? junit->base : "");

    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);

    return source_new(&language_java, desk->path, bytes, NULL);
}

static GHashTable *import_subjects(JavaImports *imports, const json_t *sketch)
{
    GHashTable *renamed = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const json_t *import;
    gsize i;

    json_array_foreach (json_object_get(sketch, "imports"), i, import)
        g_hash_table_insert(renamed, (gpointer)sketch_text(import, "local"),
                            java_imports_class(imports, sketch_text(import, "module"),
                                               sketch_text(import, "name")));
    return renamed;
}

static void write_sketch(const Desk *desk, const json_t *sketch, Penned *penned)
{
    const JUnit *junit = junit_of(desk);
    g_autoptr(Source) blank = new_class(desk, sketch, junit);
    const Source *source = desk->source != NULL && host_of(desk->source) ? desk->source : blank;
    g_autoptr(JavaImports) imports = java_imports_new(source);
    g_autoptr(GHashTable) renamed = import_subjects(imports, sketch);
    g_autoptr(GArray) insertions = insertions_new();
    g_autofree char *indent = indent_of(desk->model);
    g_autofree char *class = class_name_of(desk->path);
    Pen pen = {desk->model, junit,   library_of(desk->model), indent,
               imports,     renamed, g_string_new(NULL)};
    g_autofree char *name = choose_name(&pen, source, sketch);

    write_test(&pen, sketch, name);
    penned->code = g_string_free(pen.out, FALSE);
    penned->name = g_strconcat(class, ".", name, NULL);
    penned->whole_name = TRUE;

    g_autofree char *lines = writer_indent(penned->code, text_of(indent));

    java_imports_insert(imports, insertions);
    insertions_append_to(insertions, source, host_of(source), lines);
    penned->text = insertions_apply(source, insertions);
}

/* A test may use what only the subject's package can see, and must run once, by itself. */
static gboolean suits(const Source *tests, const Source *subject)
{
    g_autofree char *own = java_package_of(tests);
    g_autofree char *sought = java_package_of(subject);
    const Node *host = host_of(tests);

    if (host == NULL || !g_str_equal(own, sought))
        return FALSE;
    EACH_UNDER (node, tests->root)
        if (node_has(node, NODE_ERROR))
            return FALSE;
    return !source_has_modifier(tests, host, "abstract", NULL) &&
           java_count(tests, "@RunWith\\((?!JUnit4|Mockito)|@Disabled\\s+(public )?class") == 0 &&
           java_count(tests, "@(org\\.junit\\.\\S*)?Test\\b|\\bvoid\\s+test") > 0;
}

/* Under the model's root, in the subject's package, and named as the model is. */
static char *new_path(const char *root, const Source *subject, const Source *model)
{
    g_autofree char *top = model != NULL ? root_of(model) : g_strdup("");
    g_autofree char *package = g_strdelimit(java_package_of(subject), ".", '/');
    g_autofree char *stem = class_name_of(subject->path);
    g_autofree char *like = class_name_of(model != NULL ? model->path : "Test");
    const char *after = g_str_has_suffix(like, "Tests") ? "Tests"
                        : g_str_has_suffix(like, "Test") || !g_str_has_prefix(like, "Test") ? "Test"
                                                                                            : "";

    for (guint i = 1;; i++) {
        g_autofree char *number = i > 1 ? g_strdup_printf("%u", i) : g_strdup("");
        g_autofree char *name =
            g_strconcat(*after != '\0' ? "" : "Test", stem, number, after, ".java", NULL);
        g_autofree char *path = g_build_filename(top, package, name, NULL);
        g_autofree char *whole = g_build_filename(root, path, NULL);

        if (!g_file_test(whole, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
}

const TestWriter java_writer = {new_path, suits, write_sketch, .dotted = "instance",
                                .length = "%1.size()"};
