/* Hazards as data: the bundled entries, with a repository's .abcd/guard.json merged over them. */
#pragma once

#include "base/json.h"
#include "guard/words.h"

#define REGISTRY_FILE ".abcd/guard.json"

enum {
    REGISTRY_SIZE_MAX = 1 << 20
};

struct registry {
    cJSON *entries; /* by id; each is whole and valid */
    bool disabled;
};

/* `text` is the repository's file as it was saved, or NULL where it has none. */
int registry_load(struct registry *registry, const struct buf *text, struct error *err);
void registry_free(struct registry *registry);

/* hazards.c: the first entry that the command matches, or NULL. Its id is its ->string. */
const cJSON *registry_match(const struct registry *registry, struct pool *pool, const char *program,
                            struct words args);
/* Fails, naming the entry, unless `registry` denies all that `base` does, at no lower tier. */
int registry_covers(const struct registry *registry, const struct registry *base,
                    struct error *err);
