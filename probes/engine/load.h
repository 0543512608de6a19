/* Filling the catalogue from the built-in topics and the person's files. */
#pragma once

#include "engine/catalogue.h"

/*
 * The built-in probes, by topic, then the person's own from each of `files`, a topic or JSON. Every
 * probe then has its scene, its `why`, and the act and the witness that its target brings.
 */
int catalogue_load(struct catalogue *catalogue, const struct strv *files, struct error *err);
