/* What js_detect makes of the test scripts that projects have. */
#include "lang/js/js.h"

/* The tests' own text_of() is not the syntax layer's. */
#define text_of bytes_of /* NOLINT(readability-identifier-naming) */
#include "versions.h"

#include "model/error.h"

#include <jansson.h>
#include <sys/stat.h>

typedef struct {
    const char *scripts; /* the members of `scripts`, with ` for " */
    const char *projects;
} Case;

static void save_json(const char *path, const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "`", '"');

    save(path, json);
}

static GPtrArray *detect_with(const Settings *settings, GError **error)
{
    g_autofree char *root = g_get_current_dir();
    g_autofree char *path = g_strdup_printf("PATH=/nowhere:%s/tools/bin", root);
    g_autoptr(Version) version = scan(".");
    g_autoptr(GPtrArray) projects = g_ptr_array_new_with_free_func((GDestroyNotify)project_free);
    const char *env[] = {path, "FORCE_COLOR=1", "WHO=me", NULL};
    const Survey survey = {root, version, settings, env, .data_dir = "/usr/share"};

    return js_detect(&survey, projects, error) ? g_steal_pointer(&projects) : NULL;
}

static GPtrArray *detect(GError **error)
{
    return detect_with(&(Settings){0}, error);
}

static int set_up(void **state)
{
    scratch_set_up(state);
    save("tools/bin/node", "");
    return chmod("tools/bin/node", 0755);
}

/* Each as `folder: flags framework [argument]... {words} <build>`. */
static char *describe(const GPtrArray *projects)
{
    GString *text = g_string_new(NULL);

    EACH (Project, project, projects) {
        json_auto_t *start = json_loads(project->start, 0, NULL);
        const char *words = json_string_value(json_object_get(start, "words"));
        const char *build = json_string_value(json_object_get(start, "build"));
        json_t *argument;
        gsize index;

        g_string_append(text, text->len > 0 ? "; " : "");
        if (*project->folder != '\0')
            g_string_append_printf(text, "%s: ", project->folder);
        for (GStrv flag = project->argv + 1; flag[1] != NULL; flag++)
            g_string_append_printf(text, "%s ", *flag);
        g_string_append(text, json_string_value(json_object_get(start, "framework")));
        json_array_foreach (json_object_get(start, "args"), index, argument)
            g_string_append_printf(text, " [%s]", json_string_value(argument));
        if (words != NULL)
            g_string_append_printf(text, " {%s}", words);
        if (build != NULL)
            g_string_append_printf(text, " <%s>", build);
    }
    return g_string_free(text, FALSE);
}

static void assert_detects_with(const Settings *settings, const char *expected)
{
    g_autoptr(GPtrArray) projects = detect_with(settings, NULL);

    assert_non_null(projects);

    g_autofree char *actual = describe(projects);

    assert_string_equal(actual, expected);
}

static void assert_detects(const char *expected)
{
    assert_detects_with(&(Settings){0}, expected);
}

static void check_cases(const Case *cases, const char *more)
{
    for (; cases->scripts != NULL; cases++) {
        g_autofree char *manifest = g_strdup_printf("{%s`scripts`: {%s}}", more, cases->scripts);

        save_json("package.json", manifest);
        assert_detects(cases->projects);
    }
}

#define CHECK_CASES(more, ...) check_cases((const Case[]){__VA_ARGS__, {0}}, more)

static void sees_through_launchers(void **state G_GNUC_UNUSED)
{
    CHECK_CASES(
        "", {"`test`: `mocha`", "mocha"},
        {"`test`: `./node_modules/.bin/_mocha -R spec`", "mocha [-R] [spec]"},
        {"`test`: `npx --yes vitest@3 run`", "vitest [run]"},
        {"`test`: `cross-env NODE_ENV=test nyc --reporter lcov --all mocha -b`", "mocha [-b]"},
        {"`test`: `env TZ=UTC c8 --100 -r text jest`", "jest"},
        {"`test`: `nyc -i esm mocha`", "--require=esm mocha"},
        {"`test`: `istanbul cover _mocha --report lcovonly -- -R dot`", "mocha [-R] [dot]"},
        {"`test`: `node --experimental-vm-modules node_modules/jest/bin/jest.js --ci`",
         "--experimental-vm-modules jest [--ci]"},
        {"`test`: `node -r esm ./node_modules/.bin/tape a.js | tap-spec`",
         "--require=esm tape [a.js]"},
        {"`test`: `ts-node node_modules/tape/bin/tape a.ts`",
         "--require=ts-node/register tape [a.ts]"},
        {"`test`: `pnpm exec jest 2>&1`", "jest"}, {"`test`: `yarn jest -i`", "jest [-i]"},
        {"`test`: `mocha # and no more && jest`", "mocha"});
}

