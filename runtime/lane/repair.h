/*
 * After the scrub: puts back whatever in a lane's git files would break the person's git, and
 * blocks the landing for it. `known` is the branch's last good commit.
 */
#pragma once

#include "lane/lane.h"

/*
 * Compares every ref of the checkout with `before`, which covers the refs below `scope`. A move
 * that the launch could have made blocks; the others are recorded in `launch`.
 */
int repair_refs(struct lane *lane, const struct strv *before, const char *scope, const char *known,
                cJSON *launch, struct error *err);

/* Imports a private lane's branch. */
int repair_private_branch(struct lane *lane, const char *known, const char *scratch,
                          struct error *err);

int repair_head(struct lane *lane, const char *known, struct error *err);

/* A linked lane's reflogs, own refs and index: git gc and git fsck read them all. */
int repair_git_files(struct lane *lane, const struct strv *changed, const char *head,
                     struct error *err);
