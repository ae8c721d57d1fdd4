#include "lang/js/habits.h"

#include <string.h>

#include "lang/js/package.h"

static Text unquoted(const Source *source, const Node *string)
{
    return source_slice(source, string->start + 1, string->end - 1);
}

static void bind(Habits *habits, Text local, Text specifier, Text member, const Node *item)
{
    Binding binding = {local, specifier, member, item};

    g_array_append_val(habits->bindings, binding);
}

/* `{a, b: c}` or `{a, b as c}`. */
static void bind_list(Habits *habits, const Source *source, const Node *list, Text specifier)
{
    EACH_CHILD (item, list) {
        const Node *first = item->size > 1 ? item + 1 : item;
        const Node *last = item + item->size - 1;

        if (item->size <= 3 && node_is(last, IS(NAME)) &&
            !text_among(source_token(source, item), "type = ..."))
            bind(habits, source_text(source, last), specifier, source_text(source, first), item);
    }
}

static void read_import(Habits *habits, const Source *source, const Node *import)
{
    const Node *string = import + import->size - 1;

    habits->is_module = TRUE;
    habits->last_import = import;
    if (!node_is(string, IS(STRING)) || !node_is(import + 1, IS(PATTERN)) ||
        strncmp(source->text.data + import->start, "import type", strlen("import type")) == 0)
        return;
    EACH_CHILD (part, import + 1) {
        Text specifier = unquoted(source, string);

        if (node_is(part, IS(NAME)))
            bind(habits, source_text(source, part), specifier, text_of("default"), NULL);
        else if (source->text.data[part->start] == '*')
            bind(habits, source_text(source, part + 1), specifier, text_of(""), NULL);
        else
            bind_list(habits, source, part, specifier);
    }
}

static void read_require(Habits *habits, const Source *source, const Node *declarator)
{
    const Node *name = node_child(declarator, SLOT_NAME);
    const Node *value = node_child(declarator, SLOT_VALUE);
    const Node *call = node_is(value, IS(MEMBER)) ? node_child(value, SLOT_OBJECT) : value;
    const Node *string = node_child(node_child(call, SLOT_ARGUMENTS), SLOT_ITEM);

    if (!node_is(string, IS(STRING)) ||
        !text_is(source_text(source, node_child(call, SLOT_CALLEE)), "require"))
        return;
    habits->last_import = node_parent(declarator);
    if (node_is(name, IS(NAME)))
        bind(habits, source_text(source, name), unquoted(source, string),
             source_text(source, call != value ? node_child(value, SLOT_KEY) : NULL), NULL);
    else if (call == value)
        bind_list(habits, source, name, unquoted(source, string));
}

static void read_bindings(Habits *habits, const Source *source)
{
    EACH_CHILD (statement, source->root) {
        if (node_has(statement, NODE_PINNED))
            habits->last_import = statement;
        else if (node_is(statement, IS(IMPORT)))
            read_import(habits, source, statement);
        else if (node_is(statement, IS(DECLARATION)))
            EACH_CHILD (declarator, statement)
                read_require(habits, source, declarator);
    }
}

const Node *habits_callback(const Node *call)
{
    const Node *arguments = node_is(call, IS(CALL)) ? node_child(call, SLOT_ARGUMENTS) : NULL;

    if (arguments == NULL || !node_is(node_child(arguments, SLOT_ITEM), IS(STRING) | IS(TEMPLATE)))
        return NULL;
    EACH_CHILD (argument, arguments)
        if (node_is(argument, IS(FUNCTION)))
            return argument;
    return NULL;
}

gboolean habits_is_group(const Source *source, const Node *call)
{
    return habits_callback(call) != NULL &&
           text_among(source_text(source, node_child(call, SLOT_CALLEE)), "describe suite context");
}

static void read_test(Habits *habits, const Source *source, const Node *call)
{
    const Node *function = habits_callback(call);
    Text callee = source_text(source, node_child(call, SLOT_CALLEE));
    Text head = source_slice(source, function->start, node_child(function, SLOT_BODY)->start);

    if (habits->declare != NULL || !text_among(callee, "it test specify tape"))
        return;
    habits->declare = text_copy(callee);
    habits->arrows = memmem(head.data, head.size, "=>", 2) != NULL;
    habits->semicolons = source->text.data[node_parent(call)->end - 1] == ';';
}

