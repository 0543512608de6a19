/* What an agent is told. */
#pragma once

#include "lane/lane.h"

/* Reads a task as people save it; "-" is stdin. */
int brief_read_task(const char *path, struct buf *text, struct error *err);

/*
 * Appends the brief of `role` to `brief`, with `prompt` byte for byte at its end, writes it as
 * brief.md, and removes the receipt of any earlier launch. `draft` is an interview's, or NULL.
 */
int brief_write(const struct lane *lane, const char *role, const char *draft,
                const struct buf *prompt, struct buf *brief, struct error *err);
