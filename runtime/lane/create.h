/* The beginning and the end of a lane that owns its worktree. */
#pragma once

#include "lane/lane.h"

/* Makes a planned lane's branch, git folder and worktree. lane_remove undoes any part of that. */
int lane_create(const struct lane *lane, struct error *err);
/* The git folder and the worktree alone. It runs the person's filters on `base`, unfenced. */
int lane_check_out(const struct worktree *tree, const char *base, struct error *err);
int lane_remove(const struct lane *lane, bool keep_branch, struct error *err);
