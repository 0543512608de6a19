#!/usr/bin/env bats
# What a person does about the hides and the network's limits, under the real fence.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031,SC2088

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
}

teardown() {
    end_fence
}

@test "the setting that a refusal ends with allows it, and in this project alone" {
    echo word >"$HOME/.pgpass"
    mkdir "$HOME/.ssh"
    touch "$HOME/.ssh/key"
    inside a 'cat ~/.ssh/key /tmp/missing; cat ~/.pgpass'
    assert_failure
    assert_field a '[.launches[0].fence.refusals[] | [(.path | sub(".*/"; "")), has("allow_here")]]' \
        '[["key",false],[".pgpass",true]]'
    configure "$(sed -n 's/.*config.json: //p' <<<"$stderr")"
    inside a 'cat ~/.pgpass'
    assert_output word
    git clone -q . "$HOME/other"
    cd "$HOME/other"
    fence why --runner none --json ~/.pgpass
    assert_json .read.allowed false
}

@test "a repository with a token in its remote's URL gets a private lane, which lands" {
    with_remote
    git remote add secret https://x:fake-secret@example.test/a
    inside a 'commit one; git remote get-url secret; grep -rs fake-secret ~ || true'
    assert_success
    assert_output https://example.test/a
    assert_said "holds a token"
    fence land a
    assert_success
    assert_equal "$(git -C "$REMOTE" log -1 --format=%s build/a/work)" one
}

@test "the record lists the registries and ports that a launch could reach" {
    configure '{"runner": {"sandbox": {"registries": ["registry.test"], "ports": [45432]}}}'
    inside a true
    assert_field a '.launches[0].fence | [.hosts, .registries, .ports]' '[[],["registry.test"],["45432"]]'
}

@test "an srt that cannot keep a host fetch-only is refused by name, with nothing created" {
    configure '{"runner": {"sandbox": {"registries": ["registry.test"]}}}'
    PATH=$ABCD_TOOLS/srt-previous/bin:$PATH fence exec -- true
    assert_failure 2
    assert_said "srt 0.0.79 cannot keep a host fetch-only, which runner.sandbox.registries needs"
    assert_nothing_created
}

# bats test_tags=slow
@test "under strict reads and with tokens in git's settings, every role does its work" {
    mkdir plans
    printf '%s\n' '@approver off' '$ cat README >plans/a.md' '@receipt' >plans/a.md
    configure '{"lanes": {"check": "test -f new"}, "runner": {"sandbox": {"reads": "strict"}}}'
    fence interview plans/a.md
    assert_success
    assert_equal "$(cat plans/a.md)" hello
    git config --global github.token fake-secret
    git config http.extraHeader 'Authorization: fake-secret'
    fence run --lane a '@approver off
$ touch new && git add new && git commit -qm new
@receipt'
    assert_success
    fence run --lane a --role reviewer '@approver off
$ echo "saw $(git log -1 --format="%s by %an") $(git config --list | grep -c fake-secre[t])"
@receipt approve'
    assert_success
    fence log a
    assert_output --partial 'saw new by Test 0'
    fence land a --no-push
    assert_success
}

# bats test_tags=slow
@test "the first lane that is made while an adopted one runs is hidden from it" {
    git worktree add -q -b build/own/work "$WORLD/own"
    start_fence exec --dir "$WORLD/own" -- sh -c "$(await_go); ls -A ~/.abcd.noindex/worktrees >seen"
    eventually test -e "$WORLD/own/ready"
    inside a true
    assert_success
    touch "$WORLD/go"
    await_fence
    assert_success
    assert_equal "$(<"$WORLD/own/seen")" ""
}

@test "a hidden path that goes away as the launch starts stops it, and is named as the cause" {
    [[ $(uname) == Linux ]] || skip "only there is a hide a mount"
    mkdir "$HOME/.kube"
    program bwrap "case \$* in *.kube*) rmdir '$HOME/.kube' ;; esac; exec '$(command -v bwrap)' \"\$@\""
    inside a 'touch ran'
    assert_failure
    assert_said "went away as the launch started"
    refute lane_has a ran
}
