/* The result of `amplify`. */
#pragma once

#include "client/command.h"

void render_tests(const Invocation *invocation, const json_t *result);
