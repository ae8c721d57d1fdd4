/* Sample values for JavaScript's parameters: from their types, or else from how they are used.
 * Each function that returns JSON returns a new array of samples. */
#pragma once

#include "syntax/scripting.h"

void js_infer_parameters(const Clues *clues, json_t *callable);
void js_infer_abstracts(const Clues *clues, const Node *class, json_t *callable);

/* For a TypeScript or JSDoc type. Empty where the type allows anything. */
json_t *js_samples_of_type(const Clues *clues, Text type);

/* For a parameter without a type, given the node that binds it in each of the clues' functions. */
json_t *js_samples_of_use(const Clues *clues, const Node *const bindings[2]);

/* What a pattern binds or holds: the name in `name = 1`, or the first part of `{a, b}`. */
static inline const Node *js_binding(const Node *pattern)
{
    return node_child(pattern, SLOT_NAME);
}

/* Containers of the samples given, which they take. */
json_t *js_sample_lists(json_t *items);
json_t *js_sample_records(json_t *members, gboolean whole); /* an object of arrays */
json_t *js_sample_dictionaries(json_t *items);
