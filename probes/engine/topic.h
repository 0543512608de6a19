/* Reading a topic's shell file into the catalogue. docs/probes.md has the format. */
#pragma once

#include "engine/catalogue.h"

/* Runs nothing of `text`. Errors name the source and the line. */
int topic_read(struct catalogue *catalogue, struct source *source, const char *text,
               struct error *err);
