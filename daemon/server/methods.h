/* The methods of proto/socket.md. */
#pragma once

#include "server/request.h"

/* NULL if there is none of this name. */
const Method *methods_find(const char *name);
