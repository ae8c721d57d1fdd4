#include "lang/java/layout.h"

GPtrArray *java_layout(const Survey *survey, GError **error G_GNUC_UNUSED)
{
    GPtrArray *modules = g_ptr_array_new_with_free_func((GDestroyNotify)java_module_free);

    if (settings_list(survey->settings, JAVA_SECTION, "sources") != NULL ||
        settings_list(survey->settings, JAVA_SECTION, "tests") != NULL)
        g_ptr_array_add(modules, java_module_new("", "darn.conf"));
    for (guint i = 0; i < modules->len; i++)
        java_module_override(modules->pdata[i], survey->settings);
    return modules;
}
