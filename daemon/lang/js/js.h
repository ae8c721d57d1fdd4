/* JavaScript, JSX, TypeScript and TSX. */
#pragma once

#include "syntax/source.h"

extern const Language language_js;

/* The parts that js.c puts together. */
extern const NodeRule js_nodes[];
extern const FieldRule js_fields[];
extern const Vocabulary js_vocabulary;
extern const struct TestWriter js_writer;
extern const Scripting js_scripting;

void js_refine(const Source *source, Node *nodes);
gboolean js_tests_itself(const Source *source);
char *js_find_root(const char *folder);
gboolean js_detect(const Survey *survey, GPtrArray *projects, GError **error);
