/* How a lane stood before a launch, and what the launch did to it, however it ended. */
#pragma once

#include "git/worktree.h"
#include "inspect/contents.h"

struct snapshot {
    /* These outlive a crash, in the run record. */
    char *head;
    struct strv writable_refs; /* those in the branch's folder, as refs_read lists them */
    struct strv nested;        /* stamps */
    struct strv placeholders;

    /* These do not. All that they would have held then counts as changed. */
    struct strv refs;
    struct strv loose, git_files; /* stamps */
};

void snapshot_free(struct snapshot *snapshot);

int snapshot_refs(struct snapshot *snapshot, const struct worktree *tree, struct error *err);
void snapshot_files(struct snapshot *snapshot, const struct worktree *tree);

struct inspection {
    const struct worktree *tree;
    const char *base;
    const struct concerns *concerns;
    const char *scratch; /* a folder that no launch can write */
};

/* Repairs what would harm the person's git, and lists the rest. A failure is a blocker. */
void inspect_launch(const struct inspection *inspection, const struct snapshot *before,
                    struct findings *findings);
