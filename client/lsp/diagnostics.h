/* A report's findings as diagnostics. */
#pragma once

#include "client/lsp/folders.h"

/* Publishes those of each file for which they have changed. */
void diagnostics_publish(Folder *folder);
