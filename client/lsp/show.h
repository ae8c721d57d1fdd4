/* Keeps the editor in step with a folder: diagnostics, progress, code lenses and the status. */
#pragma once

#include "client/lsp/folders.h"

/* Call it whenever the folder's report has changed. */
void show_folder(Folder *folder);

/* A report in a few words, such as "2 failed, 1 fix". To be freed. `report` may be NULL. */
char *show_summary(const json_t *report);

/* What `amplify` came to, for its first goal. To be freed. */
char *show_amplified(const json_t *result);
