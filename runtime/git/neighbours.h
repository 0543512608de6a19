/* What lies around a repository, read from git's pointer files. All paths are real. */
#pragma once

#include "base/error.h"
#include "base/str.h"

/* Adds the git folder of every repository that has a lane in `store`. */
int neighbours_repositories(const char *store, struct strv *git_dirs, struct error *err);
/* Appends its linked worktrees that are on a branch under build/. */
int neighbours_lanes(const char *git_dir, struct strv *worktrees, struct error *err);
/* Appends all of its linked worktrees, whatever they are on now. */
int neighbours_worktrees(const char *git_dir, struct strv *worktrees, struct error *err);
/* Whether `path`, which need not be real, lies in a linked worktree of any repository. */
bool neighbours_in_worktree(const char *path);
/* Adds the object folders that it borrows from, and those that they do. */
int neighbours_alternates(const char *git_dir, struct strv *folders, struct error *err);
