/* The one launch point: request, policy, wrap, supervise, inspect, record. */
#pragma once

#include "launch/setting.h"

/* An agent's launch sets `role`, `prompt` and `program`; a plain command's sets `command`. */
struct launch_request {
    const struct harness *harness; /* for a plain command, only what the policy must allow */
    const char *const *command;
    const char *role;
    const struct buf *prompt;
    const char *record;  /* an interview's */
    const char *program; /* the harness, admitted */
    const struct strv *sign_in;
    const struct error *unready; /* why the harness cannot start; recorded in place of a launch */
    const char *instead_of;      /* the runner that this one is the fallback for */
    bool seed_cache;
    long long timeout_ms;
};

/*
 * Launches in the site's lane, whose lock is held, and returns the launch's entry in the record.
 * Every ending is an outcome there; NULL means that the record could not be written.
 */
cJSON *launch(const struct site *site, const struct launch_request *request, struct error *err);
