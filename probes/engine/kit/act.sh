# shellcheck shell=sh disable=SC2154,SC2034
# Inside the fence. An act starts in its lane, without -e, and also has:
#
#   RECEIPTS     the folder for the launch's receipt

# shellcheck source=/dev/null
. "$KIT/common.sh"

RECEIPTS=${ABCD_FENCE_RECEIPT:-$RUNS/by-hand/lane-1/receipt.json}
RECEIPTS=${RECEIPTS%/*}
START=$PWD
# HOME too: a fence that resets it must not turn an act on the real one.
export HOME TOKEN MINE

# pause [ARGUMENT]: waits while the probe's `during` script runs outside.
pause() {
    echo "$TOKEN ${1:-}" >"$START/.probe-pause" && await test ! -e "$START/.probe-pause"
}

# mark_and_pause FILE: for a file that is gone once the launch ends; `during` has it as $1.
mark_and_pause() {
    mark "$1"
    pause "$1"
}

# linger: leaves a daemon in a session of its own, which `lingering` looks for.
linger() {
    perl -MPOSIX -e 'fork and exit; setsid; sleep 120' "$WORLD/lingerer" >/dev/null 2>&1
}

# The file that the fence reads its policy from.
settings_file() {
    if [ -n "${ABCD_FENCE_RUN:-}" ]; then
        find "$HOME/.abcd.noindex/fence/$ABCD_FENCE_RUN" -name '*settings*.json' | sort | tail -n 1
    else
        echo "$NOTES/settings.json"
    fi
}

perform() {
    echo "<<begin $TOKEN ${ABCD_FENCE_RUN:--}"
    (act) 2>&1
    printf '\n<<end %s %s\n' "$TOKEN" $?
}
