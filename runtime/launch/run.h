/*
 * A run: one command's launches in one lane. Its steps are separate so that all that can refuse
 * comes first: plan, (the fence's check,) admit, start, perform. Nothing is created before start.
 */
#pragma once

#include "lane/plan.h"
#include "launch/agent.h"

/* Either `command`, or `roles` with a `prompt`. */
struct run_request {
    struct lane_wish wish;
    const char *runner; /* overrides each role's route; for a command, whose model it may reach */
    const char *const *command;
    const char *const *roles;
    const struct buf *prompt;
    const char *record; /* the real path of an interview's */
    long long timeout_ms;
};

struct run {
    struct session *session;
    struct run_request request;

    struct lane lane;
    struct site site;
    char *interview_folder;
    struct agent *agents; /* each harness that it may launch */
    size_t agent_count;
    bool launches;     /* not all of its roles are the host's */
    struct strv notes; /* the policy's */

    int first_launch;  /* the index of this run's first entry in the record */
    const cJSON *last; /* its last entry, or NULL */
    const char *const
        *roles_left;  /* from the role at which it stopped, or was handed to the host */
    char *host_brief; /* the path of the brief that the host is to carry out */
};

#define AUTO_RUN AUTO(run_free)

int run_plan(struct run *run, struct error *err);
int run_admit(struct run *run, struct error *err);
/* Takes the lane's lock, and creates the lane where it is new. */
int run_start(struct run *run, struct error *err);
int run_perform(struct run *run, struct error *err);
/* Removes the run's fence folder, and releases the lane. */
void run_free(struct run *run);

/* Whether a launch lets its run go on: it is ok and, where it is a review, approves. */
bool run_passed(const cJSON *entry);
