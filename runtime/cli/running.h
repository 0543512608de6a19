/* What exec, run, drain and interview share. */
#pragma once

#include "cli/opening.h"
#include "launch/run.h"

#define LANE_OPTIONS_HELP                                                                          \
    "  --lane NAME     create this lane, or re-enter it\n"                                         \
    "  --dir WORKTREE  adopt a linked worktree that is on a branch under build/\n"                 \
    "  --base REV      start a new lane from here, not from HEAD\n"                                \
    "  --private       give a new lane a git folder of its own\n"

#define TIMEOUT_OPTION_HELP "  --timeout DUR   stop a launch after this long, like 90s or 30m\n"

/* Checks what the options put in `request`, and reads `timeout`, which may be NULL, into it. */
int cli_check_request(const char *verb, struct run_request *request, const char *timeout,
                      struct error *err);
/* Reads a brief as people save it; "-" is stdin. */
int cli_read_brief(const char *path, struct buf *text, struct error *err);

/* Takes a run from its plan to its end. Returns -1 once it is over, or a status to exit with now.
 */
int cli_carry_out(struct run *run, bool announce, struct error *err);
/* The exit status of an agents' run that is over. */
int cli_run_status(const struct run *run);
/* Both of those, then the summary and the next command to type. */
int cli_run_agents(struct run *run, struct error *err);
