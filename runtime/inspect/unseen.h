/* Work in a lane that git status does not show. */
#pragma once

#include "git/worktree.h"

/*
 * Fails, saying what it is, where a nested repository holds commits that the checkout lacks, or a
 * file has changed that the index says not to look at.
 */
int unseen_refuse(const struct worktree *tree, struct error *err);
