/* What a launch committed. */
#pragma once

#include "lane/lane.h"

/*
 * Appends {id, subject} to `commits` for each commit that `head` has beyond `before` and beyond the
 * person's own branches, oldest first. One that touches a protected name or a submodule is a
 * blocker. Appends to `added` each protected path that they leave in the tree.
 */
int commits_inspect(struct lane *lane, const char *before, const char *head,
                    const char *const *protected_names, cJSON *commits, struct strv *added,
                    struct error *err);

/* Whether each of `ids`, which may be abbreviated, is a commit that `head` reaches. */
bool commits_in_history(const struct repo *repo, const struct strv *ids, const char *head);
