/* Java. */
#pragma once

#include "syntax/source.h"

extern const Language language_java;

/* The parts that java.c puts together. */
extern const NodeRule java_nodes[];
extern const FieldRule java_fields[];
extern const Vocabulary java_vocabulary;
extern const Scripting java_scripting;
extern const struct TestWriter java_writer;

gboolean java_is_pure(Text name);
void java_refine(const Source *source, Node *nodes);
gboolean java_knows_command(const char *command);
gboolean java_detect(const Survey *survey, GPtrArray *projects, GError **error);
