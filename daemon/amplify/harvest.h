/* What came of some quests, as the result of `amplify` in proto/socket.md. */
#pragma once

#include "amplify/quest.h"

json_t *harvest(const Case *sought, const Question *question, const Reach *reach,
                const GPtrArray *quests);
