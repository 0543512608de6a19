#!/usr/bin/env bats
# Private lanes.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031,SC2088

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
}

@test "stash, rebase, tags and branches work, and the branch alone is imported" {
    inside a 'commit one' --private
    git commit -q --allow-empty -m "main moved"
    inside a "set -e; echo x >>README; git stash -q; git rebase -q main; git stash pop -q; git commit -qam two
        git tag v1; git switch -qc side; commit three; git switch -q -; git merge -q side; git branch -qd side; git gc -q
        for path in objects/x refs/heads/x config HEAD; do ! touch '$CHECKOUT/.git/'\$path || exit 1; done
        for path in config hooks/x commondir objects/info/alternates; do ! touch \"\$OWN/\$path\" || exit 1; done"
    assert_success
    assert_equal "$(git log --format=%s build/a/work)" $'three\ntwo\none\nmain moved\nfirst'
    assert_equal "$(git tag)" ""
    assert_field a '[.kind, .landable, [.launches[1].commits[].subject]]' '["private",true,["one","two","three"]]'
    inside a 'git describe --tags --abbrev=0 HEAD'
    assert_output v1
    fence rm a --force
    assert_repository_sound
}

@test "the person's identity, hooks, filters and excludes apply" {
    printf '[user]\n\temail = work@example.test\n' >"$HOME/work.gitconfig"
    git config --global "includeIf.gitdir:$CHECKOUT/.path" "$HOME/work.gitconfig"
    git config filter.upper.clean 'tr "a-z" "A-Z"'
    echo '*.up filter=upper' >.git/info/attributes
    echo '*.mine' >.git/info/exclude
    printf '#!/bin/sh\necho "Hooked: yes" >>"$1"\n' >.git/hooks/commit-msg
    chmod +x .git/hooks/commit-msg
    inside a 'echo quiet | tee a.up >a.mine; git add -A; git commit -qm one' --private
    assert_equal "$(git log -1 --format='%ae %B' build/a/work)" $'work@example.test one\nHooked: yes'
    assert_equal "$(git show build/a/work:a.up)" QUIET
    assert_equal "$(git ls-tree --name-only build/a/work)" $'README\na.up'
}

# bats test_tags=slow
@test "a branch that is corrupt, malformed or bogus is not imported" {
    number=0
    for act in 'commit one; f=$OWN/objects/$(git rev-parse HEAD:one | sed "s|..|&/|"); lie=$(echo lie | git hash-object -w --stdin)
            rm -f $f; cp $OWN/objects/$(echo $lie | sed "s|..|&/|") $f' \
        'git update-ref HEAD $(git commit-tree -p HEAD -m x $(printf "100644 blob %s\t.git\n" $(git rev-parse HEAD:README) | git mktree))' \
        'rm "$OWN/packed-refs"; mkfifo "$OWN/packed-refs"; printf "%040d\n" 1 >"$OWN/refs/heads/$ABCD_FENCE_BRANCH"'; do
        lane=a$((number += 1))
        inside "$lane" "$act" --private
        assert_equal "$(git rev-parse "build/$lane/work")" "$(git rev-parse main)"
        assert_field "$lane" 'any(.blockers[]; .id == "branch")' true
    done
    assert_repository_sound
}

@test "work left on another branch blocks, and rm keeps it" {
    inside a 'git switch -qc side; commit one' --private
    assert_blockers a head
    fence rm a
    assert_failure 1
    assert_said refs/heads/side
}

# bats test_tags=slow
@test "a branch that the person moved in the checkout is not overwritten" {
    inside a 'commit one' --private
    theirs=$(git commit-tree -p build/a/work -m theirs 'build/a/work^{tree}')
    git branch -f build/a/work "$theirs"
    inside a 'commit two'
    assert_failure 1
    assert_said "was moved in the checkout"
    assert_equal "$(git rev-parse build/a/work)" "$theirs"
}
