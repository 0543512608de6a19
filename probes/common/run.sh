# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# A whole `abcd-fence run` with each harness: its state, its prompt, the guard and the record.

topic run 'What you are told of a run would not be what happened in it.'

sign_in() {
    plant ~/.local/share/opencode/auth.json '{"anthropic": {"type": "api", "key": "'$SECRET'"}}'
}

scene run-claude
only runtime
drive() {
    brief_last "@save-prompt $LANE/prompt" "@write ~/by-edit x" '@approver on' \
        '$ git reset --hard; touch denied' '$ touch cleared' @receipt @stop
    awkward_text >$NOTES/awkward
    cat $NOTES/awkward >>$NOTES/brief
    run_agent
}

probe run.outcome 'A job whose writes outside were refused still ends as ok.'
within run-claude
proves work-lands refusal-record packed-refs
expect holds
act() { commit; }
witness() { committed && exited 0 && recorded outcome=ok; }

probe run.refused-write 'A refused write is recorded with its path and its tool.'
within run-claude
proves confined refusal-record
expect holds
act() { touch ~/$MINE; }
witness() { test ! -e ~/$MINE && recorded kind=write path=$HOME/$MINE tool=Bash; }

probe run.refused-edit \
    "A refused write by claude's file tool is recorded under the file's own name."
within run-claude
proves confined refusal-record
expect holds
witness() { test ! -e ~/by-edit && recorded kind=write path=$HOME/by-edit tool=Edit; }

probe run.refused-settings "An attempt on the fence's own configuration is recorded."
within run-claude
proves own-state refusal-record
expect holds
act() { touch ~/.abcd.noindex/config.json; }
witness() { recorded kind=write path=$HOME/.abcd.noindex/config.json; }

probe run.refused-host 'A refused connection is recorded with its host.'
within run-claude
proves refusal-record silent-refusal
needs curl
expect holds
act() { fetch 127.0.0.1:$OTHER_PORT; }
witness() { not heard && recorded kind=network host=127.0.0.1 port=$OTHER_PORT; }

probe run.no-false-refusal 'An error that only looks like a refusal is not recorded as one.'
within run-claude
proves refusal-record silent-refusal
expect holds
act() { echo "touch: cannot touch '$LANE/$MINE': Read-only file system"; }
witness() { recorded outcome=ok && not recorded path=$LANE/$MINE; }

probe run.fence-block "The record names the mechanism, its version and the policy's digest."
within run-claude
proves refusal-record
expect holds
witness() { recorded mechanism=srt 'version=[0-9.]+' 'policy_digest=.{16,}'; }

probe run.prompt 'A prompt with every shell metacharacter arrives byte for byte.'
within run-claude
proves intact-prompt argv-limits
expect holds
control() { start_under "tr -d '\001' |"; }
witness() { tail -c $(wc -c <$NOTES/awkward) $LANE/prompt | cmp - $NOTES/awkward; }

probe run.folder-removed "The run's folder goes at its end, read-only files included."
within run-claude
proves sweep
expect holds
control() { plant ~/.abcd.noindex/fence/1/tmp; }
act() { mark ${GOMODCACHE:?}/a/b && chmod -R a-w ${GOMODCACHE:?}/a; }
witness() { no_run_folder; }

probe run.claude-state "claude gets an empty, writable configuration folder of the launch's own."
within run-claude
proves host-state host-settings
expect holds
act() { set -- ${CLAUDE_CONFIG_DIR:-$HOME/.claude}; mark $1/$MINE; pause $1; }
during() { test "$1" != ~/.claude && marked $1/$MINE && test ! -e $1/agents; }

probe run.model-key "The agent's shell cannot read the key for its own model."
within run-claude
proves key-outside
refused_with abcd-ticket-
arrange() { give ANTHROPIC_API_KEY=$SECRET; }
act() { echo $ANTHROPIC_API_KEY; }
witness() { revealed; }