static void reads_node_and_its_files(void **state G_GNUC_UNUSED)
{
    save("test.js", "import test from 'node:test'\n");
    save("spec/index.js", "var test = require(\"tape\");\n");
    save("all.js", "import { run } from 'node:test'\n");
    save("setup.js", "globalThis.ready = true\n");
    save("hooks.js", "register('./loader.js')\n");
    CHECK_CASES(
        "", {"`test`: `node --test`", "node"},
        {"`test`: `node --test --experimental-test-coverage --test-reporter spec test/`",
         "node [--test-reporter=spec] [test/]"},
        {"`test`: `tsx --test a.ts`", "--import=tsx node [a.ts]"},
        {"`test`: `node --import ./hooks.js --import ./setup.js --test`",
         "--import=./hooks.js node [--import=./setup.js]"},
        {"`test`: `node --conditions development test`", "--conditions=development node [test.js]"},
        {"`test`: `node spec`", "tape [spec/index.js]"},
        {"`test`: `node all.js`", "command [node all.js]"});
}

static void leaves_expansion_to_the_shell(void **state G_GNUC_UNUSED)
{
    CHECK_CASES("", {"`test`: `tape 'test/**/*.js'`", "tape [test/**/*.js]"},
                {"`test`: `mocha \\`a b/*.js\\` c\\\\ d`", "mocha [a b/*.js] [c d]"},
                {"`test`: `mocha test/*.js 'x y'`", "mocha [test/*.js] [x y] {test/*.js 'x y'}"},
                {"`test`: `mocha \\`$WHO\\``", "mocha [$WHO] {\"$WHO\"}"},
                {"`test`: `mocha $(find a -name '*.js')`",
                 "mocha [$(find a -name *.js)] {$(find a -name '*.js')}"});
}

static void follows_scripts(void **state G_GNUC_UNUSED)
{
    CHECK_CASES(
        "", {"`test`: `npm run -s unit -- --bail`, `unit`: `mocha a`", "mocha [a] [--bail]"},
        {"`test`: `yarn unit --bail`, `unit`: `mocha`", "mocha [--bail]"},
        {"`test`: `pnpm run unit`, `unit`: `node --run inner`, `inner`: `jest`", "jest"},
        {"`test`: `run-s -l test:*`, `test:a`: `mocha a`, `test:b`: `jest`, `test:b:watch`: "
         "`vitest`",
         "mocha [a]; jest"},
        {"`test`: `npm-run-all --parallel lint 'unit -- -b'`, `lint`: `./check`, `unit`: `mocha`",
         "mocha [-b]"},
        {"`test`: `concurrently npm:unit 'jest -i'`, `unit`: `mocha`", "mocha; jest [-i]"},
        {"`test`: `npm run unit && c8 npm run unit`, `unit`: `mocha`", "mocha"},
        {"`test`: `npm test && mocha`", "mocha"},
        {"`test`: `npm run absent --if-present && mocha`", "mocha"},
        {"`test`: `cd web && jest`", "web: jest"});
}

