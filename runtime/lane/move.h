/* A lane whose checkout, or whose HOME, has been moved or copied since it was made. */
#pragma once

#include "lane/lane.h"

/* Before lane_settle: corrects the paths of a stored lane for where things are now. */
void lane_follow_move(struct lane *lane, const struct repo *repo);

/*
 * The git folder of the other repository that the lane's worktree points at, or NULL. *live says
 * whether that one still has the worktree registered.
 */
char *lane_other_repository(const struct lane *lane, bool *live);

/* Points the worktree and its git folder at each other, and at this repository. */
int lane_repoint(const struct lane *lane, struct error *err);
