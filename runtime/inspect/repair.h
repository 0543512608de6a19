/*
 * After the scrub: puts back whatever in a lane's git files would break the person's git, and
 * blocks the landing for it. `known` is the branch's last good commit.
 */
#pragma once

#include "git/worktree.h"
#include "inspect/findings.h"

/*
 * Compares every ref of the checkout with `before`, which covers the refs below `scope`. A move
 * that the launch could have made blocks; the others are listed.
 */
int repair_refs(const struct worktree *tree, const struct strv *before, const char *scope,
                const char *known, struct findings *findings, struct error *err);

int repair_head(const struct worktree *tree, const char *known, struct findings *findings,
                struct error *err);

/*
 * git in a linked lane can delete no ref, and so believes a finished rebase, pick or revert to be
 * going on. Deletes those refs for it.
 */
int repair_finished(const struct worktree *tree, struct error *err);

/* A linked lane's reflogs, own refs and index: git gc and git fsck read them all. */
int repair_git_files(const struct worktree *tree, const struct strv *changed, const char *head,
                     struct findings *findings, struct error *err);
