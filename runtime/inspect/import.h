/* Brings a private lane's work into the checkout, verified, without running git in the lane. */
#pragma once

#include "git/worktree.h"
#include "inspect/findings.h"

/* The subject of the one `branch` blocker that the next inspection lifts. */
#define IMPORT_WAITS "checked-out"

/*
 * Copies what the lane's branch has beyond `known`, LFS objects included, and moves the checkout's
 * branch there. What is not sound is a blocker. `scratch` is a folder.
 */
int import_branch(const struct worktree *tree, const char *known, const char *scratch,
                  struct findings *findings, struct error *err);
