/* What launches committed. */
#pragma once

#include "git/repo.h"
#include "inspect/contents.h"

/*
 * Lists each commit of the sorted list `wanted` that `head` has beyond the commits `old`, and
 * judges what it holds.
 */
int commits_inspect(const struct repo *repo, const char *head, const struct strv *old,
                    const struct strv *wanted, const struct concerns *concerns,
                    struct findings *findings, struct error *err);

/* Whether each of `ids`, which may be abbreviated, is a commit that `head` reaches. */
bool commits_in_history(const struct repo *repo, const struct strv *ids, const char *head);
