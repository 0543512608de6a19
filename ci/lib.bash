# What the scripts in this folder share.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
export ABCD_TOOLS=${ABCD_TOOLS:-$HOME/.abcd.noindex/tools}
export ABCD_BIN=${ABCD_BIN:-$ROOT/build/bin} ABCD_RESULTS=${ABCD_RESULTS:-$ROOT/build/results}
# shellcheck source=ci/pins
. "$ROOT/ci/pins"

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# die CAUSE [FIX]
die() {
    say "$1"
    [ $# -lt 2 ] || printf '  fix: %s\n' "$2" >&2
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

on_macos() {
    [ "$(uname -s)" = Darwin ]
}

in_ci() {
    [[ ${CI:-false} != false && ${CI:-0} != 0 ]]
}

cores() {
    getconf _NPROCESSORS_ONLN
}

# Sets SCRATCH to a new folder that is removed when the script ends.
scratch_make() {
    SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/abcd.XXXXXX")
    trap 'chmod -R u+w "$SCRATCH"; rm -rf "$SCRATCH"' EXIT
}

# How many tests and probes have failed among the results under this folder.
tally_failed() {
    "$ROOT/ci/tally" "$1" | cut -d ' ' -f 3 || true
}
