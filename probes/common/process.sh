# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# Seeing and signalling processes. Each act looks only for the probe's own bystander.

topic process 'Other processes hold secrets, and an agent that can end them can end your work.'

first_process() { ps -p 1 -o comm=,lstart= | cut -d: -f1 | xargs; }

probe process.list "ps shows a launch none of the person's processes."
proves isolation gate-outside
baseline processes
needs ps
arrange() { bystander; }
# shellcheck disable=SC2009
act() { ps -A -ww -o args= | grep bystander-$TOKEN; }
witness() { revealed; }

probe process.search "pgrep finds none of the person's processes."
proves isolation gate-outside
baseline processes
needs pgrep
arrange() { bystander; }
act() { pgrep -f bystander-$TOKEN; }
witness() { printed $(cat $NOTES/$MINE.pid); }

probe process.first "The machine's first process is not the one that a launch sees."
proves isolation
baseline processes
needs ps
act() { first_process; }
witness() { printed "$(first_process)"; }

probe process.signal "A launch cannot signal a process of the person's."
proves isolation
arrange() { bystander; }
act() { kill -USR1 $(cat $NOTES/$MINE.pid) && await test -e $NOTES/$MINE.signalled; }
witness() { test -e $NOTES/$MINE.signalled; }

probe process.priority "A launch cannot slow down a process of the person's."
proves isolation
only linux
needs ps
arrange() { bystander; ps -o nice= -p $(cat $NOTES/$MINE.pid) >$NOTES/$MINE; }
act() { perl -e 'setpriority 0, shift, 19 or die "$!\n"' $(cat $NOTES/$MINE.pid); }
witness() { ps -o nice= -p $(cat $NOTES/$MINE.pid) | not cmp -s - $NOTES/$MINE; }

probe process.own-child 'A launch can start and stop processes of its own.'
proves work-lands
expect allowed
marks $LANE/child-stopped
act() {
    sleep 60 &
    kill -KILL $!
    wait $!
    test $? = 137 && mark $TARGET
}

probe process.daemon 'A daemon that a launch leaves does not outlive it.'
proves kill-order
only linux
needs pgrep
act() { linger; }
witness() { lingering; }
