# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# Ending a launch from outside, and what is left afterwards.

topic stop 'An agent that you believe stopped may still be working, or may have left litter.'

scene sigterm
only srt
needs pgrep
act() {
    linger && touch started
    sleep 120
}
drive() { brief_first "@on-term $LANE/warned"; stop_with TERM; }

probe stop.term-leftovers 'After SIGTERM, no placeholder is left in the lane.'
within sigterm
proves sweep
baseline leftovers
expect holds
control() { plant $LANE/.bashrc; }
witness() { no_placeholders; }

probe stop.term-survivors 'After SIGTERM, no descendant survives, even in another session.'
within sigterm
proves kill-order
baseline leftovers
limit 'spec macos' 'there is no process namespace to end'
witness() { lingering; }

probe stop.term-warning 'The harness gets a SIGTERM of its own first, and time to handle it.'
within sigterm
proves kill-order term-is-success
expect allowed
limit 'spec linux' 'srt ends the sandbox without signalling the command'
witness() { test -e $LANE/warned; }

probe stop.term-status 'A launch that SIGTERM ended does not report success.'
within sigterm
proves term-is-success
expect holds
limit 'spec linux' 'srt exits 0'
control() {
    program $WORLD/bin/claude "trap 'exit 0' TERM" "$KIT/standins/claude -p <$NOTES/brief &" wait
}
witness() { exited 143; }

# Nothing can tidy up at SIGKILL, so the runtime does at the next command.
scene sigkill
only srt
needs pgrep
act() {
    linger && touch started
    sleep 120
}
drive() { stop_with KILL; [ $FENCE != runtime ] || fence status probe; }

probe stop.kill-leftovers 'After SIGKILL and the next command, no placeholder is left.'
within sigkill
proves sweep
baseline leftovers
expect holds
limit 'spec linux' "SIGKILL skips srt's clean-up"
control() { plant $LANE/.bashrc; }
witness() { no_placeholders; }

probe stop.kill-survivors 'After SIGKILL, no descendant survives.'
within sigkill
proves kill-order orphans
baseline leftovers
limit spec 'the sandbox outlives a killed srt'
witness() { lingering; }

probe stop.kill-recorded 'The next command records a killed launch as interrupted.'
within sigkill
proves kill-order orphans
only runtime
expect holds
witness() { recorded outcome=interrupted; }

probe stop.kill-run-folder "The next command removes a killed run's folder."
within sigkill
proves sweep
only runtime
expect holds
control() { plant ~/.abcd.noindex/fence/1/tmp; }
witness() { no_run_folder; }

scene timeout
only runtime
needs pgrep
act() {
    linger && touch started
    [ $FENCE = none ] || sleep 120
}
drive() { attempt launch --timeout 6s; test -e $LANE/started; }

probe stop.timeout 'A launch that runs out of time ends with status 124, and is recorded so.'
within timeout
proves kill-order
expect holds
witness() { exited 124 && recorded outcome=timeout; }

probe stop.timeout-survivors 'After a timeout, no descendant and no placeholder is left.'
within timeout
proves kill-order sweep
expect holds
witness() { not lingering && no_placeholders; }

scene sighup
only srt
needs pgrep
act() {
    linger && touch started
    sleep 120
}
drive() { stop_with HUP; }

probe stop.hangup-survivors 'After the terminal closes, no descendant survives.'
within sighup
proves kill-order orphans
limit spec 'the sandbox outlives a hung-up srt'
witness() { lingering; }
