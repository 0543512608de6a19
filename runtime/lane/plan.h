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

/*
 * Fills in a lane that does not exist yet. `taken` holds the names that other lanes have; it is
 * read only where the wish gives none.
 */
int lane_plan(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
              const struct strv *taken, struct error *err);

/* Fails unless a lane that exists is what was wished for. */
int lane_check_wish(const struct lane *lane, const struct lane_wish *wish, struct error *err);
/* Fails unless its worktree is still there, and still its own. */
int lane_check_worktree(const struct lane *lane, struct error *err);

/* A lane name made of the first words of `hint`, which no branch and none of `taken` has. */
char *lane_free_name(const struct repo *repo, const char *hint, const struct strv *taken);
