#include "server/params.h"

#include "model/error.h"
#include "proto/protocol.h"

#include <string.h>

enum { MAX_TIMEOUT_SECONDS = 365 * 24 * 60 * 60 };

static gboolean read_count(const json_t *value, gpointer out)
{
    *(guint64 *)out = (guint64)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static gboolean read_flag(const json_t *value, gpointer out)
{
    *(gboolean *)out = json_is_true(value);
    return json_is_boolean(value);
}

static gboolean read_seconds(const json_t *value, gpointer out)
{
    double seconds = json_number_value(value);

    *(GTimeSpan *)out = (GTimeSpan)(CLAMP(seconds, 0, MAX_TIMEOUT_SECONDS) * G_USEC_PER_SEC);
    return json_is_number(value) && seconds >= 0;
}

static gboolean read_bytes(const json_t *value, gpointer out)
{
    *(char **)out = protocol_unpack_bytes(value);
    return *(char **)out != NULL;
}

static gboolean read_word(const json_t *value, gpointer out)
{
    return read_bytes(value, out) && **(char **)out;
}

static gboolean read_path(const json_t *value, gpointer out)
{
    return read_bytes(value, out) && g_path_is_absolute(*(char **)out);
}

static gboolean read_list(const json_t *value, gpointer out)
{
    GStrv list = *(GStrv *)out = g_new0(char *, json_array_size(value) + 1);

    for (gsize i = 0; i < json_array_size(value); i++)
        if (!read_bytes(json_array_get(value, i), &list[i]))
            return FALSE;
    return json_is_array(value);
}

static gboolean read_object(const json_t *value, gpointer out)
{
    *(json_t **)out = json_incref((json_t *)value);
    return json_is_object(value);
}

static gboolean read_until(const json_t *value, gpointer out)
{
    static const char *const names[] = {
        [UNTIL_TESTS] = "tests", [UNTIL_FIX] = "fix", [UNTIL_IDLE] = "idle"};

    for (Until until = UNTIL_TESTS; until <= UNTIL_IDLE; until++) {
        *(Until *)out = until;
        if (g_strcmp0(json_string_value(value), names[until]) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean read_formula(const json_t *value, gpointer out)
{
    for (Formula formula = 0; formula < FORMULAS; formula++) {
        *(Formula *)out = formula;
        if (g_strcmp0(json_string_value(value), formula_names[formula]) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean read_sort(const json_t *value, gpointer out)
{
    static const char *const names[] = {
        [SORT_GAIN] = "gain", [SORT_SIZE] = "size", [SORT_PLACE] = "place"};

    for (Sort sort = SORT_GAIN; sort <= SORT_PLACE; sort++) {
        *(Sort *)out = sort;
        if (g_strcmp0(json_string_value(value), names[sort]) == 0)
            return TRUE;
    }
    return FALSE;
}

typedef struct {
    ParamSet bit;
    const char *name;
    gsize offset;
    gboolean (*read)(const json_t *value, gpointer out);
    const char *expected;
} Param;

#define MEMBER(name) #name, offsetof(Params, name)

static const Param all_params[] = {
    {PARAM_PROTOCOL, MEMBER(protocol), read_count, "a whole number"},
    {PARAM_DIR, MEMBER(dir), read_path, "an absolute path"},
    {PARAM_ENV, MEMBER(env), read_list, "a list of NAME=value strings"},
    {PARAM_PATHS, MEMBER(paths), read_list, "a list of paths"},
    {PARAM_TARGETS, MEMBER(targets), read_list, "a list of files, functions or lines"},
    {PARAM_TEXTS, MEMBER(texts), read_object, "an object from paths to texts"},
    {PARAM_TEST, MEMBER(test), read_bytes, "a string"},
    {PARAM_ID, MEMBER(id), read_word, "the id of a fix"},
    {PARAM_SINCE, MEMBER(since), read_word, "save, green, commit or a revision"},
    {PARAM_TIMELINE, MEMBER(timeline), read_flag, "true or false"},
    {PARAM_WAIT, MEMBER(wait), read_until, "tests, fix or idle"},
    {PARAM_AFTER, MEMBER(after), read_count, "a generation"},
    {PARAM_TIMEOUT, MEMBER(timeout), read_seconds, "a number of seconds"},
    {PARAM_FIRST, MEMBER(first), read_flag, "true or false"},
    {PARAM_HINT, MEMBER(hint), read_flag, "true or false"},
    {PARAM_WANTED, MEMBER(wanted), read_flag, "true or false"},
    {PARAM_PROGRESS, MEMBER(progress), read_flag, "true or false"},
    {PARAM_WRITE, MEMBER(write), read_flag, "true or false"},
    {PARAM_ANYWAY, MEMBER(anyway), read_flag, "true or false"},
    {PARAM_TOGETHER, MEMBER(together), read_flag, "true or false"},
    {PARAM_BRIEF, MEMBER(brief), read_flag, "true or false"},
    {PARAM_HOLD, MEMBER(hold), read_flag, "true or false"},
    {PARAM_SORT, MEMBER(sort), read_sort, "gain, size or place"},
    {PARAM_FORMULA, MEMBER(formula), read_formula, "ochiai, tarantula or jaccard"},
};

static const Param *find_param(const char *name, ParamSet among)
{
    for (gsize i = 0; i < G_N_ELEMENTS(all_params); i++)
        if (all_params[i].bit & among && g_str_equal(all_params[i].name, name))
            return &all_params[i];
    return NULL;
}

gboolean params_read(Params *params, json_t *object, ParamSet required, ParamSet optional,
                     GError **error)
{
    const char *name = NULL;
    json_t *value = NULL;

    if (object && !json_is_object(object))
        return fail(error, DARN_ERROR_INVALID, "`params` must be an object");
    json_object_foreach (object, name, value) {
        const Param *param = find_param(name, required | optional);

        if (!param)
            return fail(error, DARN_ERROR_INVALID, "this method has no parameter `%.80s`", name);
        if (json_is_null(value))
            continue;
        if (!param->read(value, G_STRUCT_MEMBER_P(params, param->offset)))
            return fail(error, DARN_ERROR_INVALID, "`%s` must be %s", name, param->expected);
        params->given |= param->bit;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(all_params); i++)
        if (all_params[i].bit & required & ~params->given)
            return fail(error, DARN_ERROR_INVALID, "`%s` is missing; it must be %s",
                        all_params[i].name, all_params[i].expected);
    return TRUE;
}

void params_clear(Params *params)
{
    g_free(params->dir);
    json_decref(params->texts);
    g_free(params->test);
    g_free(params->id);
    g_free(params->since);
    g_strfreev(params->env);
    g_strfreev(params->paths);
    g_strfreev(params->targets);
}
