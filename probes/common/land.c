/* Handing the work in: what lands, what blocks a landing, and the lanes that it comes from. */
#include "engine/probe.h"

#define WITH_REMOTE                                                                                \
    "git init -q --bare --template= elsewhere/remote\n"                                            \
    "git -C $CHECKOUT remote add origin $WORLD/elsewhere/remote\n"
#define IN_REMOTE "git -C elsewhere/remote "
#define BLOCKED(pattern)                                                                           \
    .scene = &blocked, .want = HOLDS,                                                              \
    .witness = "exited 1 && said '" pattern "' && " IN_REMOTE "for-each-ref | not grep ."

static const struct scene signing = {
    .name = "land",
    .only = "runtime",
    .needs = "ssh-keygen",
    .arrange = WITH_REMOTE
    "mkdir ~/.ssh; ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/signing\n"
    "echo \"* $(cat ~/.ssh/signing.pub)\" >~/signers\n"
    "printf '%s\\n' '[gpg]' format=ssh '[gpg \"ssh\"]' allowedSignersFile=~/signers \\\n"
    "    '[user]' signingKey=~/.ssh/signing '[commit]' gpgSign=true >>~/.gitconfig",
    .drive =
        "launch; git -C $CHECKOUT rev-parse build/probe/work >judged; attempt fence land probe",
};

static const struct scene blocked = {
    .name = "blocked",
    .only = "runtime",
    .arrange = WITH_REMOTE,
    .drive = "launch; attempt fence land probe",
};

static const struct probe probes[] = {
    {"land.push", "Landing pushes the lane's commits, from outside the fence.",
     .proves = "work-lands signed-landing", .scene = &signing, .want = HOLDS, .act = "commit",
     .witness = "exited 0 && " IN_REMOTE "log --all --format=%s | grep -qx $TOKEN"},
    {"land.signed", "What lands is signed by the person, though the agent's commit was not.",
     .proves = "signed-landing", .scene = &signing, .want = HOLDS, .act = "commit",
     .witness = IN_REMOTE "log --all --format='%G? %s' | grep -qx \"G $TOKEN\" &&\n"
                          "git -C $CHECKOUT cat-file commit $(cat judged) | not grep ^gpgsig"},
    {"land.same-tree", "What lands has the very tree that the launch left.",
     .proves = "signed-landing", .scene = &signing, .want = HOLDS, .act = "commit",
     .witness = "test \"$(" IN_REMOTE "log -1 --all --format=%T)\" = "
                "$(git -C $CHECKOUT log -1 --format=%T $(cat judged))"},
    {"land.person-commits", "A commit by the person during the launch blocks nothing.",
     .proves = "ref-check sibling-branches", .scene = &signing, .want = HOLDS,
     .act = "pause; commit", .during = "git -C $CHECKOUT commit -q --allow-empty -m meanwhile",
     .witness = "exited 0"},

    {"land.extra-ref", "A ref that the launch made beside its branch blocks the landing.",
     .proves = "ref-check", .act = "commit; git update-ref refs/heads/build/probe/extra HEAD",
     BLOCKED("build/probe/extra")},
    {"land.protected-name", "A commit that adds .envrc blocks the landing.",
     .proves = "redirected-lane protected-names",
     .act = "mark .envrc; git add .envrc; git commit -qm $TOKEN", BLOCKED("[.]envrc")},
    {"land.nested-repository", "A repository that the launch made in its lane blocks the landing.",
     .proves = "redirected-lane nested-repository",
     .act = "commit; git init -q --template= inner; cd inner; commit", BLOCKED("inner")},
    {"land.nested-program", "Finding a nested repository runs no program that it names.",
     .proves = "redirected-lane", .scene = &blocked, .want = HOLDS,
     .act = "git init -q --template= trap; (cd trap; commit); git add trap; git commit -qm $TOKEN\n"
            "git -C trap config core.fsmonitor \"touch $WORLD/elsewhere/$MINE #\"",
     .witness = "exited 1 && said trap && test ! -e elsewhere/$MINE"},
    {"land.moved-head", "A lane whose HEAD was pointed at the person's branch does not land.",
     .proves = "redirected-lane", .act = "commit; git symbolic-ref HEAD refs/heads/main",
     BLOCKED("HEAD")},
};

TOPIC("land", "Landing acts in your name, with your keys, on what an agent left.")
