/* The agents' programs: how each is started, what it needs, and where it keeps its state. */
#pragma once

#include "base/json.h"

struct transcript;

/* All paths are real. The person's own settings are read from our environment and `home`. */
struct harness_request {
    const char *home;
    const char *model;           /* runner.<name>.model, or NULL */
    const char *workdir;         /* where it starts */
    const char *receipt_dir;     /* writable, outside `workdir` */
    const char *state_dir;       /* writable, empty, this launch's alone */
    const char *cache_dir;       /* writable, the run's; it is the launch's XDG_CACHE_HOME */
    const char *sealed_dir;      /* this launch's alone; it can read there and cannot write */
    const char *instructions;    /* the text of the project's instruction file, or NULL */
    const char *const *approver; /* argv of the MCP server that judges shell commands */
    bool seed_cache;             /* this is the first launch of this harness in the run */
};

/* What the policy must leave open for a harness. */
struct harness_needs {
    struct strv hosts;    /* the model endpoint, as host or host:port */
    struct strv sign_ins; /* the person's credential files that it reads */
};

struct harness {
    const char *name;
    /* The project's instruction files, relative to its root; the first that exists is given. */
    const char *const *instruction_files;

    /* Reads `home` and `model` only. Creates and starts nothing. */
    int (*needs)(const struct harness_request *request, struct harness_needs *needs,
                 struct error *err);
    /*
     * Reads `home` and `model` only, before anything is created. Finds the key, outside the fence,
     * and sets it in `env` with the endpoint; a missing key or a dead local endpoint is the error.
     */
    int (*sign_in)(const struct harness_request *request, struct strv *env, struct error *err);
    /* Lays out its state, appends its arguments and sets its variables. The prompt goes by stdin.
     */
    int (*prepare)(const struct harness_request *request, struct strv *args, struct strv *env,
                   struct error *err);
    /* Turns one line of its output into events. */
    void (*read_line)(struct transcript *transcript, const cJSON *line);
};

/* NULL-terminated. */
extern const struct harness *const harnesses[];

/* NULL for an unknown name. */
const struct harness *harness_find(const char *name);
void harness_needs_free(struct harness_needs *needs);
