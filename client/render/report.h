/* Reports: the details first, so that the verdict and the next step end up by the prompt. */
#pragma once

#include "client/command.h"

void render_report(const Invocation *invocation, const json_t *report);

/* The rest are its parts. */

/* Problems, and the tests that failed, are flaky or are blocked. */
void render_findings(const json_t *report);

void render_suspects(const json_t *report, size_t limit);

/* One line: the state and the count of tests. */
void render_verdict(const json_t *report);

/* For a red report, what the search came to. */
void render_search(const json_t *report);

void render_next_step(const Invocation *invocation, const json_t *report);

/* The state as a word in its colour, for a report or a workspace. */
void put_state(const json_t *item, int width);

/* How many suspects stand in for a fix, where there is none. */
enum { SUSPECTS_IN_REPORT = 3 };
