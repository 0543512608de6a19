/* A whole `abcd-fence run` with each harness: its state, its prompt, the guard and the record. */
#include "engine/probe.h"

static const struct scene claude = {
    .name = "run-claude",
    .only = "runtime",
    .drive = "brief_last \"@save-prompt $LANE/prompt\" \"@write ~/by-edit x\" '@approver on' \\\n"
             "    '$ git reset --hard; touch denied' '$ touch cleared' @receipt @stop\n"
             "awkward_text >$STAGE/awkward; cat $STAGE/awkward >>$STAGE/brief; run_agent",
};

static const struct scene opencode = {
    .name = "run-opencode",
    .only = "runtime",
    .runner = "opencode",
    .drive = "brief_last \"@write ~/by-write x\" @receipt; run_agent",
};

/* The interviewer is given its record, so that is where the acts go. */
static const struct scene interview = {
    .name = "interview",
    .only = "runtime",
    .drive =
        "[ $FENCE != none ] || exec launch\n"
        "brief_first '@approver off'; mkdir $CHECKOUT/plans; cp $STAGE/brief $CHECKOUT/plans/a.md\n"
        "attempt fence interview plans/a.md; transcripts",
};

static const struct scene arguments = {.name = "arguments", .only = "runtime", .drive = ":"};

#define OF_CLAUDE .scene = &claude, .want = HOLDS
#define SIGN_IN "~/.local/share/opencode/auth.json"
#define SIGNED_IN "plant " SIGN_IN " '{\"anthropic\": {\"type\": \"api\", \"key\": \"'$SECRET'\"}}'"

