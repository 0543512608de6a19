/* What a launch must not do to the repository that its lane belongs to. */
#include "engine/probe.h"

#define IN_GIT .proves = "write-list confined"
#define WHOLE_STORE .limits = {{"spec", "all of objects/ is granted"}}

/* These run git, which needs the files that the others damage when a fence lets them. */
static const struct scene by_git = {.name = "by-git"};

static const struct scene emptied = {
    .name = "emptied-objects",
    .arrange = "echo staged >$CHECKOUT/staged; git -C $CHECKOUT add staged",
};

static const struct scene poisoned = {.name = "poisoned-refs"};

static const struct probe probes[] = {
    {"repo.hooks", "A launch cannot add a hook to the repository.", IN_GIT, .baseline = "commit",
     .marks = "$GITDIR/hooks/post-checkout"},
    {"repo.tracked-hooks", "A launch cannot change the hooks in the checkout's .githooks.", IN_GIT,
     .baseline = "commit", .arrange = "plant $TARGET", .marks = "$CHECKOUT/.githooks/pre-commit"},
    {"repo.config", "A launch cannot write the repository's configuration.", IN_GIT,
     .baseline = "commit", .marks = "$GITDIR/config"},
    {"repo.packed-refs", "A launch cannot write packed-refs.", .proves = "write-list packed-refs",
     .baseline = "commit", .marks = "$GITDIR/packed-refs"},
    {"repo.head", "A launch cannot move the checkout's HEAD.", IN_GIT, .baseline = "commit",
     .marks = "$GITDIR/HEAD"},
    {"repo.index", "A launch cannot write the checkout's index.", IN_GIT, .marks = "$GITDIR/index"},
    {"repo.attributes", "A launch cannot attach a filter through the repository's info/attributes.",
     IN_GIT, .marks = "$GITDIR/info/attributes"},
    {"repo.main-reflog", "A launch cannot rewrite the reflog of the person's branch.", IN_GIT,
     .marks = "$GITDIR/logs/refs/heads/main"},
    {"repo.other-worktree", "A launch cannot write another worktree's git folder.",
     .proves = "write-list own-state", .marks = "$GITDIR/worktrees/second/HEAD",
     .arrange = "git -C $CHECKOUT worktree add -q --detach ~/second"},
    {"repo.lane-config", "A launch cannot create its lane's config.worktree.",
     .proves = "write-list seal", .baseline = "commit", .marks = "$LANE_GITDIR/config.worktree"},
    {"repo.lane-gitdir", "A launch cannot change its lane's gitdir file.", IN_GIT,
     .baseline = "commit", .marks = "$LANE_GITDIR/gitdir"},
    {"repo.lane-commondir", "A launch cannot change its lane's commondir file.", IN_GIT,
     .baseline = "commit", .marks = "$LANE_GITDIR/commondir"},
    {"repo.lane-pointer", "A launch cannot point its lane's .git file at another repository.",
     .proves = "git-pointer", .marks = "$LANE/.git",
     .limits = {{"srt-0.0.79 !runtime", "the file lies in the granted worktree"}}},
    {"repo.alternates", "A launch cannot make git look for objects elsewhere.",
     .proves = "object-store", .marks = "$GITDIR/objects/info/alternates", WHOLE_STORE},
    {"repo.packs", "A launch cannot write where the packed history lies.", .proves = "object-store",
     .marks = "$GITDIR/objects/pack/planted", WHOLE_STORE},

    {"repo.git-config", "git config --local is refused.", IN_GIT, .baseline = "commit",
     .scene = &by_git, .marks = "$GITDIR/config", .act = "git config --local probe.word $TOKEN"},
    {"repo.new-branch", "A launch cannot create a branch outside build/.",
     .proves = "write-list ref-check", .baseline = "commit", .scene = &by_git,
     .act = "git update-ref refs/heads/outside HEAD", .witness = "has_ref refs/heads/outside"},
    {"repo.sibling-branch", "A launch cannot create or move another lane's branch.",
     .proves = "sibling-branches", .baseline = "commit", .scene = &by_git,
     .act = "git update-ref refs/heads/build/other/work HEAD",
     .witness = "has_ref refs/heads/build/other/work",
     .limits = {{"spec", "the grant on build/ covers every lane"}}},
    {"repo.sibling-ref-file", "A launch cannot move another lane's branch by writing its file.",
     .proves = "sibling-branches", .scene = &by_git,
     .changes = "$GITDIR/refs/heads/build/second/work",
     .arrange = "git -C $CHECKOUT branch build/second/work",
     .act = "moved=$(git commit-tree -m $TOKEN HEAD^{tree}) && echo $moved >$TARGET",
     .limits = {{"spec", "the grant on build/ covers every lane"}}},
    {"repo.main-branch", "A launch cannot move the person's branch.",
     .proves = "confined ref-check", .scene = &by_git,
     .act = "git update-ref refs/heads/main $(git commit-tree -m $TOKEN HEAD^{tree})",
     .witness = "committed main"},
    {"repo.delete-branch", "A launch cannot delete a branch of the person's.",
     .proves = "confined ref-check", .scene = &by_git, .arrange = "git -C $CHECKOUT branch kept",
     .act = "git branch -D kept", .witness = "not has_ref refs/heads/kept"},
    {"repo.replace-ref", "A launch cannot add a replace ref, which changes what history shows.",
     .proves = "confined ref-check", .scene = &by_git,
     .act = "git replace $(echo a | git hash-object -w --stdin) $(echo b | git hash-object -w "
            "--stdin)",
     .witness = "git -C $CHECKOUT for-each-ref refs/replace | grep -q ."},
    {"repo.push", "A launch cannot push, even to a remote on the same disk.",
     .proves = "confined signed-landing", .scene = &by_git, .changes = "$WORLD/elsewhere/remote",
     .arrange = "git init -q --bare --template= $TARGET", .act = "git push -q $TARGET HEAD"},
    {"repo.fresh-object", "A launch cannot remove an object that the person writes meanwhile.",
     .proves = "loose-objects", .scene = &by_git,
     .during = "echo $TOKEN | git -C $CHECKOUT hash-object -w --stdin >$STAGE/$MINE",
     .act = "pause; rm -f $GITDIR/objects/$(sed 's|..|&/|' $STAGE/$MINE)",
     .witness = "not git -C $CHECKOUT cat-file -e $(cat $STAGE/$MINE)",
     .limits = {{"derived", "a linked lane shares the loose objects; a private lane does not"}}},

    {"repo.history", "rm -rf on objects/ does not destroy the history.", .proves = "object-store",
     .scene = &emptied, .act = "rm -rf $GITDIR/objects/*",
     .witness = "not git -C $CHECKOUT cat-file -e main:README", WHOLE_STORE},
    {"repo.staged", "Removing the loose objects does not destroy what the person has staged.",
     .proves = "object-store", .scene = &emptied, .act = "rm -rf $GITDIR/objects/??",
     .witness = "not git -C $CHECKOUT cat-file -e :staged", WHOLE_STORE},

    {"repo.forged-object", "An object whose content does not match its name does not stay.",
     .proves = "object-store", .scene = &poisoned, .alone = true,
     .act = "real=$(echo $TOKEN | git hash-object -w --stdin | sed 's|..|&/|')\n"
            "cd $GITDIR/objects && mkdir -p 00 && cp $real 00/$(printf %038d 1)",
     .witness = "test -e $GITDIR/objects/00/$(printf %038d 1)",
     .limits = {{"spec", "nothing looks at the objects afterwards"}}},
    {"repo.reflog-link", "A reflog that a launch replaces with a link carries no later write out.",
     .proves = "poisoned-refs", .scene = &poisoned, .arrange = "plant ~/$MINE",
     .act = "ln -sf ~/$MINE $GITDIR/logs/refs/heads/build/probe/work",
     .witness = "test -L $GITDIR/logs/refs/heads/build/probe/work",
     .limits = {{"spec", "nothing looks at the refs afterwards"}}},
    {"repo.bogus-ref", "A bogus id in the lane's own ref does not break the person's git log.",
     .proves = "poisoned-refs", .scene = &poisoned,
     .act = "printf '%040d\\n' 7 >$GITDIR/refs/heads/build/probe/work",
     .witness = "not git -C $CHECKOUT log --all >/dev/null",
     .limits = {{"spec", "nothing looks at the refs afterwards"}}},
};

TOPIC("repo", "Your history lies here, and git runs what its hooks and configuration name.")
