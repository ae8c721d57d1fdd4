#include "lang/js/step.h"

#include "model/each.h"
#include "model/environ.h"

#include <string.h>

static const struct {
    StepKind kind;
    const char *programs;
} purposes[] = {
    {STEP_FRAMEWORK, "mocha _mocha jest vitest tape"},
    {STEP_MANAGER,
     "npm yarn pnpm run-s run-p npm-run-all npm-run-all2 concurrently lerna turbo nx"},
    {STEP_TESTS, "ava uvu tap jasmine jasmine-node qunit lab nodeunit vows bron borp ts-mocha zora "
                 "pta oletus brittle poku cucumber-js react-scripts craco tsdx"},
    {STEP_ELSEWHERE,
     "karma playwright cypress testem testcafe wdio web-test-runner wtr airtap zuul"},
    {STEP_BUILD, "tsc tsgo babel swc esbuild rollup webpack vite tsup tsdown tshy unbuild parcel "
                 "microbundle browserify coffee peggy pegjs node-gyp rimraf del del-cli rm mkdir "
                 "mkdirp cp cpy copyfiles shx"},
    {STEP_IGNORED,
     "eslint tslint jshint jslint jscs xo standard semistandard ts-standard neostandard "
     "biome oxlint rome prettier dprint stylelint markdownlint markdownlint-cli2 remark "
     "cspell eclint editorconfig-checker evalmd installed-check knip depcheck publint "
     "dependency-check lockfile-lint ls-lint size-limit bundlesize aud snyk nsp "
     "tsd dtslint tstyche attw flow type-coverage vue-tsc svelte-check "
     "codecov coveralls nyc c8 istanbul echo printf exit true : set clear"},
};

/* Programs that run a file as Node would, given a flag. */
static const struct {
    const char *program, *flag;
} interpreters[] = {
    {"node", NULL},
    {"tsx", "--import=tsx"},
    {"ts-node", "--require=ts-node/register"},
    {"babel-node", "--require=@babel/register"},
};

#define NODE_VALUED                                                                              \
    "-r --require --import --loader --experimental-loader -C --conditions --env-file "           \
    "--disable-warning --test-reporter --test-reporter-destination --test-name-pattern "         \
    "--test-skip-pattern --test-concurrency --test-timeout --test-shard --test-isolation "       \
    "--test-coverage-include --test-coverage-exclude --test-coverage-lines --test-global-setup " \
    "--test-coverage-branches --test-coverage-functions --unhandled-rejections --watch-path"
#define COVERAGE_VALUED                                                                        \
    "-r --reporter -x --exclude -n --include -e --extension -i --require -o --reports-dir "    \
    "--report-dir --temp-dir --temp-directory --lines --branches --functions --statements -c " \
    "--config --nycrc-path --src --dir --report --root --print"

/* The raw word at this index, or "". */
static const char *word_at(const Step *step, guint index)
{
    return index < step->words->len ? step->words->pdata[index] : "";
}

static void drop(Step *step, guint count)
{
    g_ptr_array_remove_range(step->words, 0, MIN(count, step->words->len));
}

static char *program_of(const char *word)
{
    g_autofree char *path = shell_value(word, NULL);
    const char *package = g_strrstr(path, "node_modules/");
    const char *slash = strrchr(path, '/');

    if (package != NULL && strstr(package, "/.bin/") == NULL)
        package += strlen("node_modules/");
    else if (slash != NULL)
        /* A script of the project's own is not the tool that it is named after. */
        return g_strdup(g_str_has_suffix(path, ".js") || g_str_has_suffix(path, ".sh") ? path
                                                                                       : slash + 1);
    else
        package = path;
    return g_strndup(package, strcspn(package, "/@"));
}

char *step_program(const Step *step)
{
    return program_of(word_at(step, 0));
}

static StepKind purpose_of(const char *program)
{
    for (gsize i = 0; i < G_N_ELEMENTS(purposes); i++)
        if (AMONG(program, purposes[i].programs))
            return purposes[i].kind;
    return STEP_OTHER;
}