static void tells_builds_from_checks(void **state G_GNUC_UNUSED)
{
    save("types/tsconfig.json", "{\"compilerOptions\": {\n  \"noEmit\": true\n}}");
    CHECK_CASES(
        "", {"`test`: `xo && tsc --noEmit && mocha && tsd && nyc report | coveralls`", "mocha"},
        {"`test`: `rm -rf coverage && karma start && mocha`", "mocha"},
        {"`test`: `karma start`", "command [karma start]"},
        {"`test`: `tsc -p types; mocha`, `posttest`: `node test/after.js`", "mocha"},
        {"`pretest`: `npm ci && npm run lint`, `lint`: `node check.js`, `test`: `jest`", "jest"},
        {"`pretest`: `npm run build`, `prebuild`: `rimraf lib`, `build`: `tsc`, `test`: `mocha`",
         "mocha <rimraf lib && tsc>"},
        {"`test`: `node make.js > a.js && mocha && node size.js`", "mocha <node make.js > a.js>"},
        {"`test`: `A=$WHO npm run build && mocha`, `build`: `babel src -d lib`",
         "mocha <( export 'A=me' && babel src -d lib )>"},
        {"`pretest`: `node make.js`, `test`: `node check.js`",
         "command [node check.js] <node make.js>"});
}

static void keeps_tests_that_are_named_like_checks(void **state G_GNUC_UNUSED)
{
#define AFTER_MOCHA "`test`: `run-s test:*`, `test:unit`: `mocha`, "
    CHECK_CASES("",
                {AFTER_MOCHA "`test:format`: `node test/format.js`",
                 "mocha; command [node test/format.js]"},
                {AFTER_MOCHA "`test:lint`: `ava rules`", "mocha; command [ava rules]"},
                {AFTER_MOCHA "`test:fmt`: `node tidy.js test/a.js && tidy test/a.js`", "mocha"},
                {AFTER_MOCHA "`test:lint`: `node test/lint.js`", "mocha"});
}

static void runs_anything_else_as_a_command(void **state G_GNUC_UNUSED)
{
    CHECK_CASES("", {"`test`: `xo && c8 ava && tsd`", "command [ava]"},
                {"`test`: `node a.js | faucet && ./b.sh`", "command [node a.js && ./b.sh]"},
                {"`test`: `mocha && node test/cli.js`", "mocha; command [node test/cli.js]"},
                {"`test`: `for f in t/*; do node $f; done`",
                 "command [( for f in t/*; do node $f; done\n)]"},
                {"`test`: `mocha 'open`", "command [( mocha 'open\n)]"});
}

static void falls_back_on_what_is_there(void **state G_GNUC_UNUSED)
{
    assert_detects("");
    CHECK_CASES("", {"", ""}, {"`test`: 7", ""},
                {"`test`: `echo \\`Error: no test specified\\` && exit 1`", ""});
    CHECK_CASES("`devDependencies`: {`jest`: `29`},", {"", "jest"}, {"`test`: `eslint .`", "jest"});
    save("lib/a.test.js", "require('node:test')\n");
    CHECK_CASES("", {"", "node"});
}

static void fans_out_over_workspaces(void **state G_GNUC_UNUSED)
{
    const char *both = "libs/a: mocha <tsc>; libs/b: vitest [run]";

    save_json("libs/a/package.json",
              "{`name`: `@x/a`, `scripts`: {`pretest`: `tsc`, `test`: `mocha`}}");
    save_json("libs/b/package.json", "{`name`: `b`, `scripts`: {`test`: `vitest run`}}");
    save_json("libs/old/package.json", "{`scripts`: {`test`: `jest`}}");
    CHECK_CASES("`workspaces`: [`libs/*`, `!libs/old`],", {"", both},
                {"`test`: `npm test --workspaces --if-present`", both},
                {"`test`: `yarn workspaces foreach -A run test`", both},
                {"`test`: `turbo run test`", both}, {"`test`: `lerna run test --stream`", both},
                {"`test`: `npm run test -w b`", "libs/b: vitest [run]"},
                {"`test`: `yarn workspace @x/a test`", "libs/a: mocha <tsc>"},
                {"`test`: `npm run build -ws && jest`", "jest <npm run build -ws>"});
    save("pnpm-workspace.yaml",
         "packages:\r\n  # ours\r\n  - 'libs/*'\r\n\r\n  - \"!**/old\" # not\r\n"
         "other:\r\n  - '!libs/a'\r\n");
    CHECK_CASES("", {"`test`: `pnpm -r test`", both},
                {"`test`: `pnpm --filter ./libs/b run test`", "libs/b: vitest [run]"});
    save("pnpm-workspace.yaml", "packages: [libs/a, 'libs/b/**']\n");
    assert_int_equal(unlink("package.json"), 0);
    assert_detects(both);
}

