/* What a launch committed. */
#pragma once

#include "git/repo.h"
#include "inspect/findings.h"

/*
 * Lists each commit that `head` has beyond `base`, `before` and the person's own branches. One that
 * touches a protected name or a submodule is a blocker.
 */
int commits_inspect(const struct repo *repo, const char *base, const char *before, const char *head,
                    const char *const *protected_names, struct findings *findings,
                    struct error *err);

/* Whether each of `ids`, which may be abbreviated, is a commit that `head` reaches. */
bool commits_in_history(const struct repo *repo, const struct strv *ids, const char *head);
