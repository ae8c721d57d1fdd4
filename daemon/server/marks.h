/* The method that marks an instance of a model as wanted or unwanted. */
#pragma once

#include "server/request.h"

void marks_start(Request *request);
