/* Packing probes into launches. */
#pragma once

#include "engine/lab.h"
#include "engine/probe.h"

enum {
    BATCH_MAX = 64
};

struct batch {
    const struct probe *probes[BATCH_MAX];
    size_t count;
};

struct schedule {
    struct batch *batches;
    size_t count;
};

/*
 * Puts the probe in the first launch that it can share: one of its scene, where no probe watches a
 * path that another may change. With `apart`, every probe gets a launch of its own.
 */
void schedule_add(struct schedule *schedule, const struct lab *lab, const struct probe *probe,
                  bool apart);
/* Those likely to take longest come first, so that the cores finish together. */
void schedule_order(struct schedule *schedule);
void schedule_free(struct schedule *schedule);
