#!/usr/bin/env bats
# Ordinary repositories, each with a commit that arrives unblocked.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031,SC2088

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
}

history_with_folders() {
    for folder in kept other; do
        mkdir "$folder"
        echo "$folder" >"$folder/file"
        git add -A
        git commit -qm "$folder"
    done
}

# assert_works KIND [SCRIPT]: a lane of that kind commits one file, and is landable.
assert_works() {
    configure "{\"runner\": {\"sandbox\": {\"git\": \"$1\"}}}"
    inside "$1" "set -e; ${2:-:}; echo new >new; git add -A; git commit -qm new; git log --oneline >/dev/null"
    assert_success
    assert_field "$1" '[.kind, .landable, .blockers]' "[\"$1\",true,[]]"
    assert_equal "$(git diff-tree -r --name-only --no-commit-id "build/$1/work")" new
    git fsck --no-dangling
}

assert_both_work() {
    assert_works linked "$@"
    assert_works private "$@"
}

@test "a shallow clone" {
    history_with_folders
    git clone -q --depth 1 "file://$CHECKOUT" "$HOME/shallow"
    cd "$HOME/shallow"
    assert_both_work
}

# bats test_tags=slow
@test "a partial, sparse clone with a sparse index" {
    history_with_folders
    git config uploadpack.allowFilter true
    git clone -q --filter=blob:none --sparse "file://$CHECKOUT" "$HOME/partial"
    cd "$HOME/partial"
    git sparse-checkout set --sparse-index kept
    assert_both_work 'test -f kept/file; test ! -e other'
}

# bats test_tags=slow
@test "a split index, worktreeConfig, a detached HEAD and a start from a subfolder" {
    history_with_folders
    git config core.splitIndex true
    git update-index --split-index
    git config extensions.worktreeConfig true
    git switch -q --detach HEAD~
    config=$(cat .git/config)
    cd kept
    assert_both_work 'test ! -e other'
    assert_equal "$(git config --file "$CHECKOUT"/.git/worktrees/*-linked/config.worktree gc.auto)" 0
    assert_equal "$(cat "$CHECKOUT/.git/config")" "$config"
}

# bats test_tags=slow
@test "a bare repository, from one of 300 worktrees" {
    git clone -q --bare . "$HOME/bare.git"
    git -C "$HOME/bare.git" worktree add -q -b topic "$HOME/topic"
    for number in $(seq 299); do
        admin=$HOME/bare.git/worktrees/w$number
        mkdir "$admin" "$HOME/w$number"
        echo "gitdir: $admin" >"$HOME/w$number/.git"
        echo "$HOME/w$number/.git" >"$admin/gitdir"
        echo ../.. >"$admin/commondir"
        echo "ref: refs/heads/main" >"$admin/HEAD"
    done
    cd "$HOME/topic"
    git commit -q --allow-empty -m "on topic"
    assert_both_work
    assert_equal "$(field linked .base)" "$(git rev-parse topic)"
    assert_equal "$(git status --porcelain)" ""
}

@test "from another worktree, the lane starts at its HEAD and is the checkout's" {
    git worktree add -q -b topic "$HOME/topic"
    cd "$HOME/topic"
    git commit -q --allow-empty -m "on topic"
    assert_works linked
    cd "$CHECKOUT"
    assert_equal "$(field linked .base)" "$(git rev-parse topic)"
}

# bats test_tags=slow
@test "submodules are set up before the launch, and changing one's git folder blocks" {
    git config --global protocol.file.allow always
    git clone -q . "$HOME/inner"
    git clone -q . "$HOME/library"
    git -C "$HOME/library" submodule -q add "$HOME/inner" inner
    git -C "$HOME/library" commit -qm inner
    git submodule -q add "$HOME/library" vendor/library
    git submodule -q update --init --recursive
    git commit -qm library
    rm -rf "$HOME/inner" "$HOME/library"
    config=$(cat .git/config)
    assert_both_work 'test -f vendor/library/inner/README; git status --short'
    assert_equal "$(cat .git/config)" "$config"
    assert_equal "$(find .git/worktrees "$HOME/.abcd.noindex/worktrees" -type f -links +1)" ""
    inside linked 'git -C vendor/library config core.fsmonitor x'
    assert_blockers linked nested:modules/vendor/library
}

# bats test_tags=slow
@test "git-lfs gets a private lane, whose objects are verified, imported and pushed" {
    git lfs install >/dev/null
    git lfs track '*.bin' >/dev/null
    echo old >old.bin
    git add -A
    git commit -qm lfs
    git init -q --bare "$WORLD/remote.git"
    git remote add origin "file://$WORLD/remote.git"
    inside a 'test "$(cat old.bin)" = old && echo new >new.bin && git add -A && git commit -qm new'
    assert_success
    assert_field a '[.kind, .blockers]' '["private",[]]'
    assert_equal "$(git cat-file --filters build/a/work:new.bin)" new
    assert_equal "$(find .git/lfs/objects -type f -links +1)" ""
    fence land a
    assert_success
    assert_equal "$(find "$WORLD/remote.git/lfs/objects" -type f -exec cat {} + | sort)" $'new\nold'
    inside a 'echo bad >bad.bin; git add -A; git commit -qm bad; f=$(grep -rlx bad "$OWN/lfs/objects"); rm "$f"; echo lie >"$f"'
    assert_field a '[.blockers[].kind]' '["objects"]'
    run grep -rx lie .git/lfs
    assert_failure 1
}

# bats test_tags=slow
@test "a reftable repository gets a private lane, and a new git's fsck passes during a linked one" {
    [[ ! -x $ABCD_TOOLS/git-new/bin/git ]] || export PATH=$ABCD_TOOLS/git-new/bin:$PATH
    git clone -q --ref-format=reftable . "$HOME/reftable" || skip "this git has no reftable"
    assert_works linked "git -C '$CHECKOUT' fsck"
    cd "$HOME/reftable"
    inside a 'commit one; git merge -q origin/main'
    assert_field a '[.kind, .landable]' '["private",true]'
    fence land a
    assert_success
    assert_equal "$(git -C "$CHECKOUT" log -1 --format=%s build/a/work)" one
    fence rm a
    assert_success
}
