#include "model/error.h"

GQuark darn_error_quark(void)
{
    return g_quark_from_static_string("darn-error");
}

gboolean fail(GError **error, DarnError code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(DARN_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}
