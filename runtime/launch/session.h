/* What every command starts from: the configuration, the repository and the fence. */
#pragma once

#include "config/config.h"
#include "fence/check.h"
#include "lane/lane.h"

struct session {
    /* Takes one line of progress. The caller sets it. */
    void (*say)(const char *format, ...) PRINTF(1, 2);

    struct config config;
    struct repo repo; /* empty where there is none, and none was needed */
    struct checked_fence fence;
    struct admission admission;
    struct strv forbidden;
    char *executable;
    char *person_path; /* PATH as the person set it */
    char *search_path; /* that, then our tools */
    char *tools;
    char *cache_dir;
    char *fences; /* holds each run's fence folder */
};

#define AUTO_SESSION AUTO(session_free)

/* Loads the machine layer. */
int session_open(struct session *session, struct error *err);
/* Opens the repository around `dir` (NULL: the current folder), and loads its layer. */
int session_enter(struct session *session, const char *dir, struct error *err);
void session_free(struct session *session);

/* From now on nothing in the real path `dir` is admitted, or found on our own PATH. */
void session_distrust(struct session *session, const char *dir);

/* Admits our own executable, which runs inside every launch. */
int session_admit_self(struct session *session, const struct policy *policy, struct error *err);
/* Admission, version and trial. The error's remedy names the off switch too. */
int session_check(struct session *session, struct error *err);

/* `fix` (may be NULL), then how to turn the fence off. */
char *session_with_off_switch(const struct session *session, const char *fix);

/* Finishes what commands that died left half done, in every lane that is not busy. */
void session_recover(struct session *session);
/* Locks the lane `name`, loads it and settles it. Returns as lane_find does, with the lock held. */
int session_take_lane(struct session *session, const char *name, bool patient, struct lane *lane,
                      struct error *err);
