#include "lang/java/layout.h"

#include "lang/java/build/describe.h"

GPtrArray *java_layout(const Survey *survey, GError **error)
{
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func((GDestroyNotify)java_module_free);

    if (settings_list(survey->settings, JAVA_SECTION, "sources") != NULL ||
        settings_list(survey->settings, JAVA_SECTION, "tests") != NULL)
        g_ptr_array_add(modules, java_module_new("", "darn.conf"));
    else if (!builds_describe(survey, modules, error))
        return NULL;
    for (guint i = 0; i < modules->len; i++)
        java_module_override(modules->pdata[i], survey->settings);
    return g_steal_pointer(&modules);
}