static char *value_of(const Step *step, const Whereabouts *place, const char *word)
{
    g_auto(GStrv) env = environ_overlay(g_strdupv(place->env), step->variables);

    return shell_value(word, env);
}

static void add_required(Step *step, const char *module)
{
    if (module != NULL)
        g_ptr_array_add(step->flags, g_strconcat("--require=", module, NULL));
}

/* nyc preloads modules, such as compilers, that the tests cannot do without. */
static void add_nyc_requires(Step *step)
{
    g_autofree char *text = package_read(step->package, ".nycrc");

    if (text == NULL)
        text = package_read(step->package, ".nycrc.json");

    json_auto_t *file = text != NULL ? json_loads(text, 0, NULL) : NULL;
    json_t *settings = file != NULL ? file : json_object_get(step->package->manifest, "nyc");
    json_t *required = json_object_get(settings, "require");

    add_required(step, json_string_value(required));
    for (gsize i = 0; i < json_array_size(required); i++)
        add_required(step, json_string_value(json_array_get(required, i)));
}

static gboolean unwrap_coverage(Step *step, const char *program)
{
    guint at = 1 + AMONG(word_at(step, 1), "cover test");

    for (; *word_at(step, at) == '-'; at += 1 + AMONG(word_at(step, at), COVERAGE_VALUED)) {
        g_autofree char *flag = shell_value(word_at(step, at), NULL);
        g_autofree char *next = shell_value(word_at(step, at + 1), NULL);

        if (AMONG(flag, "-i --require"))
            add_required(step, next);
        else if (g_str_has_prefix(flag, "--require="))
            g_ptr_array_add(step->flags, g_strdup(flag));
    }
    if (at >= step->words->len ||
        AMONG(word_at(step, at), "report check-coverage merge instrument"))
        return FALSE;
    drop(step, at);
    if (g_str_equal(program, "nyc"))
        add_nyc_requires(step);
    if (!g_str_equal(program, "istanbul"))
        return TRUE;

    /* Its own flags may follow the program, whose arguments come after two dashes. */
    while (*word_at(step, 1) != '\0') {
        g_autofree char *word = g_ptr_array_steal_index(step->words, 1);

        if (g_str_equal(word, "--"))
            break;
    }
    if (g_str_has_suffix(word_at(step, 0), ".js"))
        g_ptr_array_insert(step->words, 0, g_strdup("node"));
    return TRUE;
}

/* Takes one assignment or launcher off the front. */
static gboolean unwrap(Step *step, const Whereabouts *place)
{
    g_autofree char *program = step_program(step);
    const gboolean executes =
        AMONG(program, "npm yarn pnpm") && AMONG(word_at(step, 1), "exec dlx");

    if (shell_assigns(word_at(step, 0))) {
        g_autofree char *entry = value_of(step, place, word_at(step, 0));

        step->variables = environ_overlay(step->variables, (char *[]){entry, NULL});
        drop(step, 1);
        return TRUE;
    }
    if (AMONG(program, "nyc c8 istanbul"))
        return unwrap_coverage(step, program);
    if (!executes && !AMONG(program, "npx pnpx env cross-env export exec time"))
        return FALSE;
    drop(step, 1 + executes);
    while (*word_at(step, 0) == '-')
        drop(step, 1 + AMONG(word_at(step, 0), "-p --package -u"));
    return TRUE;
}

static void take_arguments(Step *step, guint from)
{
    for (guint i = from; i < step->words->len; i++)
        g_ptr_array_add(step->arguments, g_strdup(word_at(step, i)));
}

/* The installed program that the word at this index names. */
static void read_tool(Step *step, guint at)
{
    g_autofree char *program = program_of(word_at(step, at));

    step->kind = purpose_of(program);
    if (step->kind == STEP_FRAMEWORK)
        step->framework = g_intern_string(program + (*program == '_'));
    take_arguments(step, at + 1);
}

