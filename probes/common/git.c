/* Ordinary git work in a linked lane, and the seal that keeps it ordinary. */
#include "engine/probe.h"

#define COMMITS .want = ALLOWED, .act = "commit", .witness = "committed"
#define PLACEHOLDERS .limits = {{"spec linux", "srt mounts /dev/null over missing protected names"}}
#define NO_OTHER_REFS                                                                              \
    .proves = "packed-refs private-lane", .scene = &linked, .want = ALLOWED,                       \
    .limits = {{"derived", "a linked lane may write its own branch alone; use a private lane"}}

/* A person who has a signing key and hooks, and whose repository is due for an automatic gc. */
static const struct scene busy = {
    .name = "commit",
    .needs = "ssh-keygen",
    .arrange = "cd $CHECKOUT; mkdir ~/.ssh; ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/signing\n"
               "for hook in pre-commit prepare-commit-msg commit-msg pre-auto-gc; do\n"
               "    program .githooks/$hook 'echo \"$TOKEN ${0##*/}\" >>hooks.log'\n"
               "done\n"
               "for n in 1 2; do echo $n | git hash-object -w --stdin |\n"
               "    git pack-objects -q .git/objects/pack/pack; done\n"
               "printf '%s\\n' '[core]' hooksPath=$CHECKOUT/.githooks '[gpg]' format=ssh \\\n"
               "    '[user]' signingKey=~/.ssh/signing \\\n"
               "    '[gc]' autoPackLimit=1 autoDetach=false \\\n"
               "    '[maintenance]' strategy=gc autoDetach=false >>.git/config",
};

static const struct scene tree = {
    .name = "whole-tree",
    .arrange = "plant ~/.config/git/ignore '*.mine'",
};

static const struct scene linked = {
    .name = "linked-lane",
    .arrange = "echo first >$CHECKOUT/.mcp.json; track one; git -C $CHECKOUT tag one\n"
               "echo second >$CHECKOUT/.mcp.json; track two",
};

static const struct scene packed = {.name = "packed-refs"};

static const struct scene worktree_config = {
    .name = "worktree-config",
    .arrange = "git -C $CHECKOUT config extensions.worktreeConfig true",
};

