/* Gets a harness ready: its admission and key before a run, its arguments before each launch. */
#pragma once

#include "launch/launch.h"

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

int agent_prepare(const struct site *site, const struct setting *setting,
                  const struct launch_request *request, struct strv *argv, struct strv *env,
                  struct error *err);