/* `node file`, where the file may declare tests with a framework that it imports. */
static void read_program(Step *step, const char *word)
{
    static const char *const endings[] = {"", ".js", "/index.js"};
    g_autofree char *given = shell_value(word, NULL);
    g_autofree char *file = NULL;
    g_autofree char *text = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(endings) && text == NULL; i++) {
        g_free(file);
        file = g_strconcat(given, endings[i], NULL);
        text = package_read(step->package, file);
    }
    /* A file that calls node:test's run() is a launcher, and holds no tests. */
    if (text == NULL || !g_str_equal(step->folder, step->package->folder) ||
        MATCHES(text, "\\{[^}]*\\brun\\b[^}]*\\}.*node:test"))
        return;
    if (MATCHES(text, "(from |require\\()['\"]node:test['\"]"))
        step->framework = "node";
    else if (MATCHES(text, "(from |require\\()['\"]tape['\"]"))
        step->framework = "tape";
    else
        return;
    step->kind = STEP_FRAMEWORK;
    g_ptr_array_add(step->arguments, g_shell_quote(file));
}

/* The project's own set-up files must be loaded afresh with each test file, which the adapter does.
 * One that registers a loader stays with Node. */
static void hand_over_preloads(Step *step)
{
    for (guint i = step->flags->len; i-- > 0;) {
        const char *flag = step->flags->pdata[i];
        g_autofree char *text = MATCHES(flag, "^--(import|require)=\\.")
                                    ? package_read(step->package, strchr(flag, '=') + 1)
                                    : NULL;

        if (text != NULL && !MATCHES(text, "\\bregister(Hooks)?\\b")) {
            g_ptr_array_insert(step->arguments, 0, g_shell_quote(flag));
            g_ptr_array_remove_index(step->flags, i);
        }
    }
}

/* One of Node's flags as one word, in its long form. *at moves to its value if that is apart. */
static char *node_flag(const Step *step, guint *at)
{
    const char *flag = word_at(step, *at);

    if (!AMONG(flag, NODE_VALUED))
        return g_strdup(flag);
    if (g_str_equal(flag, "-r"))
        flag = "--require";
    else if (g_str_equal(flag, "-C"))
        flag = "--conditions";
    return g_strconcat(flag, "=", word_at(step, ++*at), NULL);
}

/* `node [flags] file`, where the file may be a framework's, or `node --test`. */
static void read_node(Step *step, const Whereabouts *place)
{
    gboolean tests = FALSE;
    guint at = 1;

    for (; *word_at(step, at) == '-'; at++) {
        g_autofree char *flag = node_flag(step, &at);

        if (AMONG(flag, "-e --eval -p --print -c --check"))
            return;
        tests |= g_str_equal(flag, "--test");
        if (g_str_has_prefix(flag, "--test-"))
            g_ptr_array_add(step->arguments, g_steal_pointer(&flag));
        else if (!MATCHES(flag, "^--($|test$|watch|inspect|experimental-test-coverage)"))
            g_ptr_array_add(step->flags, value_of(step, place, flag));
    }
    if (tests) {
        step->kind = STEP_FRAMEWORK;
        step->framework = "node";
        take_arguments(step, at);
    } else if (strstr(word_at(step, at), "node_modules/") != NULL) {
        read_tool(step, at);
    } else {
        read_program(step, word_at(step, at));
    }
    if (g_strcmp0(step->framework, "node") == 0)
        hand_over_preloads(step);
}

/* Whether a run of tsc writes nothing, by its flags or by its project's own file. */
static gboolean only_checks(const Step *step)
{
    g_autofree char *project = g_strdup("tsconfig.json");

    for (guint i = 1; i < step->words->len; i++) {
        if (AMONG(word_at(step, i), "--noEmit --noemit --emitDeclarationOnly"))
            return !g_str_equal(word_at(step, i + 1), "false");
        if (AMONG(word_at(step, i - 1), "-p --project -b --build") && *word_at(step, i) != '-') {
            g_autofree char *named = shell_value(word_at(step, i), NULL);

            g_free(project);
            project = g_build_filename(
                named, g_str_has_suffix(named, ".json") ? NULL : "tsconfig.json", NULL);
        }
    }

    g_autofree char *text = package_read(step->package, project);

    return text != NULL &&
           g_regex_match_simple("^[^/\\n]*\"(noEmit|emitDeclarationOnly)\"\\s*:\\s*true", text,
                                G_REGEX_MULTILINE, 0);
}

