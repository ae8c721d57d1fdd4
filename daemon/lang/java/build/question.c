#include "lang/java/build/question.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "exec/sandbox.h"
#include "model/error.h"

enum {
    PATIENCE_MINUTES = 10,
    LIMITS_EVERY_MS = 100,
    KEPT_BYTES = 16 << 20, /* of the answer, and of the end of the output */
    COMPLAINT_BYTES = 1500,
};

/* The tool runs once and briefly, so the optimizing compiler would only compete with it. */
#define QUICK_START "-XX:TieredStopAtLevel=1"

#define END_OF_ANSWER "end\n"

/* In the complaints of either tool. */
#define LACKS_DOWNLOAD                                                                      \
    "offline mode|[Cc]ould not (be )?resolve|Non-resolvable|Could not find [^\\s:]+:\\S+:|" \
    "was not found in any|Could not create local repository"

static GStrv command_for(const Build *build, const char *program, const Survey *survey)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *folder = g_build_filename(survey->data_dir, "java", NULL);
    g_autofree char *script = g_build_filename(folder, "ask", NULL);

    g_strv_builder_add_many(words, "/bin/sh", script, program, NULL);
    for (const char *const *argument = build->tool->arguments; *argument != NULL; argument++) {
        g_autoptr(GString) word = g_string_new(*argument);

        g_string_replace(word, "%s", folder, 1);
        g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

static GStrv environment_for(const Build *build, const Survey *survey, const char *home)
{
    GStrv env = g_strdupv((GStrv)survey->env);
    g_autofree char *keep = g_strdup_printf("%s/generated/%016" G_GINT64_MODIFIER "x",
                                            survey->scratch, hash_add_string(0, build->folder));
    g_autofree char *options =
        g_strjoin(" ", QUICK_START, g_environ_getenv(env, "JAVA_TOOL_OPTIONS"), NULL);

    env = g_environ_setenv(env, "JAVA_TOOL_OPTIONS", options, TRUE);
    env = g_environ_setenv(env, "DARN_KEEP", keep, TRUE);
    return g_environ_setenv(env, build->tool->home_variable, home, TRUE);
}

static Sandbox *start(const Build *build, const char *program, const Survey *survey, GError **error)
{
    g_autofree char *home = build_home(build, survey);
    g_autofree char *real = realpath(program, NULL);
    g_autofree char *installation = g_canonicalize_filename("../..", real != NULL ? real : program);
    g_auto(GStrv) argv = command_for(build, program, survey);
    g_auto(GStrv) env = environment_for(build, survey, home);
    const char *visible[] = {
        survey->data_dir, program, installation, home, g_environ_getenv(env, "JAVA_HOME"), NULL};
    SandboxSpec spec = {
        .root = survey->root,
        .folder = build->folder,
        .argv = (const char *const *)argv,
        .env = (const char *const *)env,
        .visible = visible,
        .borrowed = home,
        .scratch = survey->scratch,
        .settings = &survey->settings->sandbox,
    };

    return sandbox_start(&spec, error);
}

/* Appends what is ready, and has poll() pass over a descriptor that has ended. */
static void drain(struct pollfd *source, GString *text)
{
    char chunk[BUFSIZ];
    ssize_t count;

    while ((count = read(source->fd, chunk, sizeof chunk)) > 0 && text->len < KEPT_BYTES)
        g_string_append_len(text, chunk, count);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        source->fd = -1;
    if (text->len >= KEPT_BYTES)
        g_string_erase(text, 0, KEPT_BYTES / 2);
}

static gboolean await(Sandbox *sandbox, const Budget *budget, GString *answer, GString *output,
                      GError **error)
{
    gint64 limit = g_get_monotonic_time() + PATIENCE_MINUTES * G_TIME_SPAN_MINUTE;
    struct pollfd watched[] = {
        {sandbox_channel(sandbox), POLLIN, 0},
        {sandbox_output(sandbox), POLLIN, 0},
        {cancel_fd(budget->cancel), POLLIN, 0},
    };

    while (watched[0].fd >= 0) {
        poll(watched, G_N_ELEMENTS(watched), LIMITS_EVERY_MS);
        drain(&watched[0], answer);
        drain(&watched[1], output);
        if (budget_spent(budget))
            return fail(error, DARN_ERROR_CANCELLED, "stopped");
        if (g_get_monotonic_time() > limit)
            return fail(error, DARN_ERROR_TIMEOUT, "did not answer in %d minutes",
                        PATIENCE_MINUTES);
        if (!sandbox_check_limits(sandbox, error))
            return FALSE;
    }
    return TRUE;
}

static char *without(const char *text, const char *pattern)
{
    g_autoptr(GRegex) noise = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(noise, text, -1, 0, "", 0, NULL);
}

/* What the tool says went wrong or, failing that, the last that it said. */
static char *complaint_in(const BuildTool *tool, const GString *output)
{
    g_autofree char *plain = without(output->str, "\\e\\[[\\d;]*m|^Picked up JAVA_TOOL.*\\n");
    g_autoptr(GRegex) complaint =
        g_regex_new(tool->complaint, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gsize size = strlen(plain);
    g_autofree char *text = g_regex_match(complaint, plain, 0, &match)
                                ? g_match_info_fetch(match, 1)
                                : g_strdup(plain + size - MIN(size, COMPLAINT_BYTES));

    text[MIN(strlen(text), COMPLAINT_BYTES)] = '\0';
    return g_strstrip(without(text, tool->noise));
}

static void explain(const Build *build, const Survey *survey, const GString *output, GError **error)
{
    const char *name = build->tool->name;
    g_autofree char *complaint = complaint_in(build->tool, output);
    g_autofree char *fetch = build_fetch_command(build, survey);

    if (strstr(complaint, "JAVA_HOME") != NULL)
        fail(error, DARN_ERROR_NOT_FOUND,
             "%s finds no JDK; install one (`apt install default-jdk-headless`), or set JAVA_HOME "
             "to one:\n%s",
             name, complaint);
    else if (g_regex_match_simple(LACKS_DOWNLOAD, complaint, G_REGEX_RAW, 0))
        fail(error, DARN_ERROR_NOT_FOUND,
             "%s has yet to download something, and darn stays offline; run `%s` once:\n%s", name,
             fetch, complaint);
    else
        fail(error, DARN_ERROR_BROKEN, "%s cannot read the build; `%s` tells more:\n%s", name,
             fetch, complaint);
}

/* Where the view is a copy it has another path, which is of no use once the sandbox is gone. */
static void move_paths(json_t *member, const char *view, const char *root)
{
    g_autoptr(GString) text = g_string_new(json_string_value(member));
    size_t i;
    json_t *item;

    if (g_string_replace(text, view, root, 0) > 0)
        json_string_set(member, text->str);
    json_array_foreach (member, i, item)
        move_paths(item, view, root);
}

static json_t *parse(const GString *answer, const char *view, const char *root)
{
    json_t *modules = json_array();
    g_auto(GStrv) lines = g_strsplit(answer->str, "\n", -1);

    for (GStrv line = lines; *line != NULL; line++) {
        json_t *module = json_loads(*line, 0, NULL);
        const char *name;
        json_t *member;

        json_object_foreach (module, name, member)
            move_paths(member, view, root);
        json_array_append_new(modules, module);
    }
    return modules;
}

json_t *question_ask(const Build *build, const char *program, const Survey *survey, GError **error)
{
    g_autoptr(Sandbox) sandbox = start(build, program, survey, error);
    g_autoptr(GString) answer = g_string_new(NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    gint64 started = g_get_monotonic_time();

    if (sandbox == NULL)
        return NULL;
    if (!await(sandbox, survey->budget, answer, output, error)) {
        g_prefix_error(error, "%s ", build->tool->name);
        return NULL;
    }
    g_message("asked %s about %s/%s, which took %.1f s", build->tool->name, survey->root,
              build->folder, (double)(g_get_monotonic_time() - started) / G_TIME_SPAN_SECOND);
    if (g_str_has_suffix(answer->str, END_OF_ANSWER))
        return parse(answer, sandbox_root(sandbox), survey->root);
    g_debug("it said: %s", output->str);
    explain(build, survey, output, error);
    return NULL;
}
