/* C. */
#pragma once

#include "syntax/source.h"

extern const Language language_c;

#define C_SECTION "c"
#define C_KEYS "options"

/* The parts that c.c puts together. */
extern const NodeRule c_nodes[];
extern const FieldRule c_fields[];
extern const Vocabulary c_vocabulary;

char *c_mask(Text text);
void c_refine(const Source *source, Node *nodes);
gboolean c_detect(const Survey *survey, GPtrArray *projects, GError **error);
