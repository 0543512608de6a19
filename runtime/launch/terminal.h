/*
 * A terminal of the launch's own. The person's is never handed in, so nothing inside can type into
 * it or read it later. A relay outside the fence carries keys and sizes in, and filtered output
 * out. It is a process of its own so that the person's terminal is put right even if we are killed.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

#define TERMINAL_VERB "terminal"

struct terminal {
    pid_t relay;
    int streams[3]; /* ours, as they were */
};

/* Our stdin and stdout are a terminal. Until terminal_close, all three streams are the new one. */
int terminal_open(struct terminal *terminal, struct error *err);
/* Once the launch is over. Returns when all its output is shown. */
void terminal_close(struct terminal *terminal);

/* Inside, as a session's leader: runs `argv` with stdin as its terminal, and returns its status. */
int terminal_main(const char *const *argv, struct error *err);
