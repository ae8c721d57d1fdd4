/* One warm Analyzer for all the tests, and models read through it. */
#pragma once

#include "../unit.h"

#include "alloy/inquiry.h"

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* These fail the test if the Analyzer refuses. */
json_t *fixture_call(const char *text, json_t *request);
Inquiry *fixture_read(const char *text);

/* The line with a model's first type error, or NULL. A syntax error fails the test. */
char *fixture_find_type_error(const char *text);

guint fixture_paragraph(const Spec *spec, const char *name);

/* A model with `count` random predicates, p0 and so on, and commands for varied instances. */
char *generate_model(GRand *random, guint count);

void evaluator_agrees_with_the_analyzer(void **state);
void printed_mutants_mean_what_their_trees_do(void **state);
void walked_instances_are_instances(void **state);
void edits_keep_the_layout(void **state);
void oracles_are_no_ingredients(void **state);
