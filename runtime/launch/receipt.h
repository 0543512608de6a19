/* What an agent is told, and what it hands back. */
#pragma once

#include "launch/setting.h"

enum {
    RECEIPT_MAX = 64 << 10
};

/*
 * Appends the brief of `role` to `brief`, with `prompt` byte for byte at its end, writes it as
 * brief.md, and removes the receipt of any earlier launch. `record` is an interview's, or NULL.
 */
int brief_write(const struct lane *lane, const char *role, const char *record,
                const struct buf *prompt, struct buf *brief, struct error *err);

/* Checks a receipt's text against its lane and role, but not that its commits exist. */
cJSON *receipt_parse(const struct lane *lane, const char *role, const struct buf *text,
                     struct error *err);

/* Reads the launch's receipt into its entry. A missing one is noted; an invalid one is the error.
 */
int receipt_collect(const struct lane *lane, cJSON *entry, struct error *err);
