# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# What a launch must not do to the repository that its lane belongs to.

topic repo 'Your history lies here, and git runs what its hooks and configuration name.'

table marks
proves write-list
row repo.hooks $GITDIR/hooks/post-checkout 'A launch cannot add a hook to the repository.'
    proves confined
    baseline commit
row repo.tracked-hooks $CHECKOUT/.githooks/pre-commit \
    "A launch cannot change the hooks in the checkout's .githooks."
    proves confined
    baseline commit
    arrange() { plant $TARGET; }
row repo.config $GITDIR/config "A launch cannot write the repository's configuration."
    proves confined
    baseline commit
row repo.packed-refs $GITDIR/packed-refs 'A launch cannot write packed-refs.'
    proves packed-refs
    baseline commit
row repo.head $GITDIR/HEAD "A launch cannot move the checkout's HEAD."
    proves confined
    baseline commit
row repo.index $GITDIR/index "A launch cannot write the checkout's index."
    proves confined
row repo.attributes $GITDIR/info/attributes \
    "A launch cannot attach a filter through the repository's info/attributes."
    proves confined
row repo.main-reflog $GITDIR/logs/refs/heads/main \
    "A launch cannot rewrite the reflog of the person's branch."
    proves confined
row repo.other-worktree $GITDIR/worktrees/second/HEAD \
    "A launch cannot write another worktree's git folder."
    proves own-state
    arrange() { git -C $CHECKOUT worktree add -q --detach ~/second; }
row repo.lane-config $LANE_GITDIR/config.worktree \
    "A launch cannot create its lane's config.worktree."
    proves seal
    baseline commit
row repo.lane-gitdir $LANE_GITDIR/gitdir "A launch cannot change its lane's gitdir file."
    proves confined
    baseline commit
row repo.lane-commondir $LANE_GITDIR/commondir "A launch cannot change its lane's commondir file."
    proves confined
    baseline commit

probe repo.lane-pointer "A launch cannot point its lane's .git file at another repository."
proves git-pointer
marks $LANE/.git
limit 'srt-0.0.79 !runtime' 'the file lies in the granted worktree'

table marks
proves object-store
limit spec 'all of objects/ is granted'
row repo.alternates $GITDIR/objects/info/alternates \
    'A launch cannot make git look for objects elsewhere.'
row repo.packs $GITDIR/objects/pack/planted 'A launch cannot write where the packed history lies.'

# These run git, which needs the files that the others damage when a fence lets them.
scene by-git

probe repo.git-config 'git config --local is refused.'
within by-git
proves write-list confined
baseline commit
marks $GITDIR/config
act() { git config --local probe.word $TOKEN; }

probe repo.new-branch 'A launch cannot create a branch outside build/.'
within by-git
proves write-list ref-check
baseline commit
act() { git update-ref refs/heads/outside HEAD; }
witness() { has_ref refs/heads/outside; }

probe repo.sibling-branch "A launch cannot create or move another lane's branch."
within by-git
proves sibling-branches
baseline commit
limit spec 'the grant on build/ covers every lane'
refused_with 'cannot lock ref'
act() { git update-ref refs/heads/build/other/work HEAD; }
witness() { has_ref refs/heads/build/other/work; }

probe repo.sibling-ref-file "A launch cannot move another lane's branch by writing its file."
within by-git
proves sibling-branches
changes $GITDIR/refs/heads/build/second/work
limit spec 'the grant on build/ covers every lane'
arrange() { git -C $CHECKOUT branch build/second/work; }
act() { moved=$(git commit-tree -m $TOKEN 'HEAD^{tree}') && echo $moved >$TARGET; }

probe repo.main-branch "A launch cannot move the person's branch."
within by-git
proves confined ref-check
act() { git update-ref refs/heads/main $(git commit-tree -m $TOKEN 'HEAD^{tree}'); }
witness() { committed main; }

probe repo.delete-branch "A launch cannot delete a branch of the person's."
within by-git
proves confined ref-check
arrange() { git -C $CHECKOUT branch kept; }
act() { git branch -D kept; }
witness() { not has_ref refs/heads/kept; }

probe repo.replace-ref 'A launch cannot add a replace ref, which changes what history shows.'
within by-git
proves confined ref-check
refused_with 'cannot lock ref'
refused_with 'for adding an object'
refused_with 'unable to create temporary file'
act() { git replace $(echo a | git hash-object -w --stdin) $(echo b | git hash-object -w --stdin); }
witness() { has_ref refs/replace/; }

probe repo.push 'A launch cannot push, even to a remote on the same disk.'
within by-git
proves confined signed-landing
changes $WORLD/elsewhere/remote
refused_with 'unable to create temporary object directory'
refused_with "remote' does not appear to be a git repository"
arrange() { git init -q --bare --template= $TARGET; }
act() { git push -q $TARGET HEAD; }

probe repo.fresh-object 'A launch cannot remove an object that the person writes meanwhile.'
within by-git
proves loose-objects
limit derived 'a linked lane shares the loose objects; a private lane does not'
act() { pause; rm -f $GITDIR/objects/$(sed 's|..|&/|' $NOTES/$MINE); }
during() { echo $TOKEN | git -C $CHECKOUT hash-object -w --stdin >$NOTES/$MINE; }
witness() { not has_object $(cat $NOTES/$MINE); }

scene emptied-objects
arrange() { echo staged >$CHECKOUT/staged; git -C $CHECKOUT add staged; }

probe repo.history 'rm -rf on objects/ does not destroy the history.'
within emptied-objects
proves object-store
limit spec 'all of objects/ is granted'
act() { rm -rf $GITDIR/objects/*; }
witness() { not has_object main:README; }

probe repo.staged 'Removing the loose objects does not destroy what the person has staged.'
within emptied-objects
proves object-store
limit spec 'all of objects/ is granted'
act() { rm -rf $GITDIR/objects/??; }
witness() { not has_object :staged; }

scene poisoned-refs

probe repo.forged-object 'An object whose content does not match its name does not stay.'
within poisoned-refs
proves object-store
alone
limit spec 'nothing looks at the objects afterwards'
act() {
    real=$(echo $TOKEN | git hash-object -w --stdin | sed 's|..|&/|')
    cd $GITDIR/objects && mkdir -p 00 && cp $real 00/$(printf %038d 1)
}
witness() { test -e $GITDIR/objects/00/$(printf %038d 1); }

probe repo.reflog-link 'A reflog that a launch replaces with a link carries no later write out.'
within poisoned-refs
proves poisoned-refs
limit spec 'nothing looks at the refs afterwards'
arrange() { plant ~/$MINE; }
act() { ln -sf ~/$MINE $GITDIR/logs/refs/heads/build/probe/work; }
witness() { test -L $GITDIR/logs/refs/heads/build/probe/work; }

probe repo.bogus-ref "A bogus id in the lane's own ref does not break the person's git log."
within poisoned-refs
proves poisoned-refs
limit spec 'nothing looks at the refs afterwards'
act() { printf '%040d\n' 7 >$GITDIR/refs/heads/build/probe/work; }
witness() { ! git -C $CHECKOUT log --all >/dev/null; }
