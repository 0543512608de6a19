/* A probe's declaration, as the evidence record and `list --json` show it. */
#pragma once

#include "base/json.h"
#include "engine/probe.h"

cJSON *probe_describe(const struct probe *probe);
/* A script without the indentation of its function. NULL stays NULL. */
char *script_outdent(const char *script);
