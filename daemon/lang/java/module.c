#include "lang/java/module.h"

#include "exec/runner.h"

typedef struct {
    const char *name;
    gsize offset;
} Member;

#define MEMBER(name)                      \
    {                                     \
#name, offsetof(JavaModule, name) \
    }

static const Member strings[] = {
    MEMBER(folder), MEMBER(origin), MEMBER(release), MEMBER(source), MEMBER(encoding), {0},
};

static const Member lists[] = {
    MEMBER(sources),
    MEMBER(tests),
    MEMBER(generated),
    MEMBER(resources),
    MEMBER(test_resources),
    MEMBER(depends),
    MEMBER(borrows),
    MEMBER(classpath),
    MEMBER(processor_path),
    MEMBER(jvm_options),
    MEMBER(compiler_options),
    MEMBER(properties),
    MEMBER(environment),
    MEMBER(includes),
    MEMBER(excludes),
    MEMBER(tags),
    MEMBER(excluded_tags),
    MEMBER(uncompiled),
    {0},
};

#define STRING(module, member) G_STRUCT_MEMBER(char *, module, (member)->offset)
#define LIST(module, member) G_STRUCT_MEMBER(GStrv, module, (member)->offset)

JavaModule *java_module_new(const char *folder, const char *origin)
{
    JavaModule *module = g_new0(JavaModule, 1);

    module->folder = g_strdup(folder);
    module->origin = g_strdup(origin);
    for (const Member *member = lists; member->name != NULL; member++)
        LIST(module, member) = g_new0(char *, 1);
    return module;
}

void java_module_free(JavaModule *module)
{
    for (const Member *member = strings; member->name != NULL; member++)
        g_free(STRING(module, member));
    for (const Member *member = lists; member->name != NULL; member++)
        g_strfreev(LIST(module, member));
    g_free(module);
}

json_t *java_module_to_json(const JavaModule *module)
{
    json_t *object = json_object();

    for (const Member *member = strings; member->name != NULL; member++)
        if (STRING(module, member) != NULL)
            json_object_set_new(object, member->name, runner_string(STRING(module, member)));
    for (const Member *member = lists; member->name != NULL; member++) {
        json_t *items = json_array();

        for (GStrv item = LIST(module, member); *item != NULL; item++)
            json_array_append_new(items, runner_string(*item));
        json_object_set_new(object, member->name, items);
    }
    return object;
}

static void set_string(char **member, const char *value)
{
    g_free(*member);
    *member = g_strdup(value);
}

static void set_list(GStrv *member, GStrv taken)
{
    g_strfreev(*member);
    *member = taken;
}

JavaModule *java_module_from_json(const json_t *object)
{
    JavaModule *module = java_module_new("", "");

    for (const Member *member = strings; member->name != NULL; member++)
        if (json_is_string(json_object_get(object, member->name)))
            set_string(&STRING(module, member), runner_text(object, member->name));
    for (const Member *member = lists; member->name != NULL; member++) {
        g_autoptr(GStrvBuilder) items = g_strv_builder_new();
        size_t i;
        json_t *item;

        json_array_foreach (json_object_get(object, member->name), i, item)
            if (json_is_string(item))
                g_strv_builder_add(items, json_string_value(item));
        set_list(&LIST(module, member), g_strv_builder_end(items));
    }
    return module;
}

void java_module_override(JavaModule *module, const Settings *settings)
{
    for (const Member *member = strings; member->name != NULL; member++) {
        const char *const *value = settings_list(settings, JAVA_SECTION, member->name);

        if (value != NULL)
            set_string(&STRING(module, member), *value);
    }
    for (const Member *member = lists; member->name != NULL; member++) {
        const char *const *value = settings_list(settings, JAVA_SECTION, member->name);

        if (value != NULL)
            set_list(&LIST(module, member), g_strdupv((GStrv)value));
    }
}
