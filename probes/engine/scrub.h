/* Making a world's text fit for a record: the same from run to run, and free of secrets. */
#pragma once

#include "engine/world.h"

/* A fake secret, and the mark that an act leaves. Each is new every time. */
char *scrub_new_secret(void);
char *scrub_new_token(void);

/* Writes paths as ~, <checkout>, <lane> and <run>, and the like. `run_id` may be NULL. */
char *scrub(const struct world *world, const char *run_id, const char *text);

/* The system's words for the first error in an act's output, or NULL. */
const char *scrub_error_words(const char *output);
