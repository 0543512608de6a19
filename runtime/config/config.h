/*
 * The two layers of configuration, read into one value. The machine's is the person's alone. A
 * repository's may route roles and name commands that run fenced, and can never widen the policy.
 * Keys that are not ours are left alone, except under runner.sandbox.
 */
#pragma once

#include "base/json.h"

/* Below HOME. */
#define ABCD_HOME ".abcd.noindex"

/* A role routed here is the person's own session to carry out. */
#define RUNNER_HOST "host"

enum {
    CONFIG_ROLES = 4,
    CONFIG_RUNNERS = 2,
};

/* NULL-terminated. */
extern const char *const config_roles[CONFIG_ROLES + 1];
extern const char *const config_runners[CONFIG_RUNNERS + 1];

struct config {
    char *home; /* real */
    char *abcd; /* the real path of ~/.abcd.noindex */
    char *file; /* the machine layer, which need not exist */

    /* runner.sandbox; after config_load_repository, with the checkout's entry of `projects`. */
    bool off;
    bool private_git;
    bool strict_reads;
    bool unix_sockets;
    const char *backend;    /* NULL for the default */
    struct strv hosts;      /* in normal form */
    struct strv registries; /* likewise */
    struct strv ports;      /* in decimal */
    struct strv env;        /* names */
    struct strv set;        /* NAME=value */
    struct strv hide;       /* absolute */
    struct strv show;       /* absolute */
    const char *project;    /* the key of that entry, as written, or NULL */

    /* Each is NULL where no layer sets it. */
    const char *fallback;
    const char *setup; /* lanes.setup, a shell line */
    const char *check; /* lanes.check, likewise */
    const char *routes[CONFIG_ROLES];
    const char *models[CONFIG_RUNNERS];

    /* The documents that the constant strings above point into. */
    cJSON *machine;
    cJSON *repository;
};

#define AUTO_CONFIG AUTO(config_free)

int config_load(struct config *config, struct error *err);
/* As config_load, from `document`, which it takes, in place of the machine layer's file. */
int config_load_from(struct config *config, cJSON *document, struct error *err);
/* Adds what holds for one project: its entry of `projects`, then its own layer. */
int config_load_repository(struct config *config, const char *checkout, struct error *err);
void config_free(struct config *config);

/* The runner of a role: the repository's choice, then the machine's, then claude. */
const char *config_runner(const struct config *config, const char *role);
/* runner.<runner>.model, or NULL. */
const char *config_model(const struct config *config, const char *runner);

/* Fails unless `value` is one of `choices`, naming them. */
int config_choice(const char *what, const char *value, const char *const *choices,
                  struct error *err);
