# The load gate with no fence. The limits decide each outcome, never this machine's load.

load ../helpers

setup() {
    world_make
    HOLD=$HOME/.abcd.noindex/load-wait.json
    GATE=$WORLD/gate
    STARTED=()
    mkdir -p "$HOME/.abcd.noindex" "$GATE/requests"
    limit 1000000
}

teardown() {
    touch "$WORLD/finish"
    kill ${STARTED[@]+"${STARTED[@]}"} 2>/dev/null || true
}

limit() {
    echo "wait-load $1" >"$HOME/.abcd.noindex/load-limits"
}

# Starts a command in the background, as $PID.
start() {
    "$@" 3>&- 2>>"$WORLD/said" &
    PID=$!
    STARTED+=("$PID")
}

# Starts a waiter whose job makes $WORLD/running, and ends once $WORLD/finish exists.
start_job() {
    # shellcheck disable=SC2016
    start env "$@" abcd-fence load --wait -- \
        sh -c ': >"$1/running"; until [ -e "$1/finish" ] || [ ! -d "$1" ]; do sleep 0.05; done' \
        sh "$WORLD"
}

# As a fenced command, whose own view of the machine is idle.
start_fenced_job() {
    mkdir -p "$WORLD/idle/.abcd.noindex"
    echo "wait-load 1000000" >"$WORLD/idle/.abcd.noindex/load-limits"
    start_job HOME="$WORLD/idle" ABCD_FENCE_GATE="$GATE"
    INNER=$PID
    eventually test -e "$GATE/requests/request"
}

@test "load describes the gate and writes nothing" {
    fence load
    assert_success
    assert_output --regexp '^load [0-9.]+ on [0-9]+ cores; the gate is open$'
    limit 0
    fence load --json
    assert_json '[.open, .reason, .limits.stray_minutes]' \
        '[false,"the load average is not below 0",30]'
    assert_equal "$(ls -A "$HOME/.abcd.noindex")" load-limits
}

@test "an open gate runs the command, passes its status on, and is released" {
    fence load --wait -- sh -c "cat '$HOLD'; exit 7"
    assert_failure 7
    assert_json .form command
    assert [ ! -e "$HOLD" ]
    run -127 abcd-fence load --wait -- no-such-program
    assert [ ! -e "$HOLD" ]
}

@test "a shut gate times out and runs nothing" {
    limit 0
    fence load --wait --timeout 200ms -- touch ran
    assert_failure 124
    assert_said "did not open in time: the load average is not below 0"
    assert [ ! -e ran ]
}

@test "a second waiter waits for the first one's job" {
    start_job
    eventually test -e "$WORLD/running"
    fence load --wait --timeout 200ms -- true
    assert_failure 124
    assert_said "process $PID holds the gate"
    touch "$WORLD/finish"
    fence load --wait -- true
    assert_success
}

@test "a job may wait at the gate that it already holds" {
    fence load --wait -- sh -c "abcd-fence load --wait --timeout 5s -- true && cat '$HOLD'"
    assert_success
    assert_json .form command
}

@test "a killed holder's hold lapses" {
    start_job
    eventually test -e "$WORLD/running"
    kill -KILL "$PID"
    assert [ -e "$HOLD" ]
    fence load --wait --timeout 30s -- true
    assert_success
}

@test "SIGTERM reaches the job and releases the gate" {
    start_job
    eventually test -e "$WORLD/running"
    kill -TERM "$PID"
    wait "$PID" || assert_equal $? 143
    assert [ ! -e "$HOLD" ]
}

@test "a waiter that cannot write its hold refuses, naming the fence" {
    for name in .load-wait.lock load-wait.json; do
        rm -rf "$HOME/.abcd.noindex/.load-wait.lock"
        mkdir "$HOME/.abcd.noindex/$name"
        fence load --wait -- touch ran
        assert_failure 2
        assert_said "its hold cannot be written, as inside a fence"
        assert [ ! -e ran ]
    done
}

@test "a waiter with a gate folder never opens on its own view" {
    ABCD_FENCE_GATE=$GATE fence load --wait --timeout 300ms -- touch ran
    assert_failure 124
    assert_said "no answer came from outside the fence"
    assert [ ! -e ran ]
    ABCD_FENCE_GATE=$GATE fence load
    assert_failure 2
    assert_said "cannot be judged from inside a fence"
}

@test "a loaded outer waiter keeps the gate shut while the inner view is idle" {
    limit 0
    start_fenced_job
    fence load --wait --gate "$GATE" --timeout 300ms
    assert_failure 124
    wait "$INNER" || assert_equal $? 124
    assert [ ! -e "$WORLD/running" ]
    grep -q "did not open in time: the load average is not below 0" "$WORLD/said"
}

@test "the outer waiter holds while the inner job runs, and a second request is refused" {
    start_fenced_job
    start abcd-fence load --wait --gate "$GATE"
    eventually test -e "$WORLD/running"
    assert_equal "$(jq -c '[.pid, .form]' "$HOLD")" "[$PID,\"launch\"]"
    ABCD_FENCE_GATE=$GATE fence load --wait -- true
    assert_failure 2
    assert_said "already has a request"
    assert [ -e "$HOLD" ]

    touch "$WORLD/finish"
    wait "$INNER"
    wait "$PID"
    assert [ ! -e "$HOLD" ]
}

@test "bad limits refuse, naming the file and the line, on both sides of a fence" {
    printf '# mine\r\nwait-load 2,5\r\n' >"$HOME/.abcd.noindex/load-limits"
    fence load --wait -- touch ran
    assert_failure 2
    assert_said 'load-limits: line 2: wait-load needs one number, not "2,5"'
    start_fenced_job
    fence load --wait --gate "$GATE"
    wait "$INNER" || assert_equal $? 2
    grep -q "outside the fence refused: .*line 2" "$WORLD/said"
}

@test "the help names --wait --gate, and options that cannot go together are refused" {
    fence load --help
    assert_output --partial "load --wait --gate DIR"
    for words in "--gate x" "--timeout 1s" "--wait --json" "--wait --gate x -- true" "--wait --timeout 5" make; do
        # shellcheck disable=SC2086
        fence load $words
        assert_failure 2
    done
}
