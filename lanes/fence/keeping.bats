#!/usr/bin/env bats
# No work is lost, and no lane wedges.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031,SC2088

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
}

teardown() {
    end_fence
}

assert_kept_for() {
    fence rm "$1"
    assert_failure 1
    assert_said "$2"
}

prune() {
    git reflog expire --expire=now --all
    git gc -q --prune=now
}

@test "rm keeps files and changes that git status was told not to show" {
    git config status.showUntrackedFiles no
    inside a 'echo draft >draft'
    lane_has a draft
    assert_kept_for a "?? draft"
    rm "$TREE/draft"
    for flag in assume-unchanged skip-worktree; do
        git -C "$TREE" update-index "--$flag" README
        echo more >>"$TREE/README"
        assert_kept_for a "README has changed"
        git -C "$TREE" update-index "--no-$flag" README
        git -C "$TREE" checkout -q README
    done
    fence rm a
    assert_success
}

# bats test_tags=slow
@test "rm keeps what was done in a submodule, also once the lane has landed" {
    git config --global protocol.file.allow always
    git config --global status.showUntrackedFiles no
    git clone -q . "$HOME/library"
    git submodule -q add "$HOME/library" vendor/library
    git config --file .gitmodules submodule.vendor/library.ignore all
    git commit -qam library
    inside a 'touch vendor/library/draft'
    assert_kept_for a "vendor/library"
    inside a 'git -C vendor/library add draft; git -C vendor/library commit -qm mine
        git update-index vendor/library; git commit -q --allow-empty -m moved
        git init -q inner; git -C inner commit -q --allow-empty -m mine; git add inner; git commit -qm inner'
    fence land a --no-push --accept nested
    assert_success
    assert_kept_for a "submodule vendor/library has commits"
    lane_has a vendor
    git -C vendor/library fetch -q "$TREE/vendor/library"
    assert_kept_for a "submodule inner has commits"
    git clone -q "$TREE/inner" inner
    fence rm a
    assert_success
}

# bats test_tags=slow
@test "rm keeps a private lane's tagged commit, but not its copy of a branch that is gone" {
    git branch topic "$(git commit-tree -p main -m topic 'main^{tree}')"
    inside a 'commit one; git tag -am v1 v1; git reset -q --hard HEAD~' --private
    git branch -qD topic
    assert_kept_for a refs/tags/v1
    inside a 'git tag -d v1'
    fence rm a
    assert_success
}

# bats test_tags=slow
@test "a private lane's branch stays where it is while the person has it checked out" {
    sign_with_ssh
    inside a 'commit one' --private
    one=$(git rev-parse build/a/work)
    start_fence exec --lane a -- sh -c "$(await_go); touch two; git add two; git commit -qm two"
    eventually lane_has a ready
    git worktree add -q "$WORLD/look" build/a/work
    touch "$WORLD/go"
    await_fence
    assert_blockers a branch:checked-out
    git worktree remove "$WORLD/look"
    git switch -q build/a/work
    for command in "exec --lane a -- true" "land a --no-push --accept branch" "rm a --force"; do
        # shellcheck disable=SC2086
        fence $command
        assert_failure
        assert_said "is checked out in $CHECKOUT"
        assert_equal "$(git rev-parse HEAD)$(git status --porcelain)" "$one"
    done
    git switch -q main
    inside a true
    assert_blockers a
    assert_equal "$(git log --format=%s main..build/a/work)" $'two\none'
}

# bats test_tags=slow
@test "the person's git gc prunes nothing that a private lane stands on" {
    git branch topic "$(git commit-tree -p main -m topic 'main^{tree}')"
    git commit -q --allow-empty -m base
    inside a 'commit one; git branch side $(git commit-tree -p topic -m side topic^{tree})' --private
    git commit -q --amend --allow-empty -m amended
    inside a 'git rebase -q --onto main HEAD~'
    git branch -qD topic
    prune
    inside a 'commit two && git log side >/dev/null && git fsck --no-dangling && git gc -q'
    assert_success
    assert_blockers a
    fence land a --no-push
    assert_success
    fence rm a --force
    assert_equal "$(git for-each-ref --format='%(refname)')" refs/heads/main
}

# bats test_tags=slow
@test "a lane whose base is gone all the same goes on, and lands" {
    git commit -q --allow-empty -m base
    inside a 'commit one'
    lane_has a one
    git commit -q --amend --allow-empty -m amended
    git -C "$TREE" rebase -q --onto main HEAD~
    prune
    inside a 'commit two'
    assert_blockers a
    sign_with_ssh
    fence land a --no-push
    assert_said "signed 2 commits"
}

# bats test_tags=slow
@test "a finished rebase leaves a linked lane free, and an unfinished pick is kept" {
    inside a 'commit one'
    git commit -q --allow-empty -m moved
    inside a 'git rebase -q main; touch "$COMMON/objects/maintenance.lock"'
    assert_equal "$(find .git -name '*.lock')" ""
    git switch -qc topic
    echo theirs >one
    git add one
    git commit -qm clash
    git switch -q main
    git commit -q --allow-empty -m "moved again"
    inside a 'git merge -q --no-edit main && ! git cherry-pick topic'
    assert_success
    inside a 'git add one && GIT_EDITOR=true git cherry-pick --continue'
    assert_success
    inside a 'git status'
    refute_output --partial cherry-pick
    assert_blockers a
}

# bats test_tags=slow
@test "an automatic name that was pushed is not given again" {
    with_remote
    git config remote.origin.fetch +refs/heads/main:refs/remotes/origin/main
    for _ in 1 2; do
        fence run "again
\$ git commit -q --allow-empty -m $RANDOM"
        lane=$(abcd-fence status --json | jq -r '.lanes[0].lane')
        fence land "$lane"
        assert_success
        fence rm "$lane"
    done
    assert_equal "$(git -C "$REMOTE" for-each-ref refs/heads/build | wc -l | tr -d ' ')" 2
}

# bats test_tags=slow
@test "files in the checkout that are named like revisions change nothing" {
    with_remote
    sign_with_ssh
    touch HEAD main "$(git rev-parse HEAD)"
    for option in --base=main --private; do
        lane=a${option:2:1}
        inside "$lane" 'commit one' "$option"
        touch "$(git rev-parse "build/$lane/work")"
        inside "$lane" 'commit two'
        touch "$(git rev-parse "build/$lane/work")"
        for verb in status diff land rm; do
            fence "$verb" "$lane"
            assert_success
        done
    done
}

# bats test_tags=slow
@test "a file past git's threshold for big ones can be added in a linked lane" {
    git config core.bigFileThreshold 100k
    inside a 'head -c 2000000 /dev/urandom >dense; seq 400000 >text; git add -A && git commit -qm big'
    assert_success
    inside a 'rm -rf "$COMMON"/objects/??'
    assert_equal "$(git cat-file -s build/a/work:dense) $(git show build/a/work:text | tail -n 1)" "2000000 400000"
    assert_repository_sound
}
