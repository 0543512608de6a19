# A command that outlasts the two minutes which each harness allows by default.

load ../live/live

@test "each harness lets one command use the launch's whole time" {
    local runner pids=()
    for runner in claude opencode; do
        abcd-fence run --runner "$runner" --lane "$runner" '$ sleep 125 && touch waited' 3>&- &
        pids+=($!)
    done
    wait "${pids[@]}"
    for runner in claude opencode; do
        fence status "$runner" --json
        assert [ -e "$(jq -r .worktree <<<"$output")/waited" ]
    done
}
