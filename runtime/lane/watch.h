/* What is done to a lane before a launch, and checked after it, however it ended. */
#pragma once

#include "lane/lane.h"

struct watch {
    const char *const *protected_names; /* the fence's */
    const char *scratch;                /* a folder that no launch can write */

    char *head;
    const char *ref_scope; /* the folder that `refs` covers */
    struct strv refs;
    struct strv placeholders;
    struct strv loose, git_files, nested; /* stamps */
};

#define AUTO_WATCH AUTO(watch_free)
void watch_free(struct watch *watch);

/* Shields the repository and notes how it stands, in `watch` and, for a crash, in `pending`. */
int watch_begin(struct lane *lane, struct watch *watch, cJSON *pending, struct error *err);
/* Once `pending` is on disk: creates all that the policy grants or denies in the lane. */
int watch_arm(struct lane *lane, const struct watch *watch, struct error *err);
/* In place of watch_begin, after a crash. What `pending` does not hold counts as changed. */
void watch_resume(struct lane *lane, struct watch *watch, const cJSON *pending);

/* Repairs, inspects and sweeps, and writes the findings into `launch`. A failure is a blocker. */
void watch_end(struct lane *lane, const struct watch *watch, cJSON *launch);
