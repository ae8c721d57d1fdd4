/* The methods that put a question to the lab; see amplify/question.h. */
#pragma once

#include "server/request.h"

void questions_start_tests(Request *request);
void questions_start_coverage(Request *request);
void questions_start_cfg(Request *request);
void questions_start_amplify(Request *request);
void questions_start_mutants(Request *request);

/* Orders an errand that runs code, and replies with its answer. */
void questions_ask(Request *request, Answerer answerer);
