/*
 * Opens, inside hidden folders, what a launch needs to read. No link is followed that a launch or a
 * commit could have made, so neither can steer what the next launch sees.
 */
#pragma once

#include "fence/policy.h"

#define REVEAL_SHOWN "runner.sandbox.show"

/*
 * Makes the absolute `path` readable, with the links on its way, where it exists and no hide that
 * covers it holds more than `past`.
 */
void reveal_path(struct policy *policy, const char *path, enum hold past, const char *reason);
void reveal_each(struct policy *policy, const struct strv *paths, enum hold past,
                 const char *reason);

struct needs {
    struct policy *policy;
    const char *home;
    const char *checkout; /* whose links, but for those in `git_dir`, are anybody's */
    const char *git_dir;
    const struct strv *lanes; /* likewise */
    struct strv veils;        /* the folders that a need may open */
    struct strv searched;
};

/* Whether the way to `path` leads through a link that is anybody's. */
bool reveal_is_steered(const struct needs *needs, const char *path);
/* As reveal_path past a veil. In a private folder, it takes the whole entry that holds the path. */
void reveal_need(struct needs *needs, const char *path, const char *reason);
/* A folder of programs, with the installations that it and its links belong to. */
void reveal_programs(struct needs *needs, const char *folder, const char *reason);
