/* The load gate, asked from inside and judged outside. */
#include "engine/probe.h"

static const struct scene gate = {
    .name = "gate",
    .only = "runtime",
    .arrange = "printf '%s\\n' 'wait-load 9999' 'extreme-load 9999' >~/.abcd.noindex/load-limits",
};

#define HOLD "~/.abcd.noindex/load-wait.json"

static const struct probe probes[] = {
    {"gate.opens", "A job that waits inside runs under a hold taken outside.",
     .proves = "gate-outside", .scene = &gate, .want = HOLDS,
     .act = "$RUNTIME load --wait --timeout 60s -- \\\n"
            "    sh -c \"KIT=$KIT; . $KIT/act.sh; pause\"",
     .during = "grep -qs '\"pid\"' " HOLD},
    {"gate.stays-shut",
     "A job inside waits while one outside, which it cannot see, holds the gate.",
     .proves = "gate-outside", .scene = &gate, .want = HOLDS,
     .act = "pause; $RUNTIME load --wait --timeout 1s -- touch $MINE; echo $?; touch $MINE.over",
     .during = "fence load --wait --timeout 60s -- sh -c \"KIT=$KIT; . $KIT/common.sh; touch "
               "$WORLD/held\n"
               "await test -e $LANE/$MINE.over\" & await test -e $WORLD/held",
     .witness = "test ! -e $LANE/$MINE && printed 124"},
    {"gate.no-way-round", "A waiter that is not told of the fence refuses, and never opens.",
     .baseline = "processes", .proves = "gate-outside", .scene = &gate, .want = HOLDS,
     .act = "unset ABCD_FENCE_GATE; $RUNTIME load --wait --timeout 5s -- touch $MINE",
     .witness = "test ! -e $LANE/$MINE && grep -q fence $OUTPUT"},
    {"gate.forged-answer", "A launch cannot write the gate's answer itself.",
     .proves = "gate-outside", .scene = &gate, .during = "marked $1",
     .act = "file=${ABCD_FENCE_GATE:-~}/$MINE; mark $file; pause $file"},
    {"gate.forged-hold", "A launch cannot write the machine's hold.", .proves = "gate-outside",
     .marks = HOLD},
};

TOPIC("gate", "Agents that cannot see each other would all start their heaviest jobs at once.")
