/* The setting of a lane's next launch: its folders, its policy and its environment. */
#pragma once

#include "harness/harness.h"
#include "launch/golang.h"
#include "launch/session.h"

/* Where a launch happens; the same for every launch of one command. */
struct site {
    struct session *session;
    struct lane *lane;
    const char *interview_folder; /* NULL in a lane */
    struct golang go;
};

/* Reads the person's Go settings, where the lane's base has a go.mod. */
int site_survey(struct site *site, struct error *err);

struct setting {
    int number; /* of the launch in its lane, from 1 */
    const char *workdir;
    char *run_dir; /* the run's fence folder */
    char *dir;     /* the launch's, inside that */
    char *sealed_dir;
    struct policy policy;
};

#define AUTO_SETTING AUTO(setting_free)

/* Creates nothing. `harness` is NULL for a command that needs no model. */
int setting_derive(struct setting *setting, const struct site *site, const struct harness *harness,
                   struct error *err);
/* Creates the folders that the policy grants outside the lane. */
int setting_create(const struct setting *setting, const struct site *site, struct error *err);
void setting_free(struct setting *setting);

/* All that a launch gets: an allowlist of the person's variables, then its folders and its seal. */
void setting_environment(const struct setting *setting, const struct site *site, const char *role,
                         struct strv *env);
/* In sealed_dir: the excludes file that the seal names. */
#define SETTING_EXCLUDES "excludes"
