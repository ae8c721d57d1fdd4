/* The parts of exploration that need no runner: contrast, shrinking and outlines. */
#include "behavior/outline.h"
#include "explore/contrast.h"
#include "explore/shrink.h"
#include "lang/js/js.h"
#include "tests/unit/unit.h"

#include <string.h>

/* With ' for ". */
static json_t *parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(json, JSON_DECODE_ANY, NULL);

    assert_non_null(value);
    return value;
}

#define INSTANCE(members) "{'is':'instance','type':'A','of':{" members "}}"

static void values_differ_only_in_what_users_see(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *before, *after;
        gboolean differ;
    } rows[] = {
        {"1", "2", TRUE},
        {"1", "'1'", TRUE},
        {"0.30000000000000004", "0.3", FALSE},
        {"0", "4.4e-16", FALSE},
        {"6.6e-34", "6.7e-34", TRUE},
        {"9007199254740992", "9007199254740993", TRUE},
        {"[1,2]", "[2,1]", TRUE},
        {"{'is':'record','of':{'a':1}}", "{'is':'record','of':{'a':1,'b':2}}", TRUE},
        {INSTANCE("'a':1"), INSTANCE("'a':2"), TRUE},
        {INSTANCE("'a':1,'cache':2"), INSTANCE("'a':1"), FALSE},
        {INSTANCE("'a':[1]"), INSTANCE("'a':{'is':'set','of':[1]}"), FALSE},
        {INSTANCE("'a':[1]"), INSTANCE("'a':null"), TRUE},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        json_auto_t *before = parse(rows[i].before);
        json_auto_t *after = parse(rows[i].after);

        if (contrast_values(before, after) != rows[i].differ)
            fail_msg("%s against %s", rows[i].before, rows[i].after);
    }
}

static GPtrArray *printing(const char *const *texts)
{
    GPtrArray *takes = g_ptr_array_new_with_free_func((GDestroyNotify)take_free);

    for (; *texts != NULL; texts++) {
        json_auto_t *message =
            json_pack("{ss s{s{ss}}}", "ending", "returned", "account", "output", "out", *texts);

        g_ptr_array_add(takes, take_read(message));
    }
    return takes;
}

#define PRINTING(...) printing((const char *const[]){__VA_ARGS__, NULL})

static void noise_hides_only_its_own_word(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) before = PRINTING("id 4f2 sum 3", "id 77a sum 3");
    g_autoptr(GPtrArray) same = PRINTING("id b01 sum 3", "id 9c9 sum 3");
    g_autoptr(GPtrArray) other = PRINTING("id b01 sum 4", "id 9c9 sum 4");

    assert_int_equal(contrast(before, same), 0);
    assert_int_equal(contrast(before, other), 1U << DOMAIN_OUTPUT);
}

/* The last step must be `check`, with a text that has a `!` and a number over 17. */
static int first_that_shows(const GPtrArray *scripts, gpointer data G_GNUC_UNUSED)
{
    for (guint i = 0; i < scripts->len; i++) {
        const json_t *last =
            json_array_get(scripts->pdata[i], json_array_size(scripts->pdata[i]) - 1);
        const json_t *arguments = json_object_get(last, "args");

        if (g_str_equal(step_name(last), "check") &&
            strchr(json_string_value(json_array_get(arguments, 0)), '!') != NULL &&
            json_number_value(json_array_get(arguments, 1)) > 17)
            return (int)i;
    }
    return -1;
}

#define MAKE(args) \
    "{'do':'new','on':{'is':'export','module':'a.js','path':['A']},'args':[" args "]}"
#define CALL(on, name, args) \
    "{'do':'call','on':{'is':'step','index':" #on "},'name':'" name "','args':[" args "]}"

static void shrinking_leaves_only_what_is_needed(void **state G_GNUC_UNUSED)
{
    json_auto_t *script = parse("[" MAKE("1") "," MAKE("[5,6,7]") "," CALL(1, "add", "9") "," CALL(
        1, "check", "'h\\u00e9llo! world',90210") "]");
    json_auto_t *expected = parse("[" MAKE("[]") "," CALL(0, "check", "'!',18") "]");
    json_auto_t *small = shrink(script, first_that_shows, NULL, G_MAXINT64);

    assert_true(json_equal(small, expected));
}

static Hash print_of(const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(Source) source = source_new(&language_js, "a.js", bytes, NULL);

    return outline_print(source, source->root + 1);
}

static void outlines_ignore_layout_and_nothing_else(void **state G_GNUC_UNUSED)
{
    static const char *const edits[] = {
        "function f(a) { for (const k in a) g(a?.b, 'x y'); }",
        "function f(a) { for (const k of a) g(a.b, 'x y'); }",
        "function f(a) { for (const k of a) g(a?.b, 'x  y'); }",
        "function f(a) { for (let k of a) g(a?.b, 'x y'); }",
        "async function f(a) { for (const k of a) g(a?.b, 'x y'); }",
        "function f(...a) { for (const k of a) g(a?.b, 'x y'); }",
    };
    Hash print = print_of("function f(a) { for (const k of a) g(a?.b, 'x y'); }");

    assert_true(print == print_of("function f(a /* b */,) { // c\r\n\tfor (const k of a)\r\n"
                                  "g(a?.b, 'x y',) }"));
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++)
        if (print_of(edits[i]) == print)
            fail_msg("%s", edits[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_differ_only_in_what_users_see),
        cmocka_unit_test(noise_hides_only_its_own_word),
        cmocka_unit_test(shrinking_leaves_only_what_is_needed),
        cmocka_unit_test(outlines_ignore_layout_and_nothing_else),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
