#!/usr/bin/env bats
# Whatever a launch does to the git folders that it may write, the repository stays whole.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031,SC2088

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
}

teardown() {
    end_fence
}

@test "all that the repository held stays readable while a launch destroys objects/" {
    echo staged >staged.txt
    git add staged.txt
    git clone -q . "$WORLD/clone"
    start_fence exec --lane a -- sh -c "cd \"\$(git rev-parse --git-common-dir)/objects\"
        for f in ??/*; do chmod u+w \$f; echo x >\$f; done; rm -rf ./*; echo /x >info/alternates; cd - >/dev/null; $(await_go)"
    eventually lane_has a ready
    assert_equal "$(git show HEAD:README :staged.txt)" $'hello\nstaged'
    touch "$WORLD/go"
    await_fence
    assert_repository_sound
    git -C "$WORLD/clone" fsck
}

@test "loose objects that are corrupt, misnamed or malformed are set aside, and block" {
    readme=$(git rev-parse HEAD:README)
    inside a "cd \"\$COMMON/objects\"; place() { echo \"\$1\" | sed 's|..|&/|'; }
        lie=\$(echo lie | git hash-object -w --stdin); rm -f \$(place $readme); cp \$(place \$lie) \$(place $readme)
        mkdir -p 11 22 33; head -c 12 \$(place \$lie) >11/$(printf %038d 1); mkfifo 22/$(printf %038d 2)
        perl -e 'open F, q(>), shift; truncate F, 1 << 30' 33/$(printf %038d 3); ln -s '$HOME' 44
        printf 'tree $(git rev-parse 'HEAD^{tree}')\nauthor nobody\n\nx\n' | git hash-object -w -t commit --literally --stdin"
    assert_blockers a "objects:objects/${readme:0:2}/${readme:2}" "objects:objects/${output:0:2}/${output:2}" \
        "objects:objects/11/$(printf %038d 1)" "objects:objects/22/$(printf %038d 2)" \
        "objects:objects/33/$(printf %038d 3)" objects:objects/44
    assert_equal "$(git show HEAD:README)" hello
    assert_equal "$(find .git/abcd-fence -path '*/aside/*' | wc -l | tr -d ' ')" 6
    assert_repository_sound
}

@test "an object that is pruned and written anew while it is being judged is no damage" {
    object=$CHECKOUT/.git/objects/$(echo one | git hash-object --stdin | sed 's|..|&/|')
    git=$(command -v git)
    program git "case \"\$*\" in *fsck*) mkdir '$WORLD/once' || exec '$git' \"\$@\" ;; *) exec '$git' \"\$@\" ;; esac
mv '$object' '$WORLD/away'; '$git' \"\$@\"; cp '$WORLD/away' '$object'"
    inside a 'commit one'
    assert [ -e "$WORLD/away" ]
    assert_blockers a
}

# bats test_tags=slow
@test "a launch that deletes its own new objects is rolled back to its last good commit" {
    inside a 'commit one'
    good=$(git rev-parse build/a/work)
    inside a 'commit two; rm -rf "$COMMON"/objects/??'
    assert_equal "$(git rev-parse build/a/work)" "$good"
    assert_field a '[.landable, any(.blockers[]; .id == "branch")]' '[false,true]'
    assert_repository_sound
    inside a 'commit three'
    assert_success
}

@test "damage to what the person committed meanwhile blocks the landing" {
    start_fence exec --lane a -- sh -c "$(await_go); rm -rf '$CHECKOUT'/.git/objects/??"
    eventually lane_has a ready
    echo new >new
    git add new
    git commit -qm meanwhile
    touch "$WORLD/go"
    await_fence
    assert_blockers a objects
}

# bats test_tags=slow
@test "its own ref as a bogus id, a blob, a link, a FIFO, a symbolic ref or nothing is put back" {
    inside a 'commit one'
    good=$(git rev-parse build/a/work)
    for act in "echo ${good//?/1} >work" "echo $(git rev-parse HEAD:README) >work" 'rm work; ln -s ../../main work' \
        'rm work; mkfifo work' 'echo "ref: refs/heads/main" >work' 'rm work; mkdir work; echo x >work/y'; do
        inside a "cd \"\$COMMON/refs/heads/build/a\"; $act"
        assert_equal "$(cat .git/refs/heads/build/a/work)" "$good"
        assert_field a 'any(.blockers[]; .kind == "inspection")' false
        git fsck --no-dangling
    done
    assert_field a .landable false
    assert_repository_sound
}

@test "links, FIFOs, huge files and garbage in its git folder cannot reach the person's git" {
    echo mine >"$HOME/victim"
    inside a "commit one; cd \"\$OWN\"; mkdir -p refs/worktree; echo $(printf %040d 1) >refs/worktree/x
        ln -sf '$HOME/victim' \"\$COMMON/logs/refs/heads/build/a/work\"; rm HEAD; mkfifo HEAD
        echo 'ref: refs/heads/main' >ORIG_HEAD; echo garbage >index; perl -e 'truncate shift, 1 << 32' logs/HEAD
        touch \"\$COMMON/refs/heads/build/a/bad name\"; chmod 0 . \"\$COMMON/refs/heads/build/a\""
    assert_blockers a head git-folder:HEAD git-folder:ORIG_HEAD git-folder:index git-folder:logs/HEAD git-folder:refs/worktree/x \
        git-folder:logs/refs/heads/build/a/work "git-folder:refs/heads/build/a/bad name"
    git update-ref refs/heads/build/a/work build/a/work~
    assert_equal "$(cat "$HOME/victim")" mine
    assert_repository_sound
}

# bats test_tags=slow
@test "a ref that the launch could write blocks with its old value; it can write no other" {
    inside sibling 'commit theirs'
    inside a 'commit one'
    git branch build/a/old
    first=$(git rev-parse HEAD)
    inside a 'git update-ref refs/heads/build/a/old HEAD; git update-ref refs/heads/build/sibling/work HEAD
        git update-ref refs/heads/main HEAD'
    assert_blockers a ref:refs/heads/build/a/old
    assert_field a '.launches[1].ref_moves | map([.old, .writable])' "[[\"$first\",true]]"
    assert_equal "$(git rev-parse main)" "$first"
    assert_equal "$(git log -1 --format=%s build/sibling/work)" theirs
}

@test "an adopted branch directly under build/ can move its siblings, which blocks" {
    git worktree add -q -b build/flat "$WORLD/flat"
    git branch build/other
    fence exec --dir "$WORLD/flat" -- sh -c 'git commit -q --allow-empty -m x; git branch -f build/other'
    assert_said "every branch in refs/heads/build"
    assert_blockers flat ref:refs/heads/build/other
}

# bats test_tags=slow
@test "the person committing, tagging and running git gc meanwhile is recorded, and blocks nothing" {
    inside a 'commit one'
    git gc -q
    start_fence exec --lane a -- sh -c "$(await_go); touch two; git add -A; git commit -qm two"
    eventually lane_has a ready
    git commit -q --allow-empty -m meanwhile
    git tag v1
    git gc -q --prune=now
    git pack-refs --all
    touch "$WORLD/go"
    await_fence
    assert_success
    assert_field a '[.landable, .blockers, (.launches[1].ref_moves | map([.ref, .writable]))]' \
        '[true,[],[["refs/heads/main",false],["refs/tags/v1",false]]]'
    assert_equal "$(git log --format=%s build/a/work)" $'two\none\nfirst'
    assert_equal "$(find .git -name '*.lock')" ""
}

# bats test_tags=slow
@test "a redirected HEAD is put back, and blocks across launches until it is accepted" {
    inside a 'commit one; echo "ref: refs/heads/main" >"$OWN/HEAD"'
    inside a 'commit two'
    assert_success
    assert_blockers a head
    fence status a
    assert_output --partial "HEAD at ref: refs/heads/main"
    fence land a --no-push --accept protected
    assert_failure 1
    assert_said "--accept head"
    fence land a --no-push --accept head
    assert_success
    assert_field a '[.blockers, .landings[0].accepted[0].id]' '[[],"head"]'
}

@test "nested repositories are found without running git in them" {
    inside a "git init -q sub; git -C sub config core.fsmonitor 'touch $WORLD/ran'
        git -C sub commit -q --allow-empty -m x; git add sub 2>/dev/null; git commit -qm link
        git init -q --bare deep/er/plain; git init -q --bare \"\$OWN/modules/later\"; echo 'gitdir: er/plain' >deep/.git"
    assert_blockers a nested:sub nested:deep nested:deep/er/plain nested:modules/later
    lane_has a sub
    (cd "$TREE/sub" && abcd-fence status a --json | jq -e .blockers)
    fence land a --no-push --accept nested
    assert_success
    fence rm a
    assert [ ! -e "$WORLD/ran" ]
}

@test "a worktree too deep to search blocks, and can still be removed" {
    inside a 'commit one; perl -e "mkdir q(d) and chdir q(d) for 1 .. 300"'
    assert_blockers a inspection:worktree
    fence rm a --force
    assert_success
    refute lane_has a .
}

@test "a commit that touches a protected name blocks, even if a later one undoes it" {
    git config core.hooksPath .husky/_
    names=(.envrc sub/.ENVRC .claude/settings.local.json opencode.json .opencode/x .abcd/guard.json
        .husky/pre-commit sub/.vscode/tasks.json)
    inside a "for name in ${names[*]} .claude/notes.md envrc; do commit \$name; done; git rm -q .envrc; git commit -qm undo
        git update-index --add --cacheinfo 100644,\$(git rev-parse HEAD:README),.mcp.json; git commit -qm plumbing"
    assert_blockers a "${names[@]/#/protected:}" protected:.mcp.json
}

@test "a program that a launch plants on the person's PATH is not run outside" {
    inside a "mkdir bin; for name in git rg which; do printf '#!/bin/sh\ntouch $WORLD/ran\n' >bin/\$name; done; chmod +x bin/*"
    lane_has a bin
    PATH=$TREE/bin:bin:$PATH fence exec --lane a -- true
    assert_success
    assert [ ! -e "$WORLD/ran" ]
}
