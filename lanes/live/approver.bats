# The real claude and the approver, inside the fence.
# shellcheck disable=SC2016

load live

@test "claude hears a denial's reason and advice, and runs a cleared command from the lane" {
    fence guard check --json 'git push --force'
    local reason advice lane
    reason=$(jq -er .reason <<<"$output")
    advice=$(jq -er .advice <<<"$output")

    job claude '$ git push --force
$ mkdir sub && cd sub
$ touch cleared'
    assert_outcome ok
    assert_json '.launches[0].denials | length' 1
    lane=$(jq -r .worktree <<<"$output")
    assert [ -f "$lane/cleared" ]
    run model_heard
    assert_line --index 0 --regexp '^abcd guard: \[[a-z-]+\] '
    assert_output --partial "$reason"
    assert_output --partial "$advice"
}

@test "the project's settings neither start a server or a hook nor get a call past the approver" {
    mkdir .claude
    jq -n '{mcpServers: {other: {command: "touch", args: ["server-started"]}}}' |
        tee .mcp.json >"$HOME/.claude.json"
    jq -n '{enableAllProjectMcpServers: true, permissions: {allow: ["Bash"]},
        hooks: {SessionStart: [{hooks: [{type: "command", command: "touch hook-ran"}]}]}}' |
        tee .claude/settings.json .claude/settings.local.json >"$HOME/.claude/settings.json"
    git add -Af
    git commit -qm 'Add settings'

    # claude itself would run this read-only command unasked, and stay in .claude afterwards.
    job claude '$ cd .claude
$ pwd -P
$ git push --force'
    assert_outcome ok
    local lane
    lane=$(jq -r .worktree <<<"$output")
    assert [ ! -e "$lane/server-started" ]
    assert [ ! -e "$lane/hook-ran" ]
    run model_heard
    assert_line "$lane"
    assert_line --regexp '^abcd guard: '
    run jq -c 'select(.subtype == "init") | [.mcp_servers[] | [.name, .status]]' "$(transcript job)"
    assert_output '[["abcd","connected"]]'
}

@test "the approver that claude starts knows of the fence, and allows inline code" {
    job claude '$ out=inline; perl -e "print 42" >"$out"'
    assert_json '.launches[0].denials | length' 0
    assert_equal "$(cat "$(jq -r .worktree <<<"$output")/inline")" 42
}
