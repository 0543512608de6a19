/* Decides what a lane will be, and refuses what cannot work, before anything is created. */
#pragma once

#include "lane/lane.h"

struct lane_wish {
    const char *name;   /* the lane to re-enter or make; NULL for a new one, named after `hint` */
    const char *hint;   /* any text */
    const char *dir;    /* a linked worktree to adopt */
    const char *base;   /* a revision; NULL for HEAD */
    const char *run_id; /* NULL for a fresh one */
    bool private;       /* asked for by a flag */
    bool prefer_private;
    bool interview;
};

/* Loads the lane where it exists. Otherwise fills in a planned one. */
int lane_plan(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
              struct error *err);

/* A lane name made of the first words of `hint`, which no lane and none of `taken` has. */
char *lane_free_name(const struct repo *repo, const char *hint, const struct strv *taken);

/* Makes a planned lane: its record first, so that a later command can undo half of one. */
int lane_create(struct lane *lane, struct error *err);

/* Removes all that the lane owns. An adopted worktree and its branch are not its own.
 * With "keep_branch" set in its record, the branch stays. */
int lane_remove(struct lane *lane, struct error *err);
