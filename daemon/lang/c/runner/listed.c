/* Tests as CTest and Meson list them. */
#include <string.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/harness.h"

/* CTest lists no command for such a test, and fails it. */
#define UNBUILT "echo 'error: its program is not built; name its target in `[tests] build`'; exit 1"

static GStrv strings_of(const json_t *array)
{
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    size_t i;
    json_t *item;

    json_array_foreach (array, i, item)
        if (json_is_string(item))
            g_strv_builder_add(strings, json_string_value(item));
    return g_strv_builder_end(strings);
}

/* NULL if it has no command. */
static Entry *add_entry(Works *works, const json_t *test, const char *words, const char *folder)
{
    g_auto(GStrv) argv = strings_of(json_object_get(test, words));

    if (*argv == NULL)
        return NULL;

    Entry *entry = recipe_add_entry(works->recipe, g_strdup(member_text(test, "name")));
    Step *program = works_find(works, argv[0], folder);

    g_ptr_array_add(entry->commands, command_new((const char *const *)argv, folder, NULL));
    entry->direct = program != NULL;
    if (program != NULL)
        g_ptr_array_add(entry->programs, program);
    return entry;
}

static char *any_of(const json_t *patterns)
{
    g_auto(GStrv) strings = strings_of(patterns);

    return g_strjoinv("|", strings);
}

static void add_ctest(Works *works, json_t *test, const char *folder)
{
    json_auto_t *properties = json_object();
    size_t i;
    json_t *property;

    json_array_foreach (json_object_get(test, "properties"), i, property)
        json_object_set(properties, member_text(property, "name"),
                        json_object_get(property, "value"));

    const char *own_folder = member_text(properties, "WORKING_DIRECTORY");

    if (json_object_get(test, "command") == NULL)
        json_object_set_new(test, "command", json_pack("[sss]", "/bin/sh", "-c", UNBUILT));

    Entry *entry = member_flag(properties, "DISABLED")
                       ? NULL
                       : add_entry(works, test, "command", *own_folder ? own_folder : folder);

    if (entry == NULL)
        return;

    Command *command = entry->commands->pdata[0];

    g_strfreev(command->env);
    command->env = strings_of(json_object_get(properties, "ENVIRONMENT"));
    entry->inverted = member_flag(properties, "WILL_FAIL");
    entry->skip_status = (int)member_number(properties, "SKIP_RETURN_CODE");
    entry->limit_ms = (guint)(1000 * json_number_value(json_object_get(properties, "TIMEOUT")));
    entry->passes = any_of(json_object_get(properties, "PASS_REGULAR_EXPRESSION"));
    entry->fails = any_of(json_object_get(properties, "FAIL_REGULAR_EXPRESSION"));
    entry->skips = any_of(json_object_get(properties, "SKIP_REGULAR_EXPRESSION"));
}

void harness_add_ctest(Works *works, const char *folder)
{
    g_autoptr(Command) ctest =
        command_new((const char *const[]){"ctest", "--show-only=json-v1", NULL}, folder, NULL);
    g_autoptr(GString) printed = g_string_new(NULL);
    size_t i;
    json_t *test;

    command_run(ctest, 0, printed);

    /* It first complains of each program that has not been built. */
    const char *object = *printed->str == '{' ? printed->str : strstr(printed->str, "\n{");
    json_auto_t *listing = object ? json_loads(object, JSON_DISABLE_EOF_CHECK, NULL) : NULL;

    json_array_foreach (json_object_get(listing, "tests"), i, test)
        add_ctest(works, test, folder);
}

/* Meson's list does not say which tests should fail. Its log does, after a run in which each
 * command was replaced by `true`. */
static GHashTable *unexpected_passes(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "meson-logs", "testlog-true.json", NULL);
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *log = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &log, NULL, NULL) ? log : "", "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        json_auto_t *result = json_loads(*line, 0, NULL);
        const char *name = member_text(result, "name");
        const char *after_suite = strstr(name, " / ");

        if (g_str_equal(member_text(result, "result"), "UNEXPECTEDPASS"))
            g_hash_table_add(names, g_strdup(after_suite != NULL ? after_suite + 3 : name));
    }
    return names;
}

void harness_add_meson(Works *works, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "meson-info", "intro-tests.json", NULL);
    json_auto_t *tests = json_load_file(path, 0, NULL);
    g_autoptr(GHashTable) inverted = unexpected_passes(folder);
    size_t i;
    json_t *test;

    json_array_foreach (tests, i, test) {
        const char *own_folder = member_text(test, "workdir");
        Entry *entry = add_entry(works, test, "cmd", *own_folder != '\0' ? own_folder : folder);
        const char *name;
        json_t *value;

        if (entry == NULL)
            continue;
        json_object_foreach (json_object_get(test, "env"), name, value)
            if (json_is_string(value))
                command_setenv(entry->commands->pdata[0], name, json_string_value(value));
        entry->inverted = g_hash_table_contains(inverted, entry->name);
        entry->skip_status = HARNESS_SKIP;
        entry->error_status = HARNESS_ERROR;
        entry->limit_ms = 1000 * MAX(member_number(test, "timeout"), 0);
    }
}
