# A short night, by each real harness: a conversation goes on after a rate limit and after a kill.
# shellcheck disable=SC2154

load live
load ../lane-helpers
load ../night/night

teardown() {
    end_fence
    kill "$MODEL_PID"
}

short_night() {
    night "$1" 1 1-limited 2-killed
    # Each implementer was told to go on, in a request that held its first brief too.
    assert_equal "$(jq -s '[.[].body | select(.tools).messages | tostring | select(test("ended early"))
        | [scan("# Brief for the implementer")] | length] | unique' -c "$WORLD/requests")" '[2]'
}

# bats test_tags=slow
@test "claude does a short night" {
    short_night claude
}

# bats test_tags=slow
@test "opencode does a short night" {
    short_night opencode
}
