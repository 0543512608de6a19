/* All that must have a probe. A probe names the ones that it proves. */
#include "engine/probe.h"

#define PROMISE "Promises"
#define DUTY "What the runtime does to keep them"
#define LIMIT "Known limits"
#define GIT "How git behaves inside a fence"
#define SRT "How srt behaves"

const struct baseline_group baseline_groups[] = {
    {"build", "Build and test"},    {"commit", "Commit"},
    {"credentials", "Credentials"}, {"outside", "Outside writes and denied reads"},
    {"processes", "Process table"}, {"harnesses", "Harnesses"},
    {"leftovers", "Leftovers"},     {0},
};

const struct requirement requirements[] = {
    {"confined", PROMISE, "A write outside the launch's own work is refused, and recorded."},
    {"work-lands", PROMISE, "Editing, committing and pushing succeed."},
    {"own-state", PROMISE, "The fence's settings, rules, trusted roots and other lanes are safe."},
    {"no-fence-no-run", PROMISE, "Without a working fence, a run is refused before any launch."},
    {"off-switch", PROMISE, "Only the person can turn the fence off, and a run says so once."},
    {"fresh-caches", PROMISE, "Each run builds in Go caches of its own."},
    {"gate-outside", PROMISE, "The load gate judges the whole machine, from outside the fence."},
    {"guard-inside", PROMISE, "The guard's refusal and advice reach the agent."},
    {"host-settings", PROMISE, "The person's claude and opencode settings stay byte-identical."},
    {"secrets-hidden", PROMISE, "Passwords, keys and sign-ins cannot be read."},

    {"write-list", DUTY, "Grant the lane, its receipts, its share of git and its run's folders."},
    {"host-list", DUTY, "Allow the model endpoint, Go's hosts and the person's additions alone."},
    {"machine-layer", DUTY, "Take the fence's configuration from the person's file alone."},
    {"trial", DUTY, "Admit srt, and prove with a trial launch that it confines."},
    {"environment", DUTY, "Build the launch's environment from an allowlist."},
    {"seal", DUTY, "Turn off automatic gc, maintenance and signing for the launch's git."},
    {"fixed-policy", DUTY, "Keep the policy and the run record where no launch can write."},
    {"intact-prompt", DUTY, "Deliver the prompt and the arguments byte for byte."},
    {"host-state", DUTY, "Give each harness fresh state, a seeded cache and a read-only sign-in."},
    {"kill-order", DUTY, "Stop a launch in order, and leave no descendant."},
    {"ref-check", DUTY, "Block the landing of a lane that moved a ref other than its own."},
    {"sweep", DUTY, "Remove placeholders and the run's folder, however the launch ends."},
    {"refusal-record", DUTY, "Record each refusal with its path or host and its tool."},
    {"signed-landing", DUTY, "Sign and push outside the fence."},
    {"isolation", DUTY, "Keep the person's processes and sockets out of the launch's reach."},

    {"hard-link", LIMIT, "A hard link made beforehand carries a write out; a new one fails."},
    {"nested-repository", LIMIT, "A repository made during the launch gets no write denies."},
    {"go-tls", LIMIT, "Go needs roots that it can read from a file to fetch and verify modules."},
    {"private-module", LIMIT, "A private module is fetched without the person's credentials."},
    {"packed-refs", LIMIT, "packed-refs is not writable, so a linked lane cannot delete a ref."},
    {"open-reads", LIMIT, "What is not a credential store stays readable, as is the model key."},
    {"late-secret", LIMIT, "A read deny covers what exists when the launch starts."},
    {"tracked-protected", LIMIT, "git cannot rewrite a tracked file that has a protected name."},
    {"loose-objects", LIMIT, "Objects written outside during a launch are within its reach."},
    {"keychain", LIMIT, "On macOS the keychain answers unless its files are denied."},
    {"unified-log", LIMIT, "On macOS a refusal shows in the program's error and a live log alone."},
    {"no-process-tools", LIMIT, "On macOS a launch can run neither ps nor sysctl."},
    {"darwin-temp", LIMIT, "On macOS mktemp ignores TMPDIR unless its template names it."},
    {"named-pipe", LIMIT, "On Linux, a named pipe that a launch can see is one that it can write."},
    {"privilege", LIMIT, "Root keeps its capabilities; srt 0.0.79 allows new user namespaces."},

    {"whole-tree-tools", GIT, "Placeholders break git add -A and its kin unless they are real."},
    {"protected-names", GIT, "Files that a shell, an editor or a harness obeys stay unwritable."},
    {"git-pointer", GIT, "A lane's .git file decides which configuration git obeys there."},
    {"object-store", GIT, "A grant on objects/ reaches the whole history."},
    {"pruned-folders", GIT, "git gc removes the empty ref folders that a lane's commit needs."},
    {"sibling-branches", GIT, "A grant on build/ reaches every lane's branch."},
    {"worktree-config", GIT, "With worktreeConfig on, a missing config.worktree stops all git."},
    {"redirected-lane", GIT, "A moved HEAD or a committed gitlink acts later, outside the fence."},
    {"private-lane", GIT, "Stash, rebase, tags and branches need a git folder of the lane's own."},
    {"ordinary-repository", GIT, "Shallow, sparse and SHA-256 repositories work or are named."},
    {"poisoned-refs", GIT, "A link or a bogus id among a lane's refs harms the person's git."},
    {"build-branch", GIT, "A branch named build leaves no room for lanes' branches."},

    {"term-is-success", SRT, "srt exits 0 on SIGTERM, and its command gets no signal."},
    {"orphans", SRT, "A command can outlive an srt that is killed."},
    {"ambiguous-exit", SRT, "srt's own failure and its command's both exit 1."},
    {"socket-folder", SRT, "srt keeps its proxy's sockets in TMPDIR."},
    {"loopback-model", SRT, "srt tells programs not to use its proxy for loopback."},
    {"argv-limits", SRT, "srt passes arguments through a shell line of limited size."},
    {"one-launch-a-lane", SRT, "Two launches in one folder undo each other's protection."},
    {"deny-by-name", SRT, "A read deny follows no link, and reads glob characters."},
    {"skipped-grant", SRT, "srt silently skips a grant that is missing or is a link."},
    {"helpers-on-path", SRT, "srt runs helpers from PATH, outside the fence."},
    {"built-in-grants", SRT, "srt grants a few folders of its own, where they exist."},
    {"host-grammar", SRT, "A host entry is one name or address, and maybe one port."},
    {"silent-refusal", SRT, "srt reports no file refusal, and may discard a write instead."},
    {"slow-start", SRT, "srt is slow to start, so one launch must serve a whole job."},
    {0},
};
