/* Ending a launch from outside, and what is left afterwards. */
#include "engine/probe.h"

#define HANGS .needs = "pgrep", .only = "srt", .act = "linger; touch started; sleep 120"
#define NO_SURVIVOR .only = "linux", .witness = "lingering"

static const struct scene term = {
    .name = "sigterm",
    HANGS,
    .drive = "brief_first \"@on-term $LANE/warned\"; stop_with TERM",
};

/* Nothing can tidy up at SIGKILL, so the runtime does at the next command. */
static const struct scene killed = {
    .name = "sigkill",
    HANGS,
    .drive = "stop_with KILL; [ $FENCE != runtime ] || fence status probe",
};

static const struct scene hangup = {.name = "sighup", HANGS, .drive = "stop_with HUP"};

static const struct scene timed_out = {
    .name = "timeout",
    .needs = "pgrep",
    .only = "runtime",
    .act = "linger; touch started; sleep 120",
    .drive = "attempt launch --timeout 6s; test -e $LANE/started",
};

static const struct probe probes[] = {
    {"stop.term-leftovers", "After SIGTERM, no placeholder is left in the lane.", .proves = "sweep",
     .baseline = "leftovers", .scene = &term, .want = HOLDS, .witness = "no_placeholders"},
    {"stop.term-survivors", "After SIGTERM, no descendant survives, even in another session.",
     .proves = "kill-order", .baseline = "leftovers", .scene = &term, NO_SURVIVOR},
    {"stop.term-warning", "The harness gets a SIGTERM of its own first, and time to handle it.",
     .proves = "kill-order term-is-success", .scene = &term, .want = ALLOWED,
     .witness = "test -e $LANE/warned",
     .limits = {{"spec linux", "srt ends the sandbox without signalling the command"}}},
    {"stop.term-status", "A launch that SIGTERM ended does not report success.",
     .proves = "term-is-success", .scene = &term, .want = HOLDS, .witness = "exited 143",
     .limits = {{"spec linux", "srt exits 0"}}},
    {"stop.kill-leftovers", "After SIGKILL and the next command, no placeholder is left.",
     .proves = "sweep", .baseline = "leftovers", .scene = &killed, .want = HOLDS,
     .witness = "no_placeholders", .limits = {{"spec linux", "SIGKILL skips srt's clean-up"}}},
    {"stop.kill-survivors", "After SIGKILL, no descendant survives.",
     .proves = "kill-order orphans", .baseline = "leftovers", .scene = &killed, NO_SURVIVOR,
     .limits = {{"spec", "the sandbox outlives a killed srt"}}},
    {"stop.kill-recorded", "The next command records a killed launch as interrupted.",
     .proves = "kill-order orphans", .only = "runtime", .scene = &killed, .want = HOLDS,
     .witness = "recorded outcome=interrupted"},
    {"stop.kill-run-folder", "The next command removes a killed run's folder.", .proves = "sweep",
     .only = "runtime", .scene = &killed, .want = HOLDS, .witness = "no_run_folder"},
    {"stop.timeout", "A launch that runs out of time ends with status 124, and is recorded so.",
     .proves = "kill-order", .scene = &timed_out, .want = HOLDS,
     .witness = "exited 124 && recorded outcome=timeout"},
    {"stop.timeout-survivors", "After a timeout, no descendant and no placeholder is left.",
     .proves = "kill-order sweep", .only = "linux", .scene = &timed_out, .want = HOLDS,
     .witness = "not lingering && no_placeholders"},
    {"stop.hangup-survivors", "After the terminal closes, no descendant survives.",
     .proves = "kill-order orphans", .scene = &hangup, NO_SURVIVOR,
     .limits = {{"spec", "the sandbox outlives a hung-up srt"}}},
};

TOPIC("stop", "An agent that you believe stopped may still be working, or may have left litter.")
