/* The commands of workspace/executeCommand. The first argument of each is a document's URI, and may
 * be left out to mean the one last opened or changed. */
#pragma once

#include <jansson.h>

#define COMMAND_ACCEPT "darn.accept"
#define COMMAND_AMPLIFY "darn.amplify"
#define COMMAND_APPLY "darn.apply"
#define COMMAND_DISMISS "darn.dismiss"
#define COMMAND_PIN "darn.acceptWithTest"
#define COMMAND_REJECT "darn.reject"
#define COMMAND_RERUN "darn.rerun"

json_t *commands_names(void);

/* A Command for a lens or an action. */
json_t *commands_refer(const char *name, const char *title, const char *uri, const char *argument);

/* Starts the command and returns NULL. What comes of it is shown to the user. */
json_t *commands_execute(const json_t *params);
