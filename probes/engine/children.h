/*
 * This process's children. Whatever a script leaves running becomes one of them
 * where the system can do that, so it is ended by a pid that we hold.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Adopts orphans, and calls signals_catch. Call it again after a fork. */
int children_watch(struct error *err);

/* Reaps every child that has ended. True, with its status, where `pid` was among them. */
bool children_reap(pid_t pid, int *status);
/* Ends every descendant: SIGTERM, a grace, then SIGKILL. */
void children_end(void);

/* Per system. Returns how many it stored. */
size_t children_list(pid_t *pids, size_t max);
