/* What the record says of the machine. It names no host and no user. */
#pragma once

#include "base/json.h"

cJSON *machine_describe(void);
/* The version of each program that matters and is on `path`. */
cJSON *machine_versions(const char *path, bool with_srt);
/* Whether the bubblewrap on `path` can start inside itself. An AppArmor profile may forbid that. */
bool machine_nests(const char *path);
