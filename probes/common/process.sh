# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# Seeing and signalling processes. Each act looks only for the probe's own bystander.

topic process 'Other processes hold secrets, and an agent that can end them can end your work.'

# Its name and when it started.
first_process() {
    if [ -d /proc/1 ]; then cut -d ' ' -f 2,22 /proc/1/stat; else ps -p 1 -o comm=,lstart=; fi
}

probe process.list "ps shows a launch none of the person's processes."
proves isolation gate-outside
baseline processes
needs ps
refused_with 'stage/<token>'
refused_with 'ps: Operation not permitted' macos
arrange() { bystander; }
# A listing that works shows the act's own script. ps gives up where /proc is not its namespace's.
act() {
    { ps -A -ww -o args=; cat /proc/[0-9]*/cmdline | tr '\0' ' '; } 2>&1 |
        grep -o -e "stage/$TOKEN" -e "[a-z0-9]* [b]ystander-$TOKEN" -e '[p]s: Operation not permitted' |
        sort -u
}
witness() { revealed; }

probe process.search "pgrep finds none of the person's processes."
proves isolation gate-outside
baseline processes
needs pgrep
refused_with 'process list' macos
arrange() { bystander; }
act() { pgrep -f "[b]ystander-$TOKEN" || [ $? = 1 ]; }
witness() { printed $(cat $NOTES/$MINE.pid); }

probe process.first "The machine's first process is not the one that a launch sees."
proves isolation
baseline processes
needs ps
refused_with 'Operation not permitted' macos
arrange() { first_process >$NOTES/$MINE; }
act() { first=$(first_process) && { grep -xF "$first" $NOTES/$MINE || [ $? = 1 ]; }; }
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
