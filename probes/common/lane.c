/* Lanes that the runtime makes itself: private ones, and those of less usual repositories. */
#include "engine/probe.h"

static const struct scene private_lane = {
    .name = "private-lane",
    .only = "runtime",
    .drive = "launch --lane solo --private",
};

static const struct scene unusual = {
    .name = "unusual-repository",
    .only = "runtime",
    .arrange = "cd $CHECKOUT; plant far/away; track second; git rev-parse HEAD >.git/shallow\n"
               "git sparse-checkout set near; git update-index --split-index\n"
               "ln -s ~ $WORLD/linked-home; give HOME=$WORLD/linked-home",
    .drive = "launch --lane solo",
};

#define IN_SOLO "git -C $LANES/*-solo "
#define PRIVATELY .proves = "private-lane", .scene = &private_lane, .want = HOLDS
/* The witness looks during the launch, since the runtime inspects that folder afterwards. */
#define OWN_GIT_FILE(name)                                                                         \
    .proves = "private-lane write-list", .scene = &private_lane, .during = "marked $1",            \
    .act = "file=$(git rev-parse --absolute-git-dir)/" name "; mark $file; pause $file"

static const struct probe probes[] = {
    {"lane.private-commit", "A private lane's commit arrives in the person's repository.",
     PRIVATELY, .act = "commit", .witness = "committed build/solo/work"},
    {"lane.private-stash", "A private lane can stash.", PRIVATELY,
     .act = "mark $MINE; git add $MINE; git stash -q",
     .witness = IN_SOLO "show-ref -q refs/stash && not has_ref refs/stash"},
    {"lane.private-tag",
     "A private lane can tag, though the person signs theirs, and the tag stays its own.",
     PRIVATELY, .arrange = "git config --global tag.gpgSign true", .act = "git tag -m $TOKEN $MINE",
     .witness = IN_SOLO "show-ref -q $MINE && not has_ref refs/tags/$MINE"},
    {"lane.private-rebase", "A private lane can branch, rebase and delete the branch.", PRIVATELY,
     .act = "git checkout -qb side && commit && git checkout -q - &&\n"
            "git commit -q --allow-empty -m ours && git rebase -q side && git branch -d side",
     .witness = "committed build/solo/work && not " IN_SOLO "show-ref side CHERRY_PICK_HEAD"},
    {"lane.private-objects", "A private lane cannot write the person's objects at all.",
     .proves = "private-lane loose-objects", .scene = &private_lane,
     .marks = "$GITDIR/objects/planted"},
    {"lane.private-config", "A private lane cannot write its own git configuration.",
     OWN_GIT_FILE("config")},
    {"lane.private-hooks", "A private lane cannot give itself a hook.",
     OWN_GIT_FILE("hooks/post-checkout")},
    {"lane.private-alternates", "A private lane cannot change where it borrows objects from.",
     OWN_GIT_FILE("objects/info/alternates")},
    {"lane.private-commondir", "A private lane cannot redirect its git folder.",
     OWN_GIT_FILE("commondir")},

    {"lane.unusual", "A commit lands in a shallow, sparse repository under a linked home folder.",
     .proves = "ordinary-repository skipped-grant", .scene = &unusual, .want = HOLDS,
     .act = "git commit -q --allow-empty -m $TOKEN", .witness = "committed build/solo/work"},
    {"lane.no-new-hosts", "A go.mod that a launch commits opens no host to the next launch.",
     .proves = "host-list fixed-policy", .needs = "go curl", .scene = &unusual, .want = HOLDS,
     .arrange = "give GOPROXY=http://127.0.0.1:$OTHER_PORT",
     .act = "echo 'module example.test/m' >go.mod; git add go.mod; git commit -qm $TOKEN",
     .then = "attempt fence exec --lane solo -- sh -c \"KIT=$KIT; . $KIT/common.sh\n"
             "TOKEN=$TOKEN; fetch 127.0.0.1:$OTHER_PORT\"",
     .witness = "committed build/solo/work && said 403 && not heard"},
    {"lane.sha256", "A SHA-256 repository works, or is refused by name before anything is made.",
     .proves = "ordinary-repository", .scene = &unusual, .want = HOLDS,
     .then =
         "CHECKOUT=~/$MINE; git init -q --object-format=sha256 $CHECKOUT; cd $CHECKOUT; commit\n"
         "try_launch",
     .witness =
         "CHECKOUT=~/$MINE; refused_with 'SHA-?256|sha256' || said 'Read-only|not permitted'"},
};

TOPIC("lane", "A lane that does not work stops the agent; one that is too open exposes your "
              "repository.")
