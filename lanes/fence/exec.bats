#!/usr/bin/env bats
# `check` and `exec` under real srt.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031,SC2088

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
}

teardown() {
    end_fence
}

@test "in a lane that exists the launch starts beside the trial, and a failed trial takes it back" {
    inside job 'commit work'
    state() {
        find "$HOME" -path '*/cache/fence' -prune -o -print | sort
        abcd-fence status job --json
    }
    inside job true
    before=$(state)
    # The trial can end only once the stage is there, and neither is confined.
    program srt "case \$* in --version) echo 0.0.84; exit ;; *' stage '*) touch '$WORLD/staged' ;; esac
until [ -e '$WORLD/staged' ]; do sleep 0.05; done
while [ \"\$1\" != -- ]; do shift; done; shift; exec \"\$@\""
    inside job "touch '$WORLD/ran'"
    assert_failure 2
    assert_said 'there is no fence: the trial launch wrote outside the fence'
    assert_said runner.sandbox.off
    assert [ ! -e "$WORLD/ran" ]
    assert_equal "$(state)" "$before"
}

@test "check gives its evidence, and leaves nothing behind" {
    mkdir "$WORLD/tmp"
    before=$(find "$WORLD" | sort)
    TMPDIR=$WORLD/tmp fence check --json
    assert_success
    assert_json '[.mechanism, .tested, .trial]' \
        '["srt",true,{"inside_written":true,"outside_written":false,"hidden_read":false}]'
    assert_json '[.admitted[] | select(test("/(srt|node|sandbox-runtime|which)$"))] | length' 4
    assert_equal "$(find "$WORLD" | grep -v separate-stderr | sort)" "$(grep -v separate-stderr <<<"$before")"
}

# bats test_tags=slow
@test "an untested version is admitted, and said once with the tested ones" {
    program srt "[ \"\$1\" != --version ] || exec echo 0.0.999; exec '$(command -v srt)' \"\$@\""
    fence run --lane a --role implementer --role auditor '@receipt approve'
    assert_success
    assert_equal "$(grep -c 'srt 0.0.999 is untested (tested: 0.0.79 and 0.0.84)' <<<"$stderr")" 1
    assert_field a '.launches[0].fence | [.version, .tested]' '["0.0.999",false]'
}

@test "the older srt's weakness is named, and its refused hosts are read" {
    [[ $(uname) == Linux ]] || skip "the weakness is Linux's"
    PATH=$ABCD_TOOLS/srt-previous/bin:$PATH inside a 'curl -s http://refused.example.test/'
    assert_field a '.launches[0].fence | [.version, .tested, .refusals[0].host]' '["0.0.79",true,"refused.example.test"]'
    assert_field a '.launches[0].fence.weaknesses[0] | test("user namespaces")' true
}

@test "git add -A commits, the lane is re-entered, and no placeholder or run folder is left" {
    echo '*.mine' >"$HOME/ignore"
    git config core.excludesFile "$HOME/ignore"
    git config commit.gpgsign true
    git config gc.auto 1
    config=$(cat .git/config)
    inside a 'touch new x.mine; git add -A && git commit -qm new && git clean -fdq && cp -r . "$TMPDIR/copy"'
    assert_success
    refute_said gc
    assert_equal "$(git ls-tree --name-only build/a/work)" $'README\nnew'
    inside a 'cat README; echo oops >&2; exit 7'
    assert_failure 7
    assert_output hello
    assert_equal "$stderr" oops
    lane_has a new
    assert_equal "$(LC_ALL=C ls -A "$TREE")" $'.git\nREADME\nnew\nx.mine'
    assert_equal "$(ls -A "$HOME/.abcd.noindex/fence")" ""
    assert_equal "$(git status --porcelain)" ""
    assert_equal "$(cat .git/config)" "$config"
    assert_field a '[.landable, .review, .blockers, [.launches[] | [.outcome, .exit_code]]]' \
        '[true,"unreviewed",[],[["ok",0],["failed",7]]]'
}

@test "the sweep leaves what is tracked, not empty, or was there before" {
    touch .gitmodules
    git add .gitmodules
    git commit -qm empty
    git worktree add -q -b build/mine/work "$WORLD/mine"
    touch "$WORLD/mine/.bashrc"
    mkdir "$WORLD/mine/.idea"
    echo mine >"$WORLD/mine/.profile"
    fence exec --dir "$WORLD/mine" -- sh -c 'echo x >.claude/notes; git add -f .zshrc; git commit -qm forced'
    assert_equal "$(cd "$WORLD/mine" && find . -mindepth 1 | LC_ALL=C sort | tr '\n' ' ')" \
        './.bashrc ./.claude ./.claude/notes ./.git ./.gitmodules ./.idea ./.profile ./.zshrc ./README '
    assert_blockers mine protected:.zshrc
    fence rm mine
    assert_success
    assert [ -e "$WORLD/mine/README" ]
    git rev-parse --verify build/mine/work
}

@test "the environment is an allowlist, with the seal, and nothing in it acts outside" {
    configure '{"runner": {"sandbox": {"env": ["WANTED", "NODE_OPTIONS"]}}}'
    export WANTED=yes GITHUB_TOKEN=fake-secret SSH_AUTH_SOCK=/fake-secret GIT_CONFIG_COUNT=1 \
        GIT_CONFIG_KEY_0=fake.secret GIT_CONFIG_VALUE_0=fake-secret NODE_OPTIONS=--no-such-option
    inside a 'env; git config gc.auto; git config maintenance.auto; git config commit.gpgsign'
    assert_success
    refute_output --partial fake-secret
    refute_output --partial dummy-key
    assert_line WANTED=yes
    assert_line NODE_OPTIONS=--no-such-option
    assert_equal "$(tail -n 3 <<<"$output")" $'0\nfalse\nfalse'
    for name in TMPDIR GOTMPDIR GOPATH GOCACHE GOMODCACHE CLAUDE_CONFIG_DIR XDG_CACHE_HOME \
        XDG_DATA_HOME XDG_STATE_HOME npm_config_cache PIP_CACHE_DIR; do
        assert_line --partial "$name=$HOME/.abcd.noindex/"
    done
}

@test "arguments and streams pass byte for byte, with spaces and other scripts in every path" {
    mv "$HOME" "$WORLD/my hôme [1]"
    export HOME="$WORLD/my hôme [1]" TMPDIR="$WORLD/a long, odd: temp"
    mkdir "$TMPDIR"
    cd "$HOME/project"
    perl -e 'print map { chr($_ % 256) } 1 .. 3_000_000' >"$WORLD/in"
    word=$(perl -e 'print "\x27\xff\$(x) `y` \n" x 2000, "."')
    abcd-fence exec --lane a -- sh -c 'printf %s "$1" >word; git add -A; git commit -qm w; cat' sh "$word" \
        <"$WORLD/in" >"$WORLD/out" 3>&-
    cmp "$WORLD/in" "$WORLD/out"
    assert_equal "$(git show build/a/work:word)" "$word"
}

@test "a file given as stdin cannot be opened again for writing" {
    echo mine >"$WORLD/input"
    abcd-fence exec -- sh -c 'cat; echo changed >/dev/stdin' <"$WORLD/input" 3>&- || true
    assert_equal "$(cat "$WORLD/input")" mine
}

# bats test_tags=slow
@test "a closed pipe ends the command, and a missing one is absent" {
    run_logged sh -c 'abcd-fence exec --lane a -- yes | head -n 1'
    assert_output y
    run_logged sh -c 'abcd-fence exec --lane a -- no-such-program; echo $?'
    assert_output 127
    assert_field a '[.launches[] | [.outcome, .exit_code]]' '[["failed",141],["absent",127]]'
}

# bats test_tags=slow
@test "a second launch into a busy lane is refused" {
    start_fence exec --lane a -- sh -c "$(await_go)"
    eventually lane_has a ready
    fence exec --lane a -- true
    assert_failure 2
    assert_said busy
    fence rm a --force
    assert_failure 2
    assert_field a '[.state, .landable]' '["running",false]'
    touch "$WORLD/go"
    await_fence
    assert_field a '[.launches[].outcome]' '["ok"]'
}

@test "Go's read-only module files go with the run's folder, and go.mod is read from the base" {
    inside a 'echo "module example.test/m" >go.mod; git add -A; git commit -qm go
        mkdir -p "$GOMODCACHE/m/sub"; touch "$GOMODCACHE/m/sub/f"; chmod -R a-w "$GOMODCACHE"'
    assert_equal "$(ls -A "$HOME/.abcd.noindex/fence")" ""
    fence policy --lane a --runner none --json
    assert_json .hosts '[]'
}

@test "output that cannot be written is a failure" {
    [[ -w /dev/full ]] || skip "there is no /dev/full"
    run sh -c 'abcd-fence exec --lane a -- echo x >/dev/full'
    assert_failure 1
    assert_output --partial "cannot write its output: No space left on device"
}
