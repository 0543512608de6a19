/*
 * The two layers of configuration. The machine's is the person's alone; a repository's may route
 * roles and nothing else. Keys that are not ours are left alone, except under runner.sandbox.
 */
#pragma once

#include "base/json.h"

/* Below HOME. */
#define ABCD_HOME ".abcd.noindex"

/* A role routed here is the person's own session to carry out. */
#define RUNNER_HOST "host"

/* NULL-terminated. */
extern const char *const config_roles[];
extern const char *const config_runners[];

struct config {
    char *home; /* real */
    char *abcd; /* the real path of ~/.abcd.noindex */
    char *file; /* the machine layer, which need not exist */

    bool off;
    bool private_git;
    const char *backend; /* NULL for the default */
    struct strv hosts;   /* in normal form */
    struct strv env;
    struct strv hide; /* absolute */
    struct strv show; /* absolute */
    const char *fallback;

    cJSON *machine;
    cJSON *repository;
};

#define AUTO_CONFIG AUTO(config_free)

int config_load(struct config *config, struct error *err);
int config_load_repository(struct config *config, const char *checkout, struct error *err);
void config_free(struct config *config);

/* The runner of a role: the repository's choice, then the machine's, then claude. */
const char *config_runner(const struct config *config, const char *role);
/* runner.<runner>.model, or NULL. */
const char *config_model(const struct config *config, const char *runner);

/* Fails unless `value` is one of `choices`, naming them. */
int config_choice(const char *what, const char *value, const char *const *choices,
                  struct error *err);
