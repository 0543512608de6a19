/* The catalogue: every declared probe with its defaults filled in, and choosing among them. */
#pragma once

#include "base/json.h"
#include "engine/probe.h"

struct entry {
    struct probe probe; /* `act` and `witness` hold their defaults; `scene` is never NULL */
    const struct topic *topic;
    const char *target; /* the path that its witness names, or NULL */
};

struct catalogue {
    struct entry *entries;
    size_t count;
    struct strv texts; /* owns what entries from a file point to */
};

#define AUTO_CATALOGUE AUTO(catalogue_free)
void catalogue_free(struct catalogue *catalogue);

/* The built-in probes, by topic, then the person's own from each of `files`. */
int catalogue_load(struct catalogue *catalogue, const struct strv *files, struct error *err);
void catalogue_add(struct catalogue *catalogue, const struct topic *topic,
                   const struct probe *probe);
const struct entry *catalogue_find(const struct catalogue *catalogue, const char *id);

/*
 * Keeps what any pattern matches, or all where there is none. A pattern is a glob on ids, the
 * start of an id up to a dot, a requirement, or "baseline". One that matches nothing is an error.
 */
int catalogue_select(struct catalogue *catalogue, const struct strv *patterns, struct error *err);
/* Keeps share `index` of `count`, from 1. Every machine divides a selection in the same way. */
void catalogue_shard(struct catalogue *catalogue, long index, long count);

bool entry_proves(const struct entry *entry, const char *requirement);
/* The declaration, as the record and `list --json` show it. */
cJSON *entry_describe(const struct entry *entry);

/* The first word of `condition` that `facts` do not meet, or NULL. A NULL condition is met. */
char *condition_unmet(const char *condition, const struct strv *facts);

/* The outcome's name where the effect is there, or is not. */
const char *want_outcome(enum want want, bool effect);
