/* Gets a lab ready to run tests: its projects, their pools and their test files. */
#pragma once

#include "workspace/lab.h"

/* Detects the projects, and their test files if the ledger was emptied. */
gboolean lab_equip(Lab *lab, const Job *job, const Budget *budget, GError **error);

/* The workspace's Projects, in every language. */
GPtrArray *lab_detect(const Survey *survey, GError **error);
