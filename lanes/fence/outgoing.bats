#!/usr/bin/env bats
# Which commits a landing inspects and signs: all that launches made, and none of the person's.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031,SC2088

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
    with_remote
    sign_with_ssh
}

teardown() {
    end_fence
}

# meanwhile LANE BEFORE PERSON AFTER: a launch runs BEFORE, waits for the person, and runs AFTER.
meanwhile() {
    rm -f "$WORLD/go"
    start_fence exec --lane "$1" -- sh -ec "$2; $(await_go); ${4:-:}"
    eventually lane_has "$1" ready
    eval "$3"
    touch "$WORLD/go"
    await_fence
    assert_success
}

persons_commit() {
    echo "$RANDOM" >>"$1"
    git add "$1"
    git commit -qm "the person's $1"
}

PLANT='echo x >.envrc; git add .envrc; git commit -qm planted'
QUIETLY='echo x >.envrc; git add .envrc; git update-ref HEAD $(git commit-tree -p HEAD -m planted $(git write-tree))'

@test "a branch, a tag, a push or a merge of a running launch's work hides none of it" {
    meanwhile a "$QUIETLY" 'git branch peek build/a/work; git tag seen peek; git push -q origin peek:wip
        git fetch -q origin; git switch -q peek; persons_commit notes; git switch -qc trial main
        git merge -q build/a/work; git switch -q main'
    assert_blockers a protected:.envrc
    fence land a --accept protected
    assert_equal "$(signatures main..build/a/work)" G

    meanwhile b "$PLANT" 'git switch -qc other; git merge -q "$(git rev-parse build/b/work)"; git switch -q main'
    assert_blockers b protected:.envrc
}

# bats test_tags=slow
@test "work that was parked on the person's ref, or is another lane's, is inspected when it lands" {
    meanwhile a "$QUIETLY" 'git branch peek build/a/work' 'git reset -q --hard HEAD~'
    assert_blockers a
    inside a 'git merge -q peek'
    inside b 'commit sub/.envrc'
    inside c 'commit clean' --base build/b/work
    for lane in a c; do
        fence land "$lane"
        assert_failure 1
        assert_said ".envrc"
        fence land "$lane" --accept protected
    done
    assert_equal "$(signatures main..build/a/work) $(signatures main..build/c/work)" "G GG"
}

@test "removing an adopted lane and adopting it again lands nothing unseen or unsigned" {
    git worktree add -q -b build/mine/work "$WORLD/mine"
    git -C "$WORLD/mine" commit -q --allow-empty -m "by hand"
    by_hand=$(git rev-parse build/mine/work)
    fence exec --dir "$WORLD/mine" -- sh -c "$QUIETLY"
    fence rm mine
    fence exec --dir "$WORLD/mine" -- true
    fence land mine
    assert_failure 1
    assert_said protected:.envrc
    fence land mine --accept protected
    assert_equal "$(signatures main..build/mine/work)" GG
    assert_equal "$(git rev-parse build/mine/work~)" "$by_hand"
}

# bats test_tags=slow
@test "the person's own commits neither block nor are rewritten, whenever they were made" {
    inside a 'commit one'
    inside sibling 'commit lib/.envrc'
    git clone -q "$REMOTE" -b main "$WORLD/colleague"
    (cd "$WORLD/colleague" && persons_commit opencode.json && git push -q)
    persons_commit .envrc
    meanwhile a 'git merge -q --no-edit main' 'git pull -q --no-rebase --no-edit origin main
        git merge -q --no-edit build/sibling/work; persons_commit .envrc' 'git merge -q --no-edit main'
    assert_blockers a
    fence land a
    assert_success
    assert_said "signed 3 commits"
    git merge-base --is-ancestor main origin/build/a/work
}

@test "replacement refs and grafts hide nothing" {
    inside a 'commit one'
    lane_has a one
    (cd "$TREE" && eval "$PLANT" && git rm -q .envrc && git commit -qm removed)
    git config core.useReplaceRefs true
    git replace build/a/work~ build/a/work~2
    git rev-parse build/a/work main | xargs >.git/info/grafts
    inside a true
    fence land a
    assert_failure 1
    assert_said protected:.envrc
    fence land a --accept protected:.envrc
    assert_equal "$(signatures main..build/a/work)" GGG
    inside a 'commit two'
    fence land a
    assert_success
}

# bats test_tags=slow
@test "a commit that the person dropped from a private lane does not come back" {
    inside a 'commit one' --private
    inside a 'commit dropped'
    dropped=$(git rev-parse build/a/work)
    git branch -f build/a/work "$dropped~"
    inside a 'commit three'
    assert_failure 1
    assert_said "was moved in the checkout"
    assert_equal "$(git log --format=%s main..build/a/work)" one

    git branch -f build/a/work "$dropped"
    lane_has a one
    git -C "$TREE" reset -q --hard HEAD~
    fence land a
    assert_failure 1
    assert_said "in the private lane"
    inside a true
    fence land a
    assert_equal "$(git log --format=%s main..origin/build/a/work)" one
}

# bats test_tags=slow
@test "land shows what the remote and the person's hook say, as text" {
    printf '#!/bin/sh\nprintf "open https://example.test/pr \\033[2J\\n"\n' >"$REMOTE/hooks/post-receive"
    printf '#!/bin/sh\necho tests passed\n' >.git/hooks/pre-push
    chmod +x "$REMOTE/hooks/post-receive" .git/hooks/pre-push
    inside a 'commit one'
    fence land a
    assert_success
    assert_said 'remote: open https://example.test/pr \x1b[2J'
    assert_said "tests passed"
}

# bats test_tags=slow
@test "slow signing says how far it is" {
    program slow-signer 'sleep 1.1; exec ssh-keygen "$@"'
    inside a 'commit one; commit two; commit three'
    git config gpg.ssh.program slow-signer
    fence land a
    assert_said "signing: 2 of 3 commits"
}
