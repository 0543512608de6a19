# SIGKILL at a seeded step of run or of land. lanes/faults/run writes a test for each seed.

# shellcheck source=lanes/faults/job.bash
. "$(dirname "${BASH_SOURCE[0]}")/job.bash"

# start VERB STEP
start() {
    job_world
    if [ "$1" = land ]; then
        fence run --lane job "$JOB"
        assert_success
        trip "$2" land job
    else
        trip "$2" run --lane job "$JOB"
    fi
}

count_steps() (
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR
    trap job_world_remove EXIT
    start "$1" 0
    assert_line --regexp '^steps [1-9]'
    echo "${output##*steps }" >"$BATS_FILE_TMPDIR/steps"
)

# kill_during VERB SEED. Multiples of the golden ratio spread any row of seeds evenly.
kill_during() {
    local steps step
    steps=$(cat "$BATS_FILE_TMPDIR/steps")
    step=$((1 + $2 * 618034 % 1000000 * steps / 1000000))
    start "$1" "$step"
    [[ $output == *"killed at step $step" ]] || skip "it finished before step $step"
    if compgen -G "$HOME/.abcd.noindex/worktrees/*/*/confirmed" >/dev/null; then
        assert_equal "$(ls "$JOB_TMP")" ""
    fi
    if [ "$1" = land ]; then
        assert_nothing_torn
        assert_lands "one two three"
    fi
    assert_recovers
}
