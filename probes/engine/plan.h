/* Packing probes into launches. */
#pragma once

#include "engine/catalogue.h"
#include "engine/site.h"

enum {
    BATCH_MAX = 64
};

struct batch {
    const struct entry *entries[BATCH_MAX];
    size_t count;
};

struct plan {
    struct batch *batches;
    size_t count;
};

/*
 * Puts the entry in the first launch that it can share: one of its scene, where no probe watches a
 * path that another may change. With `apart`, every probe gets a launch of its own.
 */
void plan_add(struct plan *plan, const struct site *site, const struct entry *entry, bool apart);
/* Those likely to take longest come first, so that the cores finish together. */
void plan_order(struct plan *plan);
void plan_free(struct plan *plan);