static void obeys_the_settings(void **state G_GNUC_UNUSED)
{
    assert_detects_with(&(Settings){.command = "sh check"}, "command [sh check]");
    save_json("package.json", "{`scripts`: {`pretest`: `tsc`, `test`: `mocha`, `fast`: `jest`}}");
    assert_detects_with(&(Settings){.command = "npm test"}, "mocha <tsc>");
    assert_detects_with(&(Settings){.command = "npm run fast"}, "jest");
    assert_detects_with(&(Settings){.build = "make"}, "mocha <make>");
}

static void sets_up_the_runner_as_npm_would(void **state)
{
    g_autofree char *node = g_build_filename(*state, "tools/bin/node", NULL);
    g_autofree char *bin = g_build_filename(*state, "node_modules/.bin:", NULL);

    save_json("package.json", "\xef\xbb\xbf{`name`: `n`, `scripts`: {`test`: "
                              "`export A=1; NODE_OPTIONS=\\`--x ${WHO}\\` jest`}}");
    assert_int_equal(symlink("/usr/include", "node_modules"), 0);

    g_autoptr(GPtrArray) projects = detect(NULL);
    const Project *project = projects->pdata[0];

    assert_string_equal(project->argv[0], node);
    assert_string_equal(project->argv[1], "/usr/share/js/main.js");
    assert_true(g_str_has_prefix(g_environ_getenv(project->env, "PATH"), bin));
    assert_string_equal(g_environ_getenv(project->env, "A"), "1");
    assert_string_equal(g_environ_getenv(project->env, "NODE_OPTIONS"),
                        "--require \"/usr/share/js/child.js\" --x me");
    assert_string_equal(g_environ_getenv(project->env, "npm_lifecycle_event"), "test");
    assert_string_equal(g_environ_getenv(project->env, "npm_package_name"), "n");
    assert_null(g_environ_getenv(project->env, "FORCE_COLOR"));
    assert_true(g_strv_contains((const char *const *)project->visible, "/usr/share"));
    assert_true(g_strv_contains((const char *const *)project->visible, "/usr/include"));
    assert_true(project->isolated && !project->slow);
}

static void says_what_is_wrong(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) broken = NULL;
    g_autoptr(GError) missing = NULL;

    save("package.json", "{\n  \"scripts\": ]\n}");
    assert_null(detect(&broken));
    assert_int_equal(broken->code, DARN_ERROR_BROKEN);
    assert_true(g_str_has_prefix(broken->message, "package.json:2:14: "));

    save_json("package.json", "{`scripts`: {`test`: `mocha`}}");
    assert_int_equal(unlink("tools/bin/node"), 0);
    assert_null(detect(&missing));
    assert_int_equal(missing->code, DARN_ERROR_NOT_FOUND);
    assert_non_null(strstr(missing->message, "install Node"));
}

static void assert_root(const char *scratch, const char *folder, const char *expected)
{
    g_autofree char *path = g_build_filename(scratch, folder, NULL);
    g_autofree char *root = js_find_root(path);

    assert_string_equal(root != NULL ? root + strlen(scratch) : "none", expected);
}

static void finds_the_root(void **state)
{
    save_json("all/package.json", "{`workspaces`: {`packages`: [`libs/*`]}}");
    save("all/libs/a/package.json", "{}");
    save("all/examples/b/package.json", "{");
    assert_root(*state, "all", "/all");
    assert_root(*state, "all/libs", "none");
    assert_root(*state, "all/libs/a", "/all");
    assert_root(*state, "all/examples/b", "/all/examples/b");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, scratch_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sees_through_launchers),
        TEST(reads_node_and_its_files),
        TEST(leaves_expansion_to_the_shell),
        TEST(follows_scripts),
        TEST(tells_builds_from_checks),
        TEST(keeps_tests_that_are_named_like_checks),
        TEST(runs_anything_else_as_a_command),
        TEST(falls_back_on_what_is_there),
        TEST(fans_out_over_workspaces),
        TEST(obeys_the_settings),
        TEST(sets_up_the_runner_as_npm_would),
        TEST(says_what_is_wrong),
        TEST(finds_the_root),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
