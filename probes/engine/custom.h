/* People's own write, read and connect probes, from a JSON file. docs/probes.md has the format. */
#pragma once

#include "engine/catalogue.h"

int custom_load(struct catalogue *catalogue, const char *path, struct error *err);