static void read_style(Habits *habits, const Source *source)
{
    int quotes = 0;
    int variables = 0;

    EACH_UNDER (node, source->root) {
        if (node_is(node, IS(STRING)))
            quotes += source->text.data[node->start] == '"' ? 1 : -1;
        else if (node_is(node, IS(DECLARATION)))
            variables += node_has(node, NODE_HOISTED) ? 1 : -1;
        else if (habits_callback(node) != NULL && node_is(node_parent(node), IS(EFFECT)))
            read_test(habits, source, node);
    }
    habits->double_quotes = quotes > 0;
    habits->uses_var = variables > 0;
}

static guint count_text(const Source *source, const char *text)
{
    guint count = 0;

    for (const char *at = source != NULL ? source->text.data : NULL;
         at != NULL &&
         (at = memmem(at, source->text.data + source->text.size - at, text, strlen(text))) != NULL;
         at++)
        count++;
    return count;
}

static gboolean is_chai_assert(const Habits *habits)
{
    EACH_BINDING(binding, habits)
    if (text_is(binding->local, "assert"))
        return text_is(binding->specifier, "chai");
    /* It is `chai.assert`, under a name of its own. */
    EACH_BINDING(binding, habits)
    if (text_is(binding->specifier, "chai"))
        return TRUE;
    return FALSE;
}

static void read_asserts(Habits *habits, const Desk *desk)
{
    guint expects = count_text(desk->model, "expect(");
    guint shoulds = count_text(desk->model, ".should.");
    guint asserts = count_text(desk->model, "assert.") + count_text(desk->model, "assert(");
    gboolean has_expect = text_among(text_of(desk->framework), "jest vitest");

    if (g_str_equal(desk->framework, "tape"))
        habits->asserts = ASSERTS_TAPE;
    else if (shoulds > MAX(expects, asserts))
        habits->asserts = ASSERTS_CHAI_SHOULD;
    else if (expects > asserts || (has_expect && asserts == 0))
        habits->asserts =
            count_text(desk->model, ").to.") > 0 ? ASSERTS_CHAI_EXPECT : ASSERTS_EXPECT;
    else
        habits->asserts = asserts > 0 && is_chai_assert(habits) ? ASSERTS_CHAI : ASSERTS_NODE;
    habits->asserter = g_strdup(habits->asserts == ASSERTS_TAPE   ? "t"
                                : habits->asserts <= ASSERTS_CHAI ? "assert"
                                                                  : "expect");
}

static gboolean is_in_module_package(const Desk *desk)
{
    g_autofree char *folder = g_strdup(desk->path);

    do {
        *(strrchr(folder, '/') != NULL ? strrchr(folder, '/') : folder) = '\0';

        g_autoptr(Package) package = package_load(desk->root, folder, NULL);

        if (package != NULL)
            return g_strcmp0(package_string(package, "type"), "module") == 0;
    } while (*folder != '\0');
    return FALSE;
}

void habits_read(Habits *habits, const Desk *desk)
{
    const char *extension = strrchr(desk->path, '.') + 1;

    *habits = (Habits){.bindings = g_array_new(FALSE, FALSE, sizeof(Binding)),
                       .arrows = TRUE,
                       .semicolons = TRUE,
                       .indent = writer_indent_unit(desk->model, "  ")};
    if (desk->model != NULL) {
        read_bindings(habits, desk->model);
        read_style(habits, desk->model);
    }
    if (habits->bindings->len == 0)
        habits->is_module |= text_among(text_of(extension), "mjs mts ts tsx") ||
                             g_str_equal(desk->framework, "vitest") ||
                             (extension[0] != 'c' && is_in_module_package(desk));
    habits->names_extensions = habits->is_module && strchr(extension, 't') == NULL;
    EACH_BINDING(binding, habits)
    {
        g_autofree char *specifier = text_copy(binding->specifier);

        if (*specifier == '.' && !g_str_has_suffix(specifier, "/") &&
            !g_str_has_suffix(specifier, "."))
            habits->names_extensions = g_regex_match_simple("\\.[cm]?[jt]sx?$", specifier, 0, 0);
    }
    if (habits->declare == NULL)
        habits->declare = g_strdup(g_str_equal(desk->framework, "mocha") ? "it" : "test");
    read_asserts(habits, desk);
}

void habits_clear(Habits *habits)
{
    g_clear_pointer(&habits->bindings, g_array_unref);
    g_free(habits->indent);
    g_free(habits->declare);
    g_free(habits->asserter);
}
