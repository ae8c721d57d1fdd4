/* Checks of what the editor holds, saved or not. Nothing is written to the disk.
 *
 * A check's report is shown in place of the one on the saved files, until those change or the
 * editor no longer has unsaved text in the folder. */
#pragma once

#include "client/lsp/documents.h"
#include "client/lsp/folders.h"

/* With the unsaved text of one document, or for NULL of all. If the user `asked`, they are told
 * how it ends. */
void checks_run(Folder *folder, const Document *only, bool asked);

/* Checks, unless the report on the saved files already speaks for this document. */
void checks_on_open(Folder *folder, const Document *document);

bool checks_has_unsaved_text(const Folder *folder);

/* Call it when a document of the folder has been changed or closed. */
void checks_on_change(Folder *folder);

/* With runOnChange, a check starts once typing pauses. The milliseconds until then, or -1. */
int checks_run_due(void);

void checks_take_progress(json_t *report);
