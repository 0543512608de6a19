#!/usr/bin/env bats
# The scripts that run the lanes and count their results, over a small makefile of lanes.

load ../helpers

setup() {
    world_make
    export ABCD_RESULTS=$WORLD/results
    printf '%s\n\t@%s\n' \
        'good:' 'printf "1..3\nok 1 a\nok 2 b # skip why\n# not ok in a comment\nok 3 c\n" >$$ABCD_RESULTS/good.tap' \
        'bad:' 'printf "not ok 1 a\nnot ok 2 b\n" >$$ABCD_RESULTS/bad.tap; false' \
        'broken:' false \
        'fence:' 'touch fence-ran' >Makefile
    printf '#!/bin/sh\nshift 4\nexec "$@"\n' >"$WORLD/bin/srt"
    chmod +x "$WORLD/bin/srt"
}

lanes() {
    run_logged "$ROOT/ci/lanes" "$@"
}

@test "every lane runs, and the last line counts what happened" {
    lanes bad broken good
    assert_failure
    assert_equal "${lines[${#lines[@]} - 1]}" "2 passed, 3 failed, 1 skipped"
    lanes good
    assert_success
    assert_line "2 passed, 0 failed, 1 skipped"
}

@test "an inconclusive probe and an unreadable record count as failures, and no result is no pass" {
    mkdir "$ABCD_RESULTS"
    run_logged "$ROOT/ci/tally" "$ABCD_RESULTS"
    assert_failure
    jq -n '{probes: [{verdict: ("pass", "limit", "skip", "fail", "inconclusive")}]}' >"$ABCD_RESULTS/a.json"
    echo '{"probes": [' >"$ABCD_RESULTS/b.json"
    run_logged "$ROOT/ci/tally" "$ABCD_RESULTS"
    assert_failure
    assert_output "2 passed, 3 failed, 1 skipped"
}

@test "where srt does not fence, the lane is skipped by name, and in CI that fails" {
    lanes good fence
    assert_success
    assert_line --regexp '^fence .*SKIPPED'
    assert_line "2 passed, 0 failed, 2 skipped"
    CI=true lanes good fence
    assert_failure
    assert_line "2 passed, 1 failed, 1 skipped"
    assert [ ! -e fence-ran ]
}

@test "where srt does not fence, make fence does not pass" {
    PATH=$WORLD/bin:/usr/bin:/bin:$PATH run_logged make -s -C "$ROOT" fence BIN="$ABCD_BIN" \
        -o "$ABCD_BIN/abcd-fence" -o "$ABCD_BIN/abcd-probe" RESULTS="$ABCD_RESULTS"
    assert_failure
    assert_said "runner.sandbox.off"
}

@test "--gate holds the load gate around the lanes, except in CI" {
    mkdir "$HOME/.abcd.noindex"
    printf 'wait-load 9000\nextreme-load 9999\n' >"$HOME/.abcd.noindex/load-limits"
    printf 'held:\n\t@test -s ~/.abcd.noindex/load-wait.json\n' >>Makefile
    lanes --gate good held
    assert_success
    CI=true lanes --gate good held
    assert_line --regexp '^held .*FAILED'
}
