/* Environments, as lists of NAME=VALUE. */
#pragma once

#include <glib.h>

/* `env` with these entries laid over it, but for any without `=`. Takes `env`; either may be NULL.
 */
GStrv environ_overlay(GStrv env, GStrv variables);
