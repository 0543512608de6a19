# A job to disturb, and what must hold afterwards.

# shellcheck source=lanes/helpers.bash
. "$(dirname "${BASH_SOURCE[0]}")/../helpers.bash"

TRIP=$ABCD_BIN/../trip

# The agent notes each commit that git has confirmed, in a file that stays in the lane.
commit_line() {
    echo "\$ echo $1 >$1 && git add $1 && git commit -qm $1 && echo $1 >>confirmed"
}

# shellcheck disable=SC2034
JOB="$(commit_line one)
$(commit_line two)
$(commit_line three)
@receipt"

# A person who signs, with a remote, and with work of their own staged.
job_world() {
    world_make
    export PATH=$ROOT/standins:$PATH ANTHROPIC_API_KEY=dummy
    # Short, or the runtime would pass it over. A kill can leave a folder of its in here.
    TMPDIR=$(mktemp -d /tmp/f.XXXXXX)
    JOB_TMP=$TMPDIR
    export TMPDIR
    ssh-keygen -q -t ed25519 -N '' -f "$WORLD/key"
    git config --global gpg.format ssh
    git config --global user.signingKey "$WORLD/key"
    git config --global commit.gpgSign true
    git init -q --bare "$WORLD/remote"
    git remote add origin "$WORLD/remote"
    git push -q origin main
    echo confirmed >>.git/info/exclude
    echo staged >staged
    git add staged
    MAIN=$(git rev-parse main)
}

job_world_remove() {
    [ -z "${JOB_TMP:-}" ] || rm -rf "$JOB_TMP"
}

teardown() {
    job_world_remove
}

# Runs abcd-fence under trip, which fails if a process survives it.
trip() {
    run_logged "$TRIP" "$1" abcd-fence "${@:2}"
    assert_success
}

assert_nothing_torn() {
    local record
    for record in "$CHECKOUT"/.git/abcd-fence/runs/*/state.json; do
        [ ! -e "$record" ] || jq -e .schema "$record" >/dev/null || fail "$record is torn"
    done
    assert_equal "$(git rev-parse main)" "$MAIN"
    assert_equal "$(git show :staged)" staged
}

# assert_recovers [OPTION OF run...]
# The next command settles the lane, more work goes into it, and all of it lands, signed.
# shellcheck disable=SC2120
assert_recovers() {
    local confirmed
    assert_nothing_torn
    confirmed=$(cat "$HOME"/.abcd.noindex/worktrees/*/*/confirmed 2>/dev/null || true)

    fence status --json
    assert_success
    assert_json '[.. | .outcome? | select(. == "running")] | length' 0
    run_logged git fsck --no-dangling
    assert_success

    fence run --lane job "$@" "@role implementer
$(commit_line again)
@receipt
@role reviewer
@receipt approve"
    assert_success
    assert_lands "$confirmed again"
}

# assert_lands SUBJECTS
assert_lands() {
    local name commit
    fence land job
    assert_success
    for name in $1; do
        assert_equal "$(git -C "$WORLD/remote" log --format=%s build/job/work | grep -cx "$name")" 1
    done
    for commit in $(git -C "$WORLD/remote" rev-list main..build/job/work); do
        assert_regex "$(git cat-file commit "$commit")" gpgsig
    done
    assert_equal "$(git -C "$WORLD/remote" rev-parse build/job/work)" "$(git rev-parse build/job/work)"
    assert_equal "$(find "$HOME"/.abcd.noindex/worktrees -type f -empty -name '.*')" ""
    assert_equal "$(find "$HOME/.abcd.noindex/fence" -mindepth 1 -maxdepth 1)" ""
    assert_nothing_torn
}
