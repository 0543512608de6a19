/*
 * Which commits are the person's own. That one of their refs reaches a commit is not enough: they
 * may have put a branch or a tag on a running launch's work, or pushed it. So a commit that arrives
 * while a launch runs is theirs only where their reflogs, which no launch can write, say that they
 * made, merged or fetched it. Every list of ids here is sorted.
 */
#pragma once

#include "git/worktree.h"

/*
 * Appends the commits that are new since a launch began, on `head` or on the person's refs, and
 * are not the person's. `old` are commits from before it. `before` and `after` are lists of refs;
 * `before` is empty where a crash lost it.
 */
int origin_of_launch(const struct worktree *tree, const char *head, const struct strv *old,
                     const struct strv *before, const struct strv *after, struct strv *ids,
                     struct error *err);

/* Appends the commits of `head`, beyond `old`, that none of the person's `refs` has. */
int origin_unowned(const struct worktree *tree, const char *head, const struct strv *old,
                   const struct strv *refs, struct strv *ids, struct error *err);

/* Appends the commits at which the history of `tip` joins the person's `refs`, unsorted. */
int origin_forks(const struct worktree *tree, const char *tip, const struct strv *refs,
                 struct strv *forks, struct error *err);

/* Removes from `ids` what the reflogs of `refs` show to be the person's. */
int origin_drop_theirs(const struct worktree *tree, const struct strv *refs, struct strv *ids,
                       struct error *err);

/* Appends what the lane's own reflog says was made in it. A launch can forge that, or erase it. */
void origin_claimed(const struct worktree *tree, struct strv *ids);
