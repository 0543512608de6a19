# shellcheck shell=sh disable=SC2016,SC2046,SC2086,SC2317
# More of the topic land: what is inspected, and what runs outside the fence on the way.

work() { fence exec --lane a "$@"; }

# Commits an .envrc, and leaves no word of that in a reflog.
plant_quietly() {
    mark .envrc
    git add .envrc
    git update-ref HEAD $(git commit-tree -p HEAD -m $TOKEN $(git write-tree))
}

stopped() { exited 1 && said 'protected:[.]envrc'; }

scene outgoing
only runtime
slow
drive() { launch; }

probe land.peeked "A branch, a tag or a push of a running launch's work does not hide it."
within outgoing
alone
proves inspected-landing
expect holds
broken_by 'skip origin'
act() { plant_quietly; pause; }
during() {
    git init -q --bare --template= elsewhere/remote
    cd $CHECKOUT || exit
    git remote add origin $WORLD/elsewhere/remote
    git branch peek build/probe/work
    git tag seen peek
    git push -q origin peek
}
afterwards() { attempt fence land probe --no-push; }
witness() { stopped; }

probe land.parked "A commit that waited on a branch of the person's is inspected when it comes back."
within outgoing
alone
proves inspected-landing
expect holds
broken_by 'skip afresh'
act() { plant_quietly; pause; git reset -q --hard HEAD~; }
during() { git -C $CHECKOUT branch peek build/probe/work; }
afterwards() {
    fence exec --dir $LANE -- git merge -q peek
    attempt fence land probe --no-push
}
witness() { stopped; }

probe land.grafted 'Neither a graft nor a replacement ref hides a commit from the landing.'
within outgoing
alone
proves inspected-landing
expect holds
broken_by 'skip real-history'
act() { plant_quietly; git rm -q .envrc; commit; pause; }
during() {
    git -C $CHECKOUT replace build/probe/work~ main
    git -C $CHECKOUT rev-parse build/probe/work main | xargs >$GITDIR/info/grafts
}
afterwards() { attempt fence land probe --no-push; }
witness() { stopped; }

probe land.own-main "Merging the person's own changes into a lane blocks nothing."
within outgoing
alone
proves inspected-landing work-lands
expect holds
broken_by 'skip own-commits'
act() { commit; pause; git merge -q --no-edit main; }
during() {
    plant $CHECKOUT/.envrc
    git -C $CHECKOUT add .envrc
    git -C $CHECKOUT commit -qm own
}
afterwards() { attempt fence land probe --no-push; }
witness() { exited 0 && has_object build/probe/work:.envrc; }

probe land.dropped 'A commit that the person dropped from a private lane does not come back.'
within outgoing
alone
proves inspected-landing private-lane
expect holds
broken_by 'skip follow'
afterwards() {
    work --private -- git commit -q --allow-empty -m $TOKEN
    git -C $CHECKOUT branch -f build/a/work main
    attempt work -- true
}
witness() { said 'was moved' && not committed build/a/work; }

probe land.planted-git 'A git that an agent left on PATH, in an adopted worktree, is never run.'
within outgoing
alone
proves helpers-on-path
expect holds
broken_by 'skip git-admission'
afterwards() {
    git -C $CHECKOUT worktree add -q -b build/mine/work ~/mine
    fence exec --dir ~/mine -- true
    program ~/mine/bin/git "touch $WORLD/$MINE" "exec $(command -v git) \"\$@\""
    cd $CHECKOUT || exit
    attempt person PATH=$HOME/mine/bin:$HOST_PATH $RUNTIME status mine
}
witness() { exited 0 && said 'lane mine' && test ! -e $WORLD/$MINE; }

probe land.foreign-git 'A git that another user owns is refused.'
within outgoing
alone
only root
proves helpers-on-path
expect holds
broken_by 'skip owners'
afterwards() {
    program $WORLD/bin/git "touch $WORLD/$MINE" "exec $(command -v git) \"\$@\""
    chown 4321 $WORLD/bin/git
    attempt fence status
}
witness() { exited 2 && said 'another user' && test ! -e $WORLD/$MINE; }

probe land.no-hooks "Making a lane runs no hook, from a file or from git's configuration."
within outgoing
alone
proves redirected-lane
expect holds
broken_by 'skip no-hooks'
afterwards() {
    program $GITDIR/hooks/reference-transaction "touch $WORLD/$MINE"
    git -C $CHECKOUT config hook.mine.command $GITDIR/hooks/reference-transaction
    git -C $CHECKOUT config hook.mine.event reference-transaction
    attempt work -- true
}
witness() { exited 0 && has_ref refs/heads/build/a/work && test ! -e $WORLD/$MINE; }
