/* The methods about changes of behaviour. */
#pragma once

#include "server/request.h"

void changes_start_listing(Request *request);
void changes_start_decision(Request *request); /* to accept or to reject */
