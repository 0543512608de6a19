/* A lane and its run record. A lane belongs to the run that made it; later launches append to it.
 */
#pragma once

#include "base/json.h"
#include "lane/repo.h"

enum {
    RECORD_SCHEMA = 1
};

enum lane_kind {
    LANE_LINKED,
    LANE_PRIVATE,
    LANE_INTERVIEW, /* in the checkout: it has no branch, worktree or git folder */
};

struct lane {
    const struct repo *repo;
    cJSON *record;
    enum lane_kind kind;
    bool adopted; /* its worktree and branch were there before it */
    bool planned; /* nothing of it is on disk yet */
    bool unsaved; /* the last write of its record failed */
    /* These point into the record. */
    const char *run_id, *name, *base, *branch, *worktree, *git_dir;

    char *ref;        /* refs/heads/<branch> */
    char *ref_folder; /* the folder that holds it */
    char *run_dir;
    char *record_path;
    char *receipt_dir; /* the one part of run_dir that a launch may write */
    char *own_dir;     /* transcripts, and what was set aside */
    char *alive_path;  /* locked for as long as any process of a launch lives */
    char *lock_path;
    int lock; /* above 0 while it is held */
};

#define AUTO_LANE AUTO(lane_free)
/* Releases its lock too. */
void lane_free(struct lane *lane);

extern const char *const lane_kinds[];

int lane_check_name(const char *name, struct error *err);
/* Takes `record`, checks that it is sound, and fills in the rest of the lane from it. */
int lane_from_record(struct lane *lane, const struct repo *repo, cJSON *record, struct error *err);
/* Each returns 1 with the lane loaded, 0 where there is none of ours, or -1. */
int lane_load(struct lane *lane, const struct repo *repo, const char *run_id, struct error *err);
int lane_find(struct lane *lane, const struct repo *repo, const char *name, struct error *err);
/* Replaces state.json atomically, making its folders first where they are missing. */
int lane_save(struct lane *lane, struct error *err);

/*
 * Takes the lock of a lane's name; busy is EWOULDBLOCK. The lock's file is removed with the lane
 * freed in a settled state, so one that is there and free marks a command that died.
 */
int lane_lock(struct lane *lane, const struct repo *repo, const char *name, bool patient,
              struct error *err);
/* Whether a command died, or still runs, half way through the lane. */
bool lane_unsettled(const struct lane *lane);

/* Adds a blocker, named "<kind>:<subject>" or "<kind>", unless the lane has it. */
void lane_block(struct lane *lane, const char *kind, const char *subject, const char *format, ...)
    PRINTF(4, 5);
