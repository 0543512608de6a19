/*
 * The guard's test world, in the scratch HOME: a checkout ~/project, its linked worktrees
 * ~/lanes/fix (the working tree) and ~/lanes/other, a run folder and a temporary one.
 */
#pragma once

#include "guard/guard.h"
#include "support.h"

/* A suite's .init and .fini. */
void guard_world_make(void);
void guard_world_remove(void);

/* Runs a line of the test's own in the working tree, and returns its output, trimmed. */
const char *world_shell(const char *line);
/* The world's guard, opened on first use with the tree's HEAD as its base. */
struct guard *world_guard(void);
/* From now on, lines are judged as in a fenced launch. */
void world_fence(void);
/* "allow", or the denial's message. */
const char *judged(const char *line);

#define expect_judged(line, part)                                                                  \
    do {                                                                                           \
        const char *outcome = judged(line);                                                        \
        cr_expect(strstr(outcome, (part)) &&                                                       \
                      (str_eq((part), "allow") == str_eq(outcome, "allow")),                       \
                  "%.300s\n  expected: %s\n  actual:   %s", (line), (part), outcome);              \
    } while (0)
