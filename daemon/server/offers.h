/* Suggested tests, for the methods that show and write fixes. */
#pragma once

#include "server/request.h"

gboolean offers_have_id(const char *id); /* FALSE for NULL */

/* Each is work for request_offload(), and needs request->version. */

/* Sets request->report, and request->fix to the test that `id` names. */
void offers_choose(Request *request);

/* Writes the best tests of the `amplify` result in request->result, and lists them there. */
void offers_write_best(Request *request);
