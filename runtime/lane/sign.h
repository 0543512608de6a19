/* Signs a lane's commits with git commit-tree, so that the person's own configuration applies. */
#pragma once

#include "git/repo.h"

/*
 * Rewrites, signed, each commit of the sorted list `made_inside` that `head` has beyond the commits
 * `fixed`, and those built on them. Returns the new head; no ref moves.
 */
char *sign_commits(const struct repo *repo, const char *head, const struct strv *fixed,
                   const struct strv *made_inside, size_t *count, struct error *err);
