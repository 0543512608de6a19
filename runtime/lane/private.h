/*
 * A private lane has a git folder of its own, which borrows the checkout's objects. Outside the
 * fence git never runs in it once a launch has: its work is read from the checkout's side.
 */
#pragma once

#include "lane/lane.h"

/* Lays out the git folder and the empty worktree. */
int private_create(const struct lane *lane, struct error *err);
/* After the first checkout: drops the LFS objects that are hard links to the person's. */
int private_unshare(const struct lane *lane, struct error *err);

/* Before a launch: brings in the person's configuration and refs as they are now. */
int private_refresh(const struct lane *lane, struct error *err);
int private_set_branch(const struct lane *lane, const char *id, struct error *err);

/* Whether the lane or the checkout has a commit of that id. */
bool private_has(const struct lane *lane, const char *id);
/* Verifies and copies into the checkout what `head` has beyond `known`. `scratch` is a folder. */
int private_import(const struct lane *lane, const char *head, const char *known,
                   const char *scratch, struct error *err);
/* Likewise for the lane's new LFS objects. One that does not match its name is a blocker. */
int private_import_lfs(struct lane *lane, struct error *err);
