/*
 * The checkout's loose objects. A linked lane may write them, so before a launch they are all
 * copied into a pack, which it may not write and which git reads first.
 */
#pragma once

#include "git/worktree.h"
#include "inspect/findings.h"

/* Packs the loose objects, and fills `stamps` with what loose_verify compares against. */
int loose_shield(const struct worktree *tree, const char *scratch, struct strv *stamps,
                 struct findings *findings, struct error *err);

/* Of what is new or changed in objects/: removes locks, and sets aside what is unsound. */
int loose_verify(const struct worktree *tree, const char *scratch, const struct strv *stamps,
                 struct findings *findings, struct error *err);
