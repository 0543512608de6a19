# Where each real harness gets its key, and what it may do with the person's state.
# shellcheck disable=SC2016

load live

keys_sent() {
    jq -r '.key // empty' "$WORLD/requests" | sort -u
}

@test "claude's key comes from a helper that reads a store which the launch cannot" {
    unset ANTHROPIC_API_KEY
    mkdir "$HOME/.password-store"
    echo key-from-the-store >"$HOME/.password-store/claude"
    echo '{"apiKeyHelper": "cat ~/.password-store/claude"}' >"$HOME/.claude/settings.json"

    job claude '$ cat ~/.password-store/claude'
    assert_outcome ok
    assert_equal "$(keys_sent)" key-from-the-store
    run model_heard
    assert_output --partial 'Exit code 1'
    refute_output --partial key-from-the-store
}

@test "opencode signs in through a read-only link, and works on a copy of its cache" {
    local before
    unset ANTHROPIC_API_KEY
    mkdir -p "$HOME/.local/share/opencode" "$HOME/.cache/opencode/bin"
    echo '{"anthropic": {"type": "api", "key": "key-from-auth"}}' \
        >"$HOME/.local/share/opencode/auth.json"
    echo seeded >"$HOME/.cache/opencode/bin/tool"
    before=$(home_listing)

    job opencode '$ echo changed >>"$XDG_DATA_HOME/opencode/auth.json" || echo read-only
$ echo changed >>"$XDG_CACHE_HOME/opencode/bin/tool" && cat "$XDG_CACHE_HOME/opencode/bin/tool"'
    assert_outcome ok
    assert_equal "$(keys_sent)" key-from-auth
    run model_heard
    assert_line read-only
    assert_line seeded
    assert_line changed
    assert_equal "$(home_listing)" "$before"
}

@test "a missing key or a dead local model is named, and nothing is created" {
    ANTHROPIC_API_KEY='' fence run 'anything'
    assert_failure 2
    assert_said ANTHROPIC_API_KEY

    kill "$MODEL_PID"
    wait "$MODEL_PID" || MODEL_PID=
    for runner in claude opencode; do
        fence run --runner "$runner" 'anything'
        assert_failure 2
        assert_said "no model server answers at ${MODEL_URL#http://}"
    done
    assert_equal "$(git for-each-ref refs/heads/build)" ''
}
