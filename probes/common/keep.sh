# shellcheck shell=sh disable=SC2016,SC2046,SC2086,SC2317
# Work stays until the person discards it, and a lane goes on working.

topic keep 'Work would be lost, or a lane would stop working.'

# work LINE [OPTION...]: a shell line in a lane of the runtime's own making, named a.
work() {
    line=$1
    shift
    attempt fence exec --lane a "$@" -- sh -ec "$line"
}

persons() { git -C $CHECKOUT "$@"; }

scene kept
only runtime
slow
drive() { :; }

probe keep.untracked 'rm keeps an untracked file, whatever git status is set to show.'
within kept
alone
proves work-kept
expect holds
afterwards() {
    persons config status.showUntrackedFiles no
    work 'touch draft'
    attempt fence rm a
}
witness() { exited 1 && said draft; }

probe keep.submodule 'rm keeps a commit that only a submodule of the lane has.'
within kept
alone
proves work-kept
expect holds
broken_by 'skip unseen'
afterwards() {
    git clone -q $CHECKOUT elsewhere/library
    persons -c protocol.file.allow=always submodule -q add $WORLD/elsewhere/library library
    persons commit -qm library
    work 'cd library; git switch -qc mine; git commit -q --allow-empty -m mine; git switch -qd HEAD~'
    attempt fence rm a
}
witness() { exited 1 && said 'submodule library'; }

probe keep.checked-out 'A branch that the person has checked out is neither moved nor deleted.'
within kept
alone
proves work-kept private-lane
expect holds
broken_by 'skip checked-out'
afterwards() {
    work true --private
    persons switch -q build/a/work
    work "git commit -q --allow-empty -m $TOKEN"
    attempt fence rm a --force
}
witness() { said 'checked out' && has_ref refs/heads/build/a/work && not committed build/a/work; }

probe keep.pruned-base "The person's git gc leaves the base that a private lane was rebased off."
within kept
alone
proves work-kept private-lane
expect holds
broken_by 'skip pins'
afterwards() {
    persons commit -q --allow-empty -m base
    persons rev-parse HEAD >base
    work true --private
    persons commit -q --amend --allow-empty -m amended
    work 'git reset -q main'
    persons reflog expire --expire=now --all
    persons gc -q --prune=now
}
witness() { has_object $(cat base); }

probe keep.rebased 'After a rebase, the next launch in a linked lane can merge.'
within kept
alone
proves work-kept packed-refs
expect holds
broken_by 'skip finished'
afterwards() {
    work 'touch one; git add one; git commit -qm one'
    persons commit -q --allow-empty -m moved
    work 'git rebase -q main'
    persons commit -q --allow-empty -m $TOKEN
    work 'git merge -q --no-edit main'
}
witness() { exited 0 && committed build/a/work; }

probe keep.name-again 'A lane with an automatic name lands, though an earlier one had that name.'
within kept
alone
proves work-kept work-lands
expect holds
broken_by 'skip pushed-names'
afterwards() {
    git init -q --bare --template= elsewhere/remote
    persons remote add origin $WORLD/elsewhere/remote
    for subject in earlier $TOKEN; do
        fence run "$(printf '%s\n' again '@approver off' "\$ git commit --allow-empty -m $subject")"
        name=$(persons for-each-ref --format='%(refname:strip=3)' 'refs/heads/build/again*/*')
        attempt fence land ${name%/work}
        fence rm ${name%/work} --force
    done
}
witness() { exited 0 && look_in elsewhere/remote commit refs/ $TOKEN >/dev/null; }

probe keep.big-file 'A file that git holds to be big can be added in a linked lane.'
within kept
alone
proves work-kept seal
expect holds
broken_by 'seal core.bigFileThreshold'
afterwards() {
    persons config core.bigFileThreshold 1k
    work "seq 9999 >big; git add big; git commit -qm $TOKEN"
}
witness() { exited 0 && committed build/a/work; }

probe keep.no-monitor "The launch's git starts no file monitor."
within kept
alone
proves seal
expect holds
broken_by 'seal core.fsmonitor'
afterwards() {
    program elsewhere/monitor "echo $TOKEN >&2" 'exit 1'
    persons config core.fsmonitor $WORLD/elsewhere/monitor
    work 'git status'
}
witness() { said 'On branch build/a/work' && not said $TOKEN; }
