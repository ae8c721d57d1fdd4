/* The method `check`: the tests and the search, on texts that an editor has not saved. */
#pragma once

#include "server/request.h"

void unsaved_start_check(Request *request);
