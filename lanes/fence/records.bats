#!/usr/bin/env bats
# What decides a landing lies where no launch, clone, copy or `git clean` changes it.
# shellcheck disable=SC2016,SC2154

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
}

@test "git clean in the checkout loses no blocker, and --dir finds the lane's own record" {
    inside a 'commit .envrc'
    blockers=$(field a '.blockers')
    refute [ "$blockers" = '[]' ]
    git clean -qffdx
    assert [ ! -e .abcd/.work.local ]
    assert_field a .blockers "$blockers"
    fence exec --dir "$(field a .worktree)" -- true
    assert_success
    fence land a
    assert_failure
    assert_said "it has blockers"
}

@test "the copies in the checkout decide nothing, and hold nothing else of a launch's" {
    inside a 'commit .envrc; echo "oops" >"$(dirname "$ABCD_FENCE_RECEIPT")/stray.test.js"'
    assert_success
    assert_equal "$(find "$CHECKOUT" -name stray.test.js)" ""
    copy=$(echo .abcd/.work.local/run/*/state.json)
    cmp "$copy" "$(field a .record)"
    jq '.blockers = []' "$(field a .record)" >"$copy"
    assert_field a .state blocked
}

# bats test_tags=slow
@test "a cache lasts as long as its lane, and is that lane's alone" {
    inside a 'echo warm >"$XDG_CACHE_HOME/mine"'
    inside a 'cat "$XDG_CACHE_HOME/mine"'
    assert_output warm
    inside b 'test ! -e "$XDG_CACHE_HOME/mine"'
    assert_success
    fence rm a
    assert_equal "$(find "$HOME/.abcd.noindex" -name mine)" ""
}

# bats test_tags=slow
@test "a copy of a checkout cannot use or remove the original's lanes; a moved one keeps them" {
    inside linked 'commit one'
    inside private 'commit two' --private
    cp -R "$CHECKOUT" "$HOME/copy"
    cd "$HOME/copy"
    for lane in linked private; do
        inside "$lane" 'commit never'
        assert_failure 2
        assert_said "the lane $lane belongs to $CHECKOUT"
        fence rm "$lane" --force
        assert_success
        assert_said "forgot the copied record"
    done

    mv "$CHECKOUT" "$HOME/moved"
    cd "$HOME/moved"
    for lane in linked private; do
        inside "$lane" 'commit three'
        assert_success
        assert_equal "$(git rev-list --count "HEAD..build/$lane/work")" 2
        assert_field "$lane" .state unreviewed
    done
    assert_repository_sound
}

# bats test_tags=slow
@test "the policy is kept as it was enforced, and equal rules have an equal digest" {
    inside a true
    inside a true
    inside b true
    kept=$(dirname "$(field a .record)")/.fence/launch-2.policy
    assert_field a '.launches[1].fence.policy_digest' "$(git hash-object --no-filters "$kept")"
    grep -qx "write $(field a .worktree)" "$kept"
    digest=$(field b '.launches[0].fence.rules_digest')
    assert_field a '[.launches[].fence.rules_digest]' "[\"$digest\",\"$digest\"]"
    configure '{"runner": {"sandbox": {"hosts": ["example.test"]}}}'
    inside b true
    refute [ "$(field b '.launches[1].fence.rules_digest')" = "$digest" ]
}
