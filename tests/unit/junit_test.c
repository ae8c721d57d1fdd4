/* Scripts as Java, and sketches as JUnit tests in the ways of the file that they go in. */
#include "unit.h"

#include "explore/transcript.h"
#include "lang/java/java.h"
#include "syntax/writer.h"

#define PATH "src/test/java/shop/TillTest.java"

/* With single quotes for double ones, and backquotes for those inside a string. */
static json_t *loaded(const char *text)
{
    g_autoptr(GString) json = g_string_new(text);

    g_string_replace(json, "'", "\"", 0);
    g_string_replace(json, "`", "\\\"", 0);

    json_t *value = json_loads(json->str, 0, NULL);

    assert_non_null(value);
    return value;
}

static Source *parsed(const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));

    return source_new(&language_java, path, bytes, NULL);
}

static const char returns[] =
    "{'subject': 'total', 'title': 'returns -1.5 when n <= 0', 'imports': ["
    "{'module': 'shop', 'name': 'Till', 'local': 'Till'},"
    "{'module': 'java.util', 'name': 'Date', 'local': 'Date'}], 'clauses': [{'is': 'equals',"
    "'code': 'Till.total(new Date(0L))', 'expected': '-1.5', 'kind': 'double'}]}";

static const char throws[] =
    "{'subject': 'pay', 'title': 'throws', 'clauses': [{'is': 'throws', 'code': 'Till.pay()',"
    "'type': 'java.io.IOException', 'message': '`no`'}]}";

static void assert_written(const Desk *desk, const char *sketched, const char *expected)
{
    json_auto_t *sketch = loaded(sketched);
    g_auto(Penned) penned = {0};

    java_writer.write(desk, sketch, &penned);

    g_autofree char *text =
        g_strndup(g_bytes_get_data(penned.text, NULL), g_bytes_get_size(penned.text));

    assert_string_equal(text, expected);
}

static void assert_adds(const char *sketched, const char *before, const char *after)
{
    g_autoptr(Source) source = parsed(PATH, before);

    assert_written(&(Desk){"/nowhere", PATH, source, source, ""}, sketched, after);
}

static void imports_in_order_and_avoids_a_namesake(void **state G_GNUC_UNUSED)
{
    assert_adds(
        returns,
        "package shop;\r\n\r\nimport static org.junit.Assert.fail;\r\n\r\n"
        "import java.sql.Date;\r\nimport org.junit.Test;\r\n\r\n"
        "public class TillTest {\r\n\t@Test public void testA() {\r\n\t\tfail();\r\n\t}\r\n}",
        "package shop;\r\n\r\nimport static org.junit.Assert.assertEquals;\r\n"
        "import static org.junit.Assert.fail;\r\n\r\n"
        "import java.sql.Date;\r\nimport org.junit.Test;\r\n\r\n"
        "public class TillTest {\r\n\t@Test public void testA() {\r\n\t\tfail();\r\n\t}\r\n\r\n"
        "\t@Test\r\n\tpublic void testTotalReturnsMinus15WhenNAtMost0() throws Exception {\r\n"
        "\t\tassertEquals(-1.5, Till.total(new java.util.Date(0L)), 1e-9);\r\n\t}\r\n}");
}

static void catches_in_junit_3(void **state G_GNUC_UNUSED)
{
    assert_adds(throws,
                "import junit.framework.*;\n\nclass TillTest extends TestCase {\n"
                "  public void testA() {\n    fail();\n  }\n}\n",
                "import java.io.IOException;\n"
                "import junit.framework.*;\n\nclass TillTest extends TestCase {\n"
                "  public void testA() {\n    fail();\n  }\n\n"
                "  public void testPayThrows() throws Exception {\n    try {\n      Till.pay();\n"
                "      fail();\n    } catch (IOException thrown) {\n"
                "      assertEquals(\"no\", thrown.getMessage());\n    }\n  }\n}\n");
}

static void starts_a_file_like_its_model(void **state G_GNUC_UNUSED)
{
    g_autoptr(Source) subject = parsed("a/src/main/java/shop/Till.java", "package shop;");
    g_autoptr(Source) model = parsed(
        "a/src/test/java/bank/LoanTests.java",
        "package bank;\nimport org.assertj.core.api.Assertions;\nimport org.junit.jupiter.api.*;\n"
        "class LoanTests {\n  @Test void a() {\n    Assertions.assertThat(1).isOne();\n  }\n}\n");
    g_autofree char *path = java_writer.new_path("/nowhere", subject, model);

    assert_false(java_writer.suits(model, subject));
    assert_string_equal(path, "a/src/test/java/shop/TillTests.java");
    assert_written(
        &(Desk){"/nowhere", path, NULL, model, ""}, returns,
        "package shop;\n\nimport java.util.Date;\n"
        "import org.assertj.core.api.Assertions;\nimport org.junit.jupiter.api.Test;\n\n"
        "class TillTests {\n  @Test\n"
        "  void totalReturnsMinus15WhenNAtMost0() throws Exception {\n"
        "    Assertions.assertThat(Till.total(new Date(0L))).isEqualTo(-1.5);\n  }\n}\n");
}

static void spells_types_casts_and_strings(void **state G_GNUC_UNUSED)
{
    json_auto_t *script = loaded(
        "[{'do': 'call', 'on': {'is': 'export', 'module': 'shop', 'path': ['Till']},"
        "'name': 'of', 'args': [{'is': 'int', 'of': -1}, {'is': 'double', 'of': 2}, [null]]},"
        "{'do': 'call', 'on': {'is': 'step', 'index': 0}, 'name': 'say', 'args': "
        "[{'is': 'array', 'of': ['`\\u0001\\n\\u00e9\\\\u000a', {'is': 'long', 'of': 1}]}]}]");
    json_auto_t *account =
        loaded("{'typing': [{'type': 'shop/Till.Open<java.lang/String>', 'cast': true,"
               "'casts': ['java.lang/Object', '', '']}, {'type': 'void', 'spread': true}]}");
    g_autoptr(Transcript) transcript =
        transcript_new(&language_java, script, &(Take){.account = account});
    g_autofree char *text = transcript_summary(transcript);

    assert_string_equal(text, "Till.Open<String> open = (Till.Open<String>) Till.of((Object) (-1), "
                              "2.0, Collections.singletonList(null)); "
                              "open.say(\"\\\"\\001\\n\\u00e9\\\\u000a\", 1L)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imports_in_order_and_avoids_a_namesake),
        cmocka_unit_test(catches_in_junit_3),
        cmocka_unit_test(starts_a_file_like_its_model),
        cmocka_unit_test(spells_types_casts_and_strings),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
