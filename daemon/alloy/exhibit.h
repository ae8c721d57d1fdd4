/* The Analyzer's instances, for people. */
#pragma once

#include "alloy/spec.h"

/* A line for each relation that is not empty. */
char *exhibit_text(const Spec *spec, const Goal *goal, const json_t *instance);

/* As proto/socket.md has it among a fix's `instances`. */
json_t *exhibit_encode(const Spec *spec, const Goal *goal, const json_t *instance,
                       gboolean assumed);
