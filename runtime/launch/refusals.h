/* Lists what a launch was refused: only what its policy does deny, each once, with a count. */
#pragma once

#include <limits.h>

#include "fence/fence.h"
#include "harness/transcript.h"
#include "launch/result.h"

enum {
    REFUSALS_MAX = 256 /* distinct ones; the rest are only counted */
};

struct refusals {
    const struct fence *backend; /* NULL where the fence is off: nothing is then a refusal */
    const struct policy *policy;
    const char *workdir; /* a relative path is read from here */
    const char *home;
    struct launch_result *result; /* lists them */
    const char *tool;             /* of the text being read */
    char failed[PATH_MAX];        /* the line that a "Caused by:" may go on to explain */
};

/* One line that `tool` printed. */
void refusals_read_line(struct refusals *refusals, const char *tool, const char *line);
/* One line of the mechanism's own. Returns whether a person should see it. */
bool refusals_read_own_line(struct refusals *refusals, const char *line);
/* One EVENT_RESULT of a transcript. */
void refusals_read_result(struct refusals *refusals, const char *tool, const struct event *event);
