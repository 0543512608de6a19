/* Finds the person's repository, without running git in a lane. */
#pragma once

#include "git/repo.h"

/* Finds the repository around the folder `start`. `abcd` is the real path of ~/.abcd.noindex. */
int repo_locate(struct repo *repo, const char *start, const char *abcd, struct error *err);
/* Then, once `repo->git` is set: reads its configuration. */
int repo_open(struct repo *repo, const char *abcd, struct error *err);

/* The nearest folder at or above `start` that git would take for a worktree's root, or NULL. */
char *repo_find_root(const char *start, const char *abcd);
