/* Sketches as JavaScript tests, in the ways of the file that they go in. */
#include "unit.h"

#include "lang/js/js.h"
#include "syntax/writer.h"

#define IMPORT_COST \
    "\"imports\": [{\"module\": \"src/ship.js\", \"name\": \"cost\", \"local\": \"cost\"}]"

static const char returns[] =
    "{\"subject\": \"cost\", \"title\": \"returns 'a\\\\n'\", " IMPORT_COST
    ", \"clauses\": [{\"is\": "
    "\"equals\", \"code\": \"cost({ cost: 1 })\", \"expected\": \"'a\\\\n'\", \"kind\": "
    "\"string\"}]}";

static const char throws[] =
    "{\"subject\": \"cost\", \"title\": \"throws\", " IMPORT_COST
    ", \"clauses\": [{\"is\": \"do\", "
    "\"code\": \"const ship = cost(1)\", \"variable\": \"ship\"}, {\"is\": \"throws\", \"code\": "
    "\"ship.go()\", \"type\": \"RangeError\", \"message\": \"'no'\"}]}";

static Source *parsed(const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = text != NULL ? g_bytes_new_static(text, strlen(text)) : NULL;

    return bytes != NULL ? source_new(&language_js, path, bytes, NULL) : NULL;
}

/* `before` is NULL for a new file. */
static void assert_writes(const char *framework, const char *sketched, const char *before,
                          const char *after)
{
    g_autoptr(Source) source = parsed("test/ship.js", before);
    json_auto_t *sketch = json_loads(sketched, 0, NULL);
    g_auto(Penned) penned = {0};

    assert_non_null(sketch);
    js_writer.write(&(Desk){"/nowhere", "test/ship.js", source, source, framework}, sketch,
                    &penned);

    g_autofree char *text =
        g_strndup(g_bytes_get_data(penned.text, NULL), g_bytes_get_size(penned.text));

    assert_string_equal(text, after);
}

static void joins_the_group_of_its_subject(void **state G_GNUC_UNUSED)
{
    assert_writes("mocha", returns,
                  "const assert = require('assert');\n"
                  "const { size } = require('../src/ship');\n"
                  "describe('cost', () => {\n  it('a', () => assert.ok(1));\n});\n"
                  "describe('size', () => {});\n",
                  "const assert = require('assert');\n"
                  "const { size, cost } = require('../src/ship');\n"
                  "describe('cost', () => {\n  it('a', () => assert.ok(1));\n\n"
                  "  it('returns \"a\\\\n\"', () => {\n"
                  "    assert.strictEqual(cost({ cost: 1 }), 'a\\n');\n  });\n});\n"
                  "describe('size', () => {});\n");
}

static void keeps_quotes_tabs_and_line_ends(void **state G_GNUC_UNUSED)
{
    assert_writes("jest", throws,
                  "import * as ship from \"../src/ship.js\"\r\n"
                  "test(\"cost throws\", () => {\r\n\texpect(1).toBe(1)\r\n})",
                  "import * as ship from \"../src/ship.js\"\r\n"
                  "test(\"cost throws\", () => {\r\n\texpect(1).toBe(1)\r\n})\r\n\r\n"
                  "test(\"cost throws, case 2\", () => {\r\n\tconst ship1 = ship.cost(1)\r\n"
                  "\texpect(() => ship1.go()).toThrow(\"no\")\r\n})\r\n");
}

static void writes_old_tape(void **state G_GNUC_UNUSED)
{
    assert_writes(
        "tape", throws,
        "var test = require('tape');\n"
        "test('a', function (t) {\n    t.end();\n});\n",
        "var test = require('tape');\nvar cost = require('../src/ship').cost;\n"
        "test('a', function (t) {\n    t.end();\n});\n\n"
        "test('cost throws', function (t) {\n    var ship = cost(1);\n"
        "    t.throws(function () { ship.go(); }, { name: 'RangeError', message: 'no' });\n"
        "    t.end();\n});\n");
}

static void follows_chai(void **state G_GNUC_UNUSED)
{
    assert_writes("mocha", returns,
                  "const { expect } = require('chai');\nconst lib = require('../src/ship');\n"
                  "it('a', () => expect(1).to.equal(1));\n",
                  "const { expect } = require('chai');\nconst lib = require('../src/ship');\n"
                  "it('a', () => expect(1).to.equal(1));\n\n"
                  "it('cost returns \"a\\\\n\"', () => {\n"
                  "  expect(lib.cost({ cost: 1 })).to.equal('a\\n');\n});\n");
}

static void starts_a_file(void **state G_GNUC_UNUSED)
{
    assert_writes("vitest", returns, NULL,
                  "import { test } from 'vitest';\nimport { expect } from 'vitest';\n"
                  "import { cost } from '../src/ship.js';\n\n"
                  "test('cost returns \"a\\\\n\"', () => {\n"
                  "  expect(cost({ cost: 1 })).toBe('a\\n');\n});\n");
}

static void names_a_file_like_its_model(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {NULL, "test/ship.test.ts"},
        {"spec/unit/box_spec.ts", "spec/unit/ship_spec.ts"},
        {"src/box/box.test.ts", "src/sea/ship.test.ts"},
    };
    g_autoptr(Source) subject = parsed("src/sea/ship.ts", "");

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Source) model = parsed(cases[i][0], cases[i][0] != NULL ? "" : NULL);
        g_autofree char *path = js_writer.new_path("/nowhere", subject, model);

        assert_string_equal(path, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joins_the_group_of_its_subject),
        cmocka_unit_test(keeps_quotes_tabs_and_line_ends),
        cmocka_unit_test(writes_old_tape),
        cmocka_unit_test(follows_chai),
        cmocka_unit_test(starts_a_file),
        cmocka_unit_test(names_a_file_like_its_model),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
