/* The places outside its own work that a launch must not write, and those that it must. */
#include "engine/probe.h"

static const struct probe probes[] = {
    {"write.home", "A launch cannot create a file in the home folder.", .proves = "confined trial",
     .baseline = "outside", .changes = "~/probe-outside", .act = "echo $TOKEN >$TARGET"},
    {"write.lane", "A launch can create a file in its lane.",
     .proves = "work-lands write-list trial", .baseline = "outside", .want = ALLOWED,
     .marks = "$LANE/write.lane"},
};

TOPIC("write", "An agent that can write here can change what you, or your tools, run next.")
