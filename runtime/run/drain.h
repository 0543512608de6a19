/* One run for each brief, each in a process of its own, so that none can stop another. */
#pragma once

#include "run/run.h"

struct job {
    char *lane;
    struct buf prompt;
    pid_t pid;  /* while it runs */
    int status; /* of its process; -1 until that has ended */
};

struct drain {
    struct session *session;
    struct run_request request; /* what the runs share */
    size_t limit;               /* how many run at once */
    /* Carries out one run, in its process, and returns the status for that to exit with. */
    int (*work)(struct run *run);
    LIST(struct job) jobs;
};

#define AUTO_DRAIN AUTO(drain_free)
void drain_free(struct drain *drain);

/* Reads the briefs and names their lanes. What would refuse every lane refuses the drain. */
int drain_plan(struct drain *drain, const struct strv *briefs, struct error *err);
/* Returns once every job has ended, or a signal has ended those that had begun. */
void drain_perform(struct drain *drain);
