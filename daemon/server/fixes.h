/* The methods that act on one fix or suggested test. */
#pragma once

#include "server/request.h"

void fixes_start_show(Request *request);
void fixes_start_dismiss(Request *request);
void fixes_start_apply(Request *request);
void fixes_start_undo(Request *request);
