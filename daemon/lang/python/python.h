/* Python. */
#pragma once

#include "syntax/source.h"

extern const Language language_python;

/* The parts that python.c puts together. */
extern const NodeRule python_nodes[];
extern const FieldRule python_fields[];
extern const Vocabulary python_vocabulary;
extern const Scripting python_scripting;
extern const struct TestWriter python_writer;

void python_refine(const Source *source, Node *nodes);
gboolean python_tests_itself(const Source *source);
char *python_find_root(const char *folder);
gboolean python_knows_command(const char *command);
gboolean python_detect(const Survey *survey, GPtrArray *projects, GError **error);
