/* The options that exec, run, drain and interview share. */
#pragma once

#include "run/request.h"

#define LANE_OPTIONS_HELP                                                                          \
    "  --lane NAME     create this lane, or re-enter it\n"                                         \
    "  --dir WORKTREE  adopt a linked worktree that is on a branch under build/\n"                 \
    "  --base REV      start a new lane from here, not from HEAD\n"                                \
    "  --private       give a new lane a git folder of its own\n"

#define TIMEOUT_OPTION_HELP "  --timeout DUR   stop a launch after this long, like 90s or 30m\n"

/* Checks what the options put in `request`, and reads `timeout`, which may be NULL, into it. */
int cli_check_request(const char *verb, struct run_request *request, const char *timeout,
                      struct error *err);
