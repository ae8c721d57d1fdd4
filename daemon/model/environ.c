#include "model/environ.h"

GStrv environ_overlay(GStrv env, GStrv variables)
{
    for (GStrv entry = variables; entry != NULL && *entry != NULL; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);

        if (parts[0] != NULL && parts[1] != NULL)
            env = g_environ_setenv(env, parts[0], parts[1], TRUE);
    }
    return env;
}
