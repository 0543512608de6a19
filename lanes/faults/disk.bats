#!/usr/bin/env bats
# HOME, with the checkout in it, is a small tmpfs that runs full.

load job

setup() {
    [ -n "${BATS_OWN_MOUNTS:-}" ] || fail "run this through make faults, which gives it a mount namespace"
    mkdir "$BATS_TEST_TMPDIR/home"
    mount -t tmpfs -o size=32m,mode=755 small "$BATS_TEST_TMPDIR/home"
    job_world
}

teardown() {
    cd / && umount -l "$BATS_TEST_TMPDIR/home"
    job_world_remove
}

# fill PAGES: leaves that many free.
fill() {
    cat /dev/zero >"$HOME/filler" 2>/dev/null || true
    truncate -s "-$(($1 * 4096))" "$HOME/filler"
}

# Node's compile cache is made first, or it would take the few free pages every time.
run_with_free_pages() {
    fence check
    assert_success
    fill "$1"
    trip 0 run --lane job "$JOB"
    assert_regex "$output$stderr" "No space left on device|couldn't write"
    rm "$HOME/filler"
    assert_recovers
}

@test "a run on a full disk names the cause" {
    fill 0
    fence run --lane job "$JOB"
    assert_failure
    assert_said "No space left on device"
    rm "$HOME/filler"
    assert_recovers
}

@test "the disk runs full after 3 pages of a run" {
    run_with_free_pages 3
}

@test "the disk runs full after 8 pages of a run" {
    run_with_free_pages 8
}

@test "the disk runs full after 16 pages of a run" {
    run_with_free_pages 16
}

@test "the disk runs full after 28 pages of a run" {
    run_with_free_pages 28
}

@test "an agent that fills the disk loses no commit, and its run does not pass for ok" {
    fence run --lane job "$(commit_line one)
\$ cat /dev/zero >filler
@say $(printf '%20000s' full)"
    assert_failure
    assert_said "No space left on device"
    assert_equal "$(cat "$HOME"/.abcd.noindex/worktrees/*/*/confirmed)" one
    rm "$HOME"/.abcd.noindex/worktrees/*/*/filler
    assert_recovers
}

@test "a landing that runs out of space, at each page in turn, can be repeated" {
    fence run --lane job "$JOB"
    assert_success
    for pages in 0 1 2 3 4 5 6; do
        fill $pages
        fence land job
        [ $pages != 0 ] || assert_failure
        rm "$HOME/filler"
        assert_nothing_torn
    done
    assert_lands "one two three"
}
