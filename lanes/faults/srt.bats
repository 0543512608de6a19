#!/usr/bin/env bats
# srt is uninstalled while an agent works.

load job

setup() {
    job_world
    installed=$(readlink -f "$ABCD_TOOLS/bin/srt")
    installed=${installed%%/node_modules/*}
    mkdir -p "$WORLD/tools/bin"
    for program in node git; do
        ln -s "$(command -v $program)" "$WORLD/tools/bin"
    done
    cp -RP "$installed" "$WORLD/tools/srt"
    ln -s ../srt/bin/srt "$WORLD/tools/bin"
    export ABCD_TOOLS=$WORLD/tools PATH=$ROOT/standins:$ABCD_BIN:$WORLD/tools/bin:/usr/bin:/bin
}

agent_is_waiting() {
    compgen -G "$HOME/.abcd.noindex/worktrees/*/*/confirmed" >/dev/null
}

@test "the launch under way finishes, the next role is never started unfenced, and nothing is lost" {
    configure '{"runner": {"fallback_host": "opencode"}}'
    (eventually agent_is_waiting && mv "$WORLD/tools/srt" "$WORLD/tools/gone") 3>&- &
    trip 0 run --lane job --role implementer --role reviewer "@role implementer
$(commit_line one)
\$ for i in \$(seq 600); do test -e $WORLD/tools/gone && break; sleep 0.05; done
@receipt
@role reviewer
\$ touch $HOME/unfenced
@receipt approve"
    wait $!
    assert_output --partial "the fence did not start"
    assert [ ! -e "$HOME/unfenced" ]
    fence status job --json
    assert_json '[.launches[] | [.role, .outcome]]' '[["implementer","ok"],["reviewer","fenced"]]'

    fence run --lane job "$JOB"
    assert_failure 2

    mv "$WORLD/tools/gone" "$WORLD/tools/srt"
    assert_recovers --role implementer --role reviewer
}
