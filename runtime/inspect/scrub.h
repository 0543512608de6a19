/* Makes the git folders that a launch could write safe for git again, before any git runs. */
#pragma once

#include "git/worktree.h"
#include "inspect/findings.h"

/* Starts the name of a file that keeps git gc from removing a granted folder. */
#define SCRUB_KEEP_PREFIX "keep-"

/* Appends the granted git folders, objects/ aside. */
void scrub_folders(const struct worktree *tree, struct strv *folders);
/* Fills `stamps` with everything in them. */
void scrub_stamp(const struct worktree *tree, struct strv *stamps);

/*
 * Sets aside each link, special file and misnamed ref that is not in `before`, and removes stale
 * locks. Appends the regular files that changed; *dirty says whether anything at all did.
 */
int scrub_run(const struct worktree *tree, const struct strv *before, struct strv *changed,
              bool *dirty, struct findings *findings, struct error *err);

/* Moves `path` aside, and blocks the landing with a blocker of `kind`. */
int scrub_set_aside(const struct worktree *tree, const char *kind, const char *path,
                    const char *why, struct findings *findings, struct error *err);

/* Gives the owner back the right to read a file, or to use a folder. Follows no link. */
void scrub_restore_access(int parent, const char *name);
