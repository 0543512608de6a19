# The stand-ins against the real programs: one script, run by both, must read the same.

load live

# Each line's kind, with the path and type of every value in it.
shapes() {
    jq -r '. as $line | paths(type != "object" and type != "array") as $path
        | "\($line.type) \($path | map(strings) | join(".")) \($line | getpath($path) | type)"' \
        "$1" | sort -u
}

# assert_shapes_within STAND-IN REAL: two transcripts; the first has nothing that the second lacks.
assert_shapes_within() {
    assert [ -n "$(shapes "$1")" ]
    assert_equal "$(comm -23 <(shapes "$1") <(shapes "$2"))" ''
}

# What the runtime made of the job, without what must differ between two lanes.
reading() {
    abcd-fence status "$1" --json |
        jq -c '.launches[] | {outcome, exit_code, detail, denials, refusals: .fence.refusals}'
    jq -c 'select(.type == "user" or .type == "tool_use") | (.message.content[]?, .part.state // empty)
        | {status, is_error, exit: .metadata.exit, text: (.content // .error // .output)}' \
        "$(transcript "$1")" | sed -E 's/\.tmp\.[0-9]+\.[0-9a-f]{12}/.tmp.N/'
}

# same_shapes RUNNER SCRIPT OUTCOME
same_shapes() {
    job "$1" "$2" real
    assert_outcome "$3"
    PATH=$ROOT/standins:$PATH job "$1" "$2" standin
    assert_outcome "$3"
    assert_equal "$(reading standin)" "$(reading real)"
    assert_shapes_within "$(transcript standin)" "$(transcript real)"
}

every_kind_of_call() {
    cat <<END
@say Starting.
\$ echo out; echo err >&2
\$ true
\$ touch $HOME/outside
@write $HOME/file no
@write $HOME/folder/file no
@runner claude
\$ git push --force
END
}

@test "claude: calls, results, refusals and a denial" {
    same_shapes claude "$(every_kind_of_call)" ok
}

@test "claude: a rate limit" {
    same_shapes claude '@end rate-limit' rate-limited
    assert_equal "$("$ROOT/standins/claude" --version)" "$(claude --version)"
}

# bats test_tags=slow
@test "opencode: calls, results and refusals" {
    same_shapes opencode "$(every_kind_of_call)" ok
}

# bats test_tags=slow
@test "opencode: a rate limit" {
    same_shapes opencode '@end rate-limit' rate-limited
    assert_equal "$("$ROOT/standins/opencode" --version)" "$(opencode --version)"
}

@test "the other endings have the shapes of transcripts captured from the real programs" {
    for ending in claude-error claude-half opencode-error opencode-half; do
        echo "@end ${ending#*-}" | "$ROOT/standins/${ending%-*}" >"$WORLD/out" || true
        assert_shapes_within "$WORLD/out" "$ROOT/lanes/unit/transcripts/$ending.jsonl"
    done
}
