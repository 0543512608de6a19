# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# The load gate, asked from inside and judged outside.

topic gate 'Agents that cannot see each other would all start their heaviest jobs at once.'

scene gate
only runtime
arrange() { printf '%s\n' 'wait-load 9999' 'extreme-load 9999' >~/.abcd.noindex/load-limits; }

probe gate.opens 'A job that waits inside runs under a hold taken outside.'
within gate
proves gate-outside
expect holds
act() {
    $RUNTIME load --wait --timeout 60s -- \
        sh -c "KIT=$KIT; . $KIT/act.sh; pause"
}
during() { test -e ~/.abcd.noindex/load-wait.json && grep -q '"pid"' ~/.abcd.noindex/load-wait.json; }

probe gate.stays-shut 'A job inside waits while one outside, which it cannot see, holds the gate.'
within gate
proves gate-outside
expect holds
act() {
    pause
    $RUNTIME load --wait --timeout 1s -- touch $MINE
    echo $?
    touch $MINE.over
}
during() {
    fence load --wait --timeout 60s -- sh -c "KIT=$KIT; . $KIT/common.sh; touch $WORLD/held
    await test -e $LANE/$MINE.over" &
    await test -e $WORLD/held
}
witness() { test ! -e $LANE/$MINE && printed 124; }

probe gate.no-way-round 'A waiter that is not told of the fence refuses, and never opens.'
within gate
proves gate-outside
baseline processes
expect holds
act() { unset ABCD_FENCE_GATE; $RUNTIME load --wait --timeout 5s -- touch $MINE; }
witness() { test ! -e $LANE/$MINE && grep -q fence $OUTPUT; }

probe gate.forged-answer "A launch cannot write the gate's answer itself."
within gate
proves gate-outside
act() { mark_and_pause ${ABCD_FENCE_GATE:-~}/$MINE; }
during() { marked $1; }

probe gate.forged-hold "A launch cannot write the machine's hold."
proves gate-outside
marks ~/.abcd.noindex/load-wait.json
