/*
 * This process's children, and being asked to stop. Whatever a script leaves running becomes our
 * child where the system can do that, so it is ended by a pid that we hold.
 */
#pragma once

#include <sys/types.h>

#include "base/mem.h"

/* Starts noting SIGINT, SIGTERM and SIGHUP, and adopts orphans. Call it again after a fork. */
void children_watch(void);
/* The signal that asked us to stop, or 0. */
int children_stop_signal(void);
/* Sleeps until a child ends, a signal comes or the time is up. */
void children_doze(int ms);

/* Reaps every child that has ended. True, with its status, where `pid` was among them. */
bool children_reap(pid_t pid, int *status);
/* Ends every descendant: SIGTERM, a grace, then SIGKILL. */
void children_end(void);

/* Per system. children_list returns how many it stored. */
void children_adopt(void);
size_t children_list(pid_t *pids, size_t max);
