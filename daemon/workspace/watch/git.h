/* Asking git, in a repository whose configuration may be a stranger's. It blocks. */
#pragma once

#include "model/cancel.h"

/* Runs git in `folder`, where it finds no repository above `top`, and returns its output, which is
 * terminated. No hook, file-system monitor or transport runs. NULL if git is missing, fails, takes
 * over half a minute or is cancelled. */
GString *git_ask(const char *folder, const char *top, const char *const *arguments,
                 const Cancel *cancel);

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})
