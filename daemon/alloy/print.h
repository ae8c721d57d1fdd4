/* From trees back to text. What has not changed is copied from the author's text, comments and
 * layout included, and what is new follows the author's choice of words or symbols. */
#pragma once

#include "alloy/spec.h"

/* Names are short unless `qualified`, which is for when the Analyzer finds one ambiguous. */
char *print_model(const Spec *spec, Draft draft, gboolean qualified);

/* What would stand between a paragraph's braces. */
char *print_body(const Spec *spec, guint paragraph, const Expr *body);

/* As an operand of `and`. */
char *print_conjunct(const Spec *spec, const Expr *formula);
