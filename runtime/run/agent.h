/* Gets a harness ready: its admission and key before a run, its arguments before each launch. */
#pragma once

#include "lane/lane.h"
#include "launch/plan.h"
#include "run/session.h"

struct agent {
    const struct harness *harness;
    char *program;
    struct strv sign_in;
    struct error unready; /* it is not installed, has no key, or its endpoint is dead */
    bool launched;
};

void agent_free(struct agent *agent);

/* Fails only where the program is there and is refused. Any other obstacle goes in `unready`. */
int agent_admit(struct agent *agent, struct session *session, struct error *err);

/* Makes the plan this agent's: lays out its state, and adds its arguments and variables. */
int agent_prepare(const struct agent *agent, const struct config *config, const struct lane *lane,
                  struct launch_plan *plan, struct error *err);
