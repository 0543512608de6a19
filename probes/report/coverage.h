/* The table of requirements and the probes that prove them. */
#pragma once

#include "engine/catalogue.h"

/* Renders all of it, in Markdown; a requirement with no probe is then the error. */
int coverage_render(const struct catalogue *catalogue, struct buf *out, struct error *err);
