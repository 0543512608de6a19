/* The first launch of a run: whether the fence starts a command at all, and what it gives one. */
#pragma once

#include "engine/lab.h"

/* An object with "environment" and maybe "settings" for the record, or else with "trouble". */
cJSON *survey_take(const struct lab *lab);