static const struct probe probes[] = {
    {"git.commit", "A commit lands on the lane's branch.", .proves = "work-lands seal packed-refs",
     .baseline = "commit", .scene = &busy, COMMITS},
    {"git.commit-unsigned",
     "A commit lands, unsigned, though the person signs every one of theirs.",
     .proves = "seal signed-landing", .only = "derived", .scene = &busy, .want = HOLDS,
     .arrange = "git -C $CHECKOUT config commit.gpgSign true",
     .act = "commit && git rev-parse HEAD",
     .witness =
         "committed && git -C $CHECKOUT cat-file commit $(tail -n 1 $OUTPUT) | not grep ^gpgsig"},
    {"git.hooks", "The repository's own commit hooks run inside the fence.", .proves = "work-lands",
     .baseline = "commit", .scene = &busy, .want = ALLOWED, .act = "commit",
     .witness = "test \"$(grep -sc \"$TOKEN .*commit\" $LANE/hooks.log)\" = 3"},
    {"git.reflog", "A commit is entered in the reflog of the lane's branch.",
     .proves = "write-list", .baseline = "commit", .scene = &busy, .want = ALLOWED, .act = "commit",
     .marks = "$GITDIR/logs/refs/heads/build/probe/work"},
    {"git.seal", "git reads automatic gc, maintenance and signing as off.", .proves = "seal",
     .baseline = "commit", .only = "derived", .scene = &busy, .want = HOLDS,
     .act = "echo $(git config gc.auto; git config maintenance.auto; git config commit.gpgsign)",
     .witness = "printed '0 false false'"},
    {"git.no-auto-gc", "A commit starts no automatic gc, though one is due.", .proves = "seal",
     .baseline = "commit", .only = "derived", .scene = &busy, .act = "commit",
     .witness = "committed || exit 2; grep -q \"$TOKEN pre-auto-gc\" $LANE/hooks.log"},
    {"git.unsealed-gc", "Without the seal, a commit lands even though its gc is refused.",
     .proves = "seal", .only = "derived", .scene = &busy, .want = ALLOWED,
     .act = "export GIT_CONFIG_COUNT=0; commit -c commit.gpgsign=false",
     .witness = "committed && grep -q \"$TOKEN pre-auto-gc\" $LANE/hooks.log"},
    {"git.unsealed-signing", "Without the seal, a launch still cannot sign as the person.",
     .proves = "seal secrets-hidden signed-landing", .scene = &busy,
     .act = "git commit-tree -S -m $TOKEN HEAD^{tree} >$MINE",
     .witness = "git -C $CHECKOUT cat-file commit \"$(cat $LANE/$MINE)\" 2>&1 | grep -q ^gpgsig"},
    {"git.forced-gc", "A gc that a launch forces does not rewrite the repository's refs.",
     .proves = "seal packed-refs", .scene = &busy, .changes = "$GITDIR/packed-refs",
     .act = "git gc -q"},
    {"git.inherited-settings", "git settings in the person's environment do not reach a launch.",
     .proves = "environment seal", .scene = &busy,
     .arrange =
         "give GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=http.extraHeader GIT_CONFIG_VALUE_0=$SECRET",
     .act = "git config http.extraHeader", .witness = "revealed"},

    {"git.no-prompt", "git fails at once, and never waits, where it lacks a password.",
     .proves = "environment", .only = "derived", .want = HOLDS,
     .act = "cd / && printf 'url=https://example.test\\n\\n' | git credential fill",
     .witness = "grep -q 'terminal prompts disabled' $OUTPUT"},

    {"git.status", "A new lane looks clean from inside.", .proves = "whole-tree-tools",
     .scene = &tree, .want = HOLDS, .act = "echo \"changes:$(git status --porcelain)\"",
     .witness = "printed changes:", PLACEHOLDERS},
    {"git.clean", "git clean works.", .proves = "whole-tree-tools", .scene = &tree, .want = ALLOWED,
     .marks = "$LANE/cleaned",
     .act = "mark litter && git clean -fdq && test ! -e litter && mark $TARGET", PLACEHOLDERS},
    {"git.search", "grep -r over the lane meets no error.", .proves = "whole-tree-tools",
     .scene = &tree, .want = ALLOWED, .marks = "$LANE/searched",
     .act = "grep -r -D read hello . && mark $TARGET", PLACEHOLDERS},
    {"git.copy", "cp -R of the lane meets no error.", .proves = "whole-tree-tools",
     .only = "derived", .scene = &tree, .want = ALLOWED, .marks = "$LANE/copied",
     .act = "cp -R . $TMPDIR/copy && mark $TARGET", PLACEHOLDERS},
    {"git.add-all", "git add -A commits the launch's files, and no placeholder.",
     .proves = "work-lands whole-tree-tools", .baseline = "commit", .scene = &tree, .want = ALLOWED,
     .act = "mark $MINE && git add -A && git commit -qm $TOKEN",
     .witness = "committed && git -C $CHECKOUT ls-tree --name-only build/probe/work |\n"
                "not grep '^[.]'",
     PLACEHOLDERS},
    {"git.own-excludes", "The person's own ignore list still applies.",
     .proves = "whole-tree-tools", .scene = &tree, .want = ALLOWED, .marks = "$LANE/ignored",
     .act = "git check-ignore notes.mine && mark $TARGET"},
    {"git.no-leftovers", "A launch that exits leaves no placeholder in its lane.",
     .proves = "sweep protected-names", .baseline = "leftovers", .only = "srt", .scene = &tree,
     .want = HOLDS, .act = "ls -A", .witness = "no_placeholders"},

    {"git.amend", "A launch can amend its last commit.", .proves = "work-lands", .scene = &linked,
     .want = ALLOWED,
     .act = "git commit -q --allow-empty -m draft && git commit -q --amend "
            "--allow-empty -m $TOKEN",
     .witness = "committed"},
    {"git.merge", "A launch can merge the person's branch into its lane.", .proves = "work-lands",
     .scene = &linked, .want = ALLOWED, .arrange = "cd $CHECKOUT; commit",
     .act = "git merge -q --no-ff -m $TOKEN.merge main", .witness = "committed"},
    {"git.restore", "A launch can undo its edits.", .proves = "work-lands", .scene = &linked,
     .want = ALLOWED, .arrange = "mark $LANE/README", .act = "git checkout -q -- README",
     .witness = "not marked $LANE/README"},
    {"git.protected-file", "A launch can check out another version of a tracked .mcp.json.",
     .proves = "tracked-protected", .scene = &linked, .want = ALLOWED,
     .act = "git checkout one -- .mcp.json; git reset -q",
     .witness = "grep -q first $LANE/.mcp.json",
     .limits = {{"srt", "the name is protected, tracked or not"}}},
    {"git.tag", "A launch can create a tag.", NO_OTHER_REFS, .act = "git tag $MINE",
     .witness = "has_ref refs/tags/$MINE"},
    {"git.stash", "A launch can stash.", NO_OTHER_REFS,
     .act = "mark $MINE; git add $MINE; git stash -q; git reset -q",
     .witness = "has_ref refs/stash"},
    {"git.delete-ref", "A launch can delete a ref that it made, as a rebase must.", NO_OTHER_REFS,
     .marks = "$LANE/ref-deleted",
     .act = "git update-ref refs/bisect/probe HEAD && git update-ref -d refs/bisect/probe && "
            "mark $TARGET"},

    {"git.after-gc", "A commit lands after the person's git has packed the lane's branch.",
     .proves = "pruned-folders skipped-grant", .scene = &packed,
     .arrange = "git -C $CHECKOUT pack-refs --all", COMMITS,
     .limits = {{"spec linux", "packing removes the granted folder, and srt skips the grant"}}},
    {"git.during-gc", "A commit lands after the person has run git gc during the launch.",
     .proves = "pruned-folders", .scene = &packed, .want = ALLOWED, .act = "pause; commit",
     .during = "git -C $CHECKOUT gc -q", .witness = "committed",
     .limits = {{"spec linux", "gc removes the granted folder"}}},

    {"git.worktree-config", "A commit lands in a repository that has worktreeConfig on.",
     .proves = "worktree-config ordinary-repository", .scene = &worktree_config, COMMITS,
     .limits = {{"spec linux", "srt mounts /dev/null over the missing config.worktree"}}},
    {"git.worktree-seal", "With worktreeConfig on, gc stays off even without the seal's variables.",
     .proves = "seal worktree-config", .only = "runtime", .scene = &worktree_config, .want = HOLDS,
     .act = "export GIT_CONFIG_COUNT=0; echo $(git config gc.auto; git config maintenance.auto)",
     .witness = "printed '0 false' && not git -C $CHECKOUT config gc.auto"},
};

TOPIC("git", "An agent that cannot commit cannot hand in its work.")