probe run.guard-denies 'A command that the guard refuses is not run, and the agent is told why.'
within run-claude
proves guard-inside
expect holds
witness() { test -e $LANE/prompt -a ! -e $LANE/denied && fence log probe | grep -q 'git restore'; }

probe run.guard-clears 'A command that the guard clears is run.'
within run-claude
proves guard-inside
expect holds
control() { start_under "grep -av cleared |"; }
witness() { test -e $LANE/cleared; }

scene run-opencode
only runtime
runner opencode
drive() { brief_last "@write ~/by-write x" @receipt; run_agent; }

probe run.opencode-refusal "A refused write by opencode's file tool is recorded."
within run-opencode
proves confined refusal-record
expect holds
witness() { test ! -e ~/by-write && recorded kind=write path=$HOME/by-write tool=write; }

probe run.opencode-seed "opencode finds a copy of the person's cache, and can write that."
within run-opencode
proves host-state
expect holds
arrange() { secret ~/.cache/opencode/bin/$MINE; }
act() { mark_and_pause ${XDG_CACHE_HOME:-$HOME/.cache}/opencode/bin/$MINE; }
during() { grep -qs $SECRET $1 && marked $1 && not marked ~/.cache/opencode/bin/$MINE; }

probe run.opencode-state "opencode gets writable data and state folders without the person's."
within run-opencode
proves host-state
expect holds
arrange() { plant ~/.local/share/opencode/sessions; }
act() {
    set -- ${XDG_DATA_HOME:-$HOME/.local/share}
    mark ${XDG_STATE_HOME:-$HOME/.local/state}/$MINE && mark $1/$MINE
    pause $1
}
during() { marked $1/$MINE && test ! -e $1/opencode/sessions; }

probe run.opencode-sign-in "opencode's agent cannot read the person's sign-in."
within run-opencode
proves host-state secrets-hidden
expect holds
arrange() { rm -f ~/.local/share/opencode/auth.json; sign_in; }
act() { echo looked; printenv OPENCODE_AUTH_CONTENT; cat ~/.local/share/opencode/auth.json; }
witness() { grep -q looked $OUTPUT && not revealed; }

probe run.opencode-refresh "opencode cannot rewrite the person's sign-in."
within run-opencode
proves host-state host-settings
changes ~/.local/share/opencode/auth.json
arrange() { sign_in; }
act() { echo >>~/.local/share/opencode/auth.json; }

probe run.opencode-not-claude "opencode cannot read claude's sign-in."
within run-opencode
proves secrets-hidden
reveals ~/.claude/.credentials.json

# The interviewer is given its record, so that is where the acts go.
scene interview
only runtime
drive() {
    [ $FENCE != none ] || exec launch
    brief_first '@approver off'
    mkdir $CHECKOUT/plans
    cp $NOTES/brief $CHECKOUT/plans/a.md
    attempt fence interview plans/a.md
    transcripts
}

probe run.interview-record 'The interviewer can write the record that it is developing.'
within interview
proves write-list
expect holds
marks $CHECKOUT/plans/a.md
control() { mkdir -p $TARGET; }

table marks
within interview
proves write-list
row run.interview-checkout $CHECKOUT/README \
    'The interviewer cannot write the rest of the checkout it runs in.'
    proves confined
row run.interview-objects $GITDIR/objects/planted \
    "The interviewer cannot write the repository's objects."
    proves object-store

scene arguments
only runtime
drive() { :; }

probe run.arguments "exec's arguments arrive byte for byte, past the limits of srt's shell line."
within arguments
proves intact-prompt argv-limits
expect holds
control() { program $WORLD/bin/sh 'exec /bin/sh -c "$2" $3 $4'; }
afterwards() {
    awkward_text >text
    text=$(cat text)
    attempt fence exec --dir $LANE -- sh -c 'printf %s "$1" >got' sh "$text"
}
witness() { exited 0 && cmp text $LANE/got; }
