/* Instrumentation is spelled with marks where other languages have braces and semicolons, and a
 * last pass turns those into lines and indentation. The user's own lines keep their order, and
 * strings their content. */
#pragma once

#include "syntax/text.h"

#define MARK_ENTER "\003" /* a statement starts, and its margin holds until it is left */
#define MARK_LEAVE "\004"
#define MARK_LINE "\005" /* what follows starts a line, at the margin */
#define MARK_IN "\006"   /* all lines go one step deeper */
#define MARK_OUT "\007"

/* Ends a line that was not broken there before, so that the runner can count the user's lines. */
#define ADDED_BREAK " #darn\n"

void margins_lay_out(GString *text);

/* Whether the user's own text has such bytes, which laying it out would swallow. */
gboolean margins_are_marked(Text text);
