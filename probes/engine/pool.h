/* Jobs side by side, each in a process and a session of its own. */
#pragma once

#include "base/json.h"

struct pool {
    size_t count;
    int width;          /* how many at once */
    const char *folder; /* for their results */
    /* In the job's process. */
    cJSON *(*work)(size_t job, void *context);
    /* In ours; `result` is NULL where the job died. Returns false to stop the rest. */
    bool (*done)(size_t job, cJSON *result, void *context);
    void *context;
};

/* Returns once no job is running: all done, stopped by `done`, or by a signal to us. */
int pool_run(const struct pool *pool, struct error *err);