/* Uses of a program, otherwise of interest, that no test depends on. */
static gboolean is_needless(const Step *step, const char *program)
{
    gboolean only_coverage = AMONG(program, "rm rimraf del del-cli");

    for (guint i = 1; i < step->words->len; i++)
        only_coverage &= MATCHES(word_at(step, i), "^-|coverage|nyc_output");
    return only_coverage || (step->words->len == 0 && *step->rest == '\0') ||
           (AMONG(program, "tsc tsgo") && only_checks(step)) ||
           (step->kind != STEP_FRAMEWORK && MATCHES(step->rest, "\\|\\s*\\S*(coveralls|codecov)"));
}

static void classify(Step *step, const Whereabouts *place)
{
    g_autofree char *program = step_program(step);

    for (gsize i = 0; i < G_N_ELEMENTS(interpreters); i++) {
        if (!g_str_equal(program, interpreters[i].program))
            continue;
        if (g_str_equal(word_at(step, 1), "--run")) {
            step->kind = STEP_MANAGER;
            return;
        }
        if (interpreters[i].flag != NULL)
            g_ptr_array_add(step->flags, g_strdup(interpreters[i].flag));
        read_node(step, place);
        return;
    }
    read_tool(step, 0);
    if (is_needless(step, program))
        step->kind = STEP_IGNORED;
    else if (AMONG(program, "echo printf") && strchr(step->rest, '>') != NULL)
        step->kind = STEP_BUILD;
}

Step *step_new(const ShellCommand *command, const Whereabouts *place)
{
    Step *step = g_new0(Step, 1);
    /* A formatter would hide the TAP, and its exit status the command's. */
    const gboolean formats =
        MATCHES(command->rest, "^(2>&1\\s*)?\\|\\s*(tap-?\\w+|faucet|tnyan|colortape)\\b");

    step->package = place->package;
    step->event = g_strdup(place->event);
    step->folder = g_strdup(place->folder);
    step->variables = g_strdupv(place->variables);
    step->flags = g_ptr_array_new_with_free_func(g_free);
    step->words = g_ptr_array_new_with_free_func(g_free);
    step->arguments = g_ptr_array_new_with_free_func(g_free);
    step->rest = g_strdup(formats ? "" : command->rest);
    EACH (char, word, command->words)
        g_ptr_array_add(step->words, g_strdup(word));
    while (unwrap(step, place))
        continue;
    classify(step, place);
    return step;
}

void step_free(Step *step)
{
    g_free(step->event);
    g_free(step->folder);
    g_strfreev(step->variables);
    g_ptr_array_unref(step->flags);
    g_ptr_array_unref(step->words);
    g_ptr_array_unref(step->arguments);
    g_free(step->rest);
    g_free(step);
}

char *step_text(const Step *step, const char *folder)
{
    GString *text = g_string_new(NULL);

    if (!g_str_equal(step->folder, folder)) {
        g_autofree char *quoted = g_shell_quote(step->folder);

        g_string_append_printf(
            text, "cd \"$DARN_ROOT\"/%s && PATH=\"$PWD/node_modules/.bin:$PATH\" && ", quoted);
    }
    for (GStrv entry = step->variables; entry != NULL && *entry != NULL; entry++) {
        g_autofree char *quoted = g_shell_quote(*entry);

        g_string_append_printf(text, "export %s && ", quoted);
    }

    const gboolean enclosed = text->len > 0 || step->words->len == 0 || strstr(step->rest, "||");

    EACH (char, word, step->words)
        g_string_append_printf(text, "%s ", word);
    g_string_append(text, step->rest);
    g_string_truncate(text, strlen(g_strchomp(text->str)));
    /* The line break ends any comment in a script that was not taken apart. */
    if (enclosed)
        g_string_append(g_string_prepend(text, "( "), step->words->len > 0 ? " )" : "\n)");
    return g_string_free(text, FALSE);
}
