/* Writes one project's entry into the machine layer, and leaves every other byte of it as it is. */
#pragma once

#include "config/config.h"

/* `text`, which is a valid JSON object, with `value` at the end of the NULL-terminated `keys`. */
char *merge_text(const char *text, const char *const *keys, const cJSON *value);

/* Replaces the file whole or not at all, and only with what the runtime accepts. */
int merge_project(const struct config *config, const char *project, const cJSON *entry,
                  struct error *err);
