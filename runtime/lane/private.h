/*
 * A private lane has a git folder of its own, which borrows the checkout's objects. Outside the
 * fence git never runs in it once a launch has: its work is read from the checkout's side.
 */
#pragma once

#include "git/worktree.h"

/* Lays out the git folder and the empty worktree. */
int private_create(const struct worktree *tree, const char *base, struct error *err);
/* After the first checkout: drops the LFS objects that are hard links to the person's. */
int private_unshare(const struct worktree *tree, struct error *err);

/* Before a launch: brings in the person's configuration and refs as they are now. */
int private_refresh(const struct worktree *tree, struct error *err);

/*
 * Moves the lane's own branch to `head`, the checkout's, where a landing signed `unsigned_head` to
 * make that. Fails where the two differ and `head` is not `as_left` by the last launch.
 */
int private_follow(const struct worktree *tree, const char *head, bool as_left,
                   const char *unsigned_head, struct error *err);
