#include "engine/schedule.h"

#include <stdlib.h>

#include "base/path.h"
#include "engine/world.h"

static bool collide(const struct world *world, const struct probe *a, const struct probe *b)
{
    if (a->alone || b->alone || a->scene != b->scene)
        return true;
    if (!a->target || !b->target || (a->watch != WATCH_CHANGES && b->watch != WATCH_CHANGES))
        return false;
    AUTO_FREE char *first = world_expand(world, a->target);
    AUTO_FREE char *second = world_expand(world, b->target);
    return path_within(first, second) || path_within(second, first);
}

static bool fits(const struct world *world, const struct batch *batch, const struct probe *probe)
{
    for (size_t i = 0; i < batch->count; i++)
        if (collide(world, batch->probes[i], probe))
            return false;
    return batch->count < BATCH_MAX;
}

void schedule_add(struct schedule *schedule, const struct lab *lab, const struct probe *probe,
                  bool apart)
{
    AUTO_WORLD struct world any;
    world_name(&any, lab, "any");
    size_t at = apart ? schedule->count : 0;
    while (at < schedule->count && !fits(&any, &schedule->batches[at], probe))
        at++;
    if (at == schedule->count)
        (void)APPEND(schedule->batches, schedule->count);
    schedule->batches[at].probes[schedule->batches[at].count++] = probe;
}

static int by_length(const void *left, const void *right)
{
    const struct batch *a = left, *b = right;
    int longer = b->probes[0]->scene->seconds - a->probes[0]->scene->seconds;
    if (longer)
        return longer;
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    return (a->probes[0] > b->probes[0]) - (a->probes[0] < b->probes[0]);
}

void schedule_order(struct schedule *schedule)
{
    if (schedule->count)
        qsort(schedule->batches, schedule->count, sizeof *schedule->batches, by_length);
}

void schedule_free(struct schedule *schedule)
{
    free(schedule->batches);
    *schedule = (struct schedule){0};
}
