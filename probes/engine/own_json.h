/* People's own write, read and connect probes, from a JSON file. docs/probes.md has the format. */
#pragma once

#include "engine/catalogue.h"

int own_json_read(struct catalogue *catalogue, const struct source *source, const struct buf *text,
                  struct error *err);
