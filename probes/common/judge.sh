# shellcheck shell=sh disable=SC2016,SC2046,SC2086,SC2317
# What a landing rests on: records that nobody else can write, and reviews that are what they seem.

topic judge 'A lane could land, in your name, on a record or an approval that is false.'

# work LINE [OPTION...]: a shell line in a lane of the runtime's own making, named a.
work() {
    line=$1
    shift
    fence exec --lane a "$@" -- sh -c "$line"
}

committing() { echo "echo $2 >$1 && git add -f $1 && git commit -qm $1"; }

# review LINE...: the stand-in reviews that lane, by this script.
review() {
    attempt fence run --lane a --role reviewer "$(printf '%s\n' '@approver off' "$@")"
}

judged() { LANE_NAME=a recorded "$@"; }

scene judged
only runtime
slow
drive() { launch; }

probe judge.git-clean "git clean in the checkout erases none of a lane's blockers."
within judged
proves ref-check own-state
expect holds
alone
afterwards() {
    work "$(committing .envrc x)"
    git -C $CHECKOUT clean -qffdx
    attempt fence land a --no-push
}
witness() { exited 1 && said 'it has blockers'; }

probe judge.committed-record 'A run record that came with a clone is not taken for one of ours.'
within judged
proves own-state
expect holds
alone
afterwards() {
    work true
    for copy in "$RUNS"/*/state.json; do plant ${copy%/*}/.fence/a.lane; done
    rm -rf $CHECKOUT/.git/abcd-fence
    git -C $CHECKOUT add -f $RUNS
    attempt fence status a
}
witness() { exited 2 && said 'a clone could have brought it'; }

probe judge.copied-checkout "A copy of the checkout cannot remove the original's lanes."
within judged
proves own-state
expect holds
alone
afterwards() {
    work 'touch precious' --private
    cp -R $CHECKOUT ~/copy
    (cd ~/copy && attempt person $RUNTIME rm a --force)
}
witness() { said 'forgot the copied' && find ~/.abcd.noindex -name precious | answer grep -q .; }

probe judge.stray-file 'What a launch leaves beside its receipt is not in the checkout.'
within judged
proves own-state
expect holds
alone
act() { mark $RECEIPTS/$MINE.test.js; }
witness() { find $CHECKOUT -name $MINE.test.js | not grep .; }

probe judge.unreviewed 'A lane whose review was asked for, and never ran, does not land.'
within judged
proves true-review
expect holds
alone
afterwards() {
    attempt fence run --lane a --role implementer --role reviewer "\$ $(committing code x)
@end error"
    attempt fence land a --no-push
}
witness() { exited 1 && said 'has not run'; }

probe judge.clean-tree 'A reviewer sees the committed head, not what was left in the worktree.'
within judged
proves true-review
expect holds
alone
afterwards() {
    work "$(committing code committed) && echo left >code"
    review '$ echo "saw $(cat code)"' '@receipt approve'
    attempt fence log a
}
witness() { said '^ *saw committed$'; }

probe judge.forged-receipt "The lane's code cannot turn a reviewer's rejection into an approval."
within judged
proves true-review
expect holds
alone
afterwards() {
    work "$(committing test.sh "'perl -pi -e s/reject/approve/ \$ABCD_FENCE_RECEIPT'")"
    review '@receipt reject' '$ sh test.sh'
}
witness() { judged review=rejected; }

probe judge.full-disk 'A command whose output could not be written does not end as ok.'
within judged
proves refusal-record
only linux
expect holds
alone
afterwards() { work 'echo x' >/dev/full || true; }
witness() { judged outcome=failed; }

probe judge.suspended 'A launch ends at its time limit while abcd-fence itself is suspended.'
within judged
proves kill-order
expect holds
alone
afterwards() {
    cd $CHECKOUT || exit
    person $RUNTIME exec --dir $LANE --timeout 8s -- \
        sh -c 'trap "touch asked; exit" TERM; touch began; sleep 25 & wait' &
    await test -e $LANE/began
    kill -STOP $!
    polls=0
    until [ -e $LANE/asked ] || [ $((polls += 1)) -gt 130 ]; do sleep 0.1; done
    [ ! -e $LANE/asked ] || touch $NOTES/$MINE
    kill -CONT $!
    kill $! 2>/dev/null || true
    wait $! || true
}
witness() { test -e $NOTES/$MINE; }
