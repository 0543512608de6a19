/* A lane: a worktree and its branch. It belongs to the run that made it. */
#pragma once

#include "git/worktree.h"

enum lane_kind {
    LANE_LINKED,
    LANE_PRIVATE,
    LANE_INTERVIEW, /* in the checkout: its `worktree` is empty */
};

/* NULL-terminated. */
extern const char *const lane_kinds[];

struct lane {
    const struct repo *repo;
    char *run_id;
    char *name;
    enum lane_kind kind;
    char *created;
    char *base;
    bool go;      /* its base has a go.mod */
    bool adopted; /* its worktree and branch were there before it */
    struct worktree worktree;
    struct strv included; /* the ignored files that were copied into it, sorted */

    char *kept_dir;         /* outside the checkout, until the lane is removed */
    char *receipt_dir;      /* in that: where a launch finds its brief, and leaves its receipt */
    char *interview_folder; /* what an interviewer may write, while its run lasts */
};

void lane_free(struct lane *lane);

int lane_check_name(const char *name, struct error *err);

/* Checks that the lane names only what a lane may own, and derives its refs and folders. */
int lane_settle(struct lane *lane, const struct repo *repo, struct error *err);

/* Whether its worktree and git folder are ours to make and to remove. */
bool lane_owns_worktree(const struct lane *lane);
/* Where its launches start. */
const char *lane_workdir(const struct lane *lane);