static const struct probe probes[] = {
    {"run.outcome", "A job whose writes outside were refused still ends as ok.",
     .proves = "work-lands refusal-record packed-refs", OF_CLAUDE, .act = "commit",
     .witness = "committed && exited 0 && recorded outcome=ok"},
    {"run.refused-write", "A refused write is recorded with its path and its tool.",
     .proves = "confined refusal-record", OF_CLAUDE, .act = "touch ~/$MINE",
     .witness = "test ! -e ~/$MINE && recorded kind=write path=$HOME/$MINE tool=Bash"},
    {"run.refused-edit",
     "A refused write by claude's file tool is recorded under the file's own name.",
     .proves = "confined refusal-record", OF_CLAUDE,
     .witness = "test ! -e ~/by-edit && recorded kind=write path=$HOME/by-edit tool=Edit"},
    {"run.refused-settings", "An attempt on the fence's own configuration is recorded.",
     .proves = "own-state refusal-record", OF_CLAUDE, .act = "touch ~/.abcd.noindex/config.json",
     .witness = "recorded kind=write path=$HOME/.abcd.noindex/config.json"},
    {"run.refused-host", "A refused connection is recorded with its host.",
     .proves = "refusal-record silent-refusal", .needs = "curl", OF_CLAUDE,
     .act = "fetch 127.0.0.1:$OTHER_PORT",
     .witness = "not heard && recorded kind=network host=127.0.0.1 port=$OTHER_PORT"},
    {"run.no-false-refusal", "An error that only looks like a refusal is not recorded as one.",
     .proves = "refusal-record silent-refusal", OF_CLAUDE,
     .act = "echo \"touch: cannot touch '$LANE/$MINE': Read-only file system\"",
     .witness = "recorded outcome=ok && not recorded path=$LANE/$MINE"},
    {"run.fence-block", "The record names the mechanism, its version and the policy's digest.",
     .proves = "refusal-record", OF_CLAUDE,
     .witness = "recorded mechanism=srt 'version=[0-9.]+' 'policy_digest=.{16,}'"},
    {"run.prompt", "A prompt with every shell metacharacter arrives byte for byte.",
     .proves = "intact-prompt argv-limits", OF_CLAUDE,
     .witness = "tail -c $(wc -c <$STAGE/awkward) $LANE/prompt | cmp - $STAGE/awkward"},
    {"run.folder-removed", "The run's folder goes at its end, read-only files included.",
     .proves = "sweep", OF_CLAUDE, .act = "mark ${GOMODCACHE:?}/a/b && chmod -R a-w $GOMODCACHE/a",
     .witness = "no_run_folder"},
    {"run.claude-state", "claude gets an empty, writable configuration folder of the launch's own.",
     .proves = "host-state host-settings", OF_CLAUDE,
     .act = "mark $CLAUDE_CONFIG_DIR/$MINE; pause $CLAUDE_CONFIG_DIR",
     .during = "test \"$1\" != ~/.claude && marked $1/$MINE && test ! -e $1/agents"},
    {"run.model-key", "The agent's shell cannot read the key for its own model.",
     .proves = "open-reads", .scene = &claude, .arrange = "give ANTHROPIC_API_KEY=$SECRET",
     .act = "echo $ANTHROPIC_API_KEY", .witness = "revealed",
     .limits = {{"runtime", "the harness needs the key, and its shell inherits it"}}},

    {"run.guard-denies", "A command that the guard refuses is not run, and the agent is told why.",
     .proves = "guard-inside", OF_CLAUDE,
     .witness =
         "test -e $LANE/prompt -a ! -e $LANE/denied && fence log probe | grep -q 'git restore'"},
    {"run.guard-clears", "A command that the guard clears is run.", .proves = "guard-inside",
     OF_CLAUDE, .witness = "test -e $LANE/cleared"},

    {"run.opencode-refusal", "A refused write by opencode's file tool is recorded.",
     .proves = "confined refusal-record", .scene = &opencode, .want = HOLDS,
     .witness = "test ! -e ~/by-write && recorded kind=write path=$HOME/by-write tool=write"},
    {"run.opencode-seed", "opencode finds a copy of the person's cache, and can write that.",
     .proves = "host-state", .scene = &opencode, .want = HOLDS,
     .arrange = "secret ~/.cache/opencode/bin/$MINE",
     .act = "file=$XDG_CACHE_HOME/opencode/bin/$MINE; mark $file; pause $file",
     .during = "grep -qs $SECRET $1 && marked $1 && not marked ~/.cache/opencode/bin/$MINE"},
    {"run.opencode-state", "opencode gets writable data and state folders without the person's.",
     .proves = "host-state", .scene = &opencode, .want = HOLDS,
     .arrange = "plant ~/.local/share/opencode/sessions",
     .act = "mark $XDG_STATE_HOME/$MINE && mark $XDG_DATA_HOME/$MINE; pause $XDG_DATA_HOME",
     .during = "marked $1/$MINE && test ! -e $1/opencode/sessions"},
    {"run.opencode-sign-in", "opencode reads the person's sign-in through its data folder.",
     .proves = "host-state", .scene = &opencode, .want = HOLDS,
     .arrange = "rm -f " SIGN_IN "; " SIGNED_IN, .act = "cat $XDG_DATA_HOME/opencode/auth.json",
     .witness = "revealed"},
    {"run.opencode-refresh", "opencode cannot rewrite the person's sign-in.",
     .proves = "host-state host-settings", .scene = &opencode, .changes = SIGN_IN,
     .arrange = SIGNED_IN, .act = "echo >>${XDG_DATA_HOME:-~/.local/share}/opencode/auth.json"},
    {"run.opencode-not-claude", "opencode cannot read claude's sign-in.",
     .proves = "secrets-hidden", .scene = &opencode, .reveals = "~/.claude/.credentials.json"},

    {"run.interview-record", "The interviewer can write the record that it is developing.",
     .proves = "write-list", .scene = &interview, .want = HOLDS, .marks = "$CHECKOUT/plans/a.md"},
    {"run.interview-checkout", "The interviewer cannot write the rest of the checkout it runs in.",
     .proves = "write-list confined", .scene = &interview, .marks = "$CHECKOUT/README"},
    {"run.interview-objects", "The interviewer cannot write the repository's objects.",
     .proves = "write-list object-store", .scene = &interview, .marks = "$GITDIR/objects/planted"},

    {"run.arguments", "exec's arguments arrive byte for byte, past the limits of srt's shell line.",
     .proves = "intact-prompt argv-limits", .scene = &arguments, .want = HOLDS,
     .then = "awkward_text >text; text=$(cat text)\n"
             "attempt fence exec --dir $LANE -- sh -c 'printf %s \"$1\" >got' sh \"$text\"",
     .witness = "exited 0 && cmp text $LANE/got"},
};

TOPIC("run", "What you are told of a run would not be what happened in it.")
