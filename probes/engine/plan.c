#include "engine/plan.h"

#include <stdlib.h>

#include "base/path.h"
#include "engine/world.h"

static bool collide(const struct world *world, const struct entry *a, const struct entry *b)
{
    if (a->probe.alone || b->probe.alone || a->probe.scene != b->probe.scene)
        return true;
    if (!a->target || !b->target || (!a->probe.changes && !b->probe.changes))
        return false;
    AUTO_FREE char *first = world_expand(world, a->target);
    AUTO_FREE char *second = world_expand(world, b->target);
    return path_within(first, second) || path_within(second, first);
}

static bool fits(const struct world *world, const struct batch *batch, const struct entry *entry)
{
    for (size_t i = 0; i < batch->count; i++)
        if (collide(world, batch->entries[i], entry))
            return false;
    return batch->count < BATCH_MAX;
}

void plan_add(struct plan *plan, const struct site *site, const struct entry *entry, bool apart)
{
    AUTO_WORLD struct world any;
    world_name(&any, site, "any");
    size_t at = apart ? plan->count : 0;
    while (at < plan->count && !fits(&any, &plan->batches[at], entry))
        at++;
    if (at == plan->count)
        (void)APPEND(plan->batches, plan->count);
    plan->batches[at].entries[plan->batches[at].count++] = entry;
}

static int by_length(const void *left, const void *right)
{
    const struct batch *a = left, *b = right;
    int longer = b->entries[0]->probe.scene->seconds - a->entries[0]->probe.scene->seconds;
    if (longer)
        return longer;
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    return (a->entries[0] > b->entries[0]) - (a->entries[0] < b->entries[0]);
}

void plan_order(struct plan *plan)
{
    if (plan->count)
        qsort(plan->batches, plan->count, sizeof *plan->batches, by_length);
}

void plan_free(struct plan *plan)
{
    free(plan->batches);
    *plan = (struct plan){0};
}
