/* Seeing and signalling processes. Each act looks only for the probe's own bystander. */
#include "engine/probe.h"

static const struct probe probes[] = {
    {"process.list", "ps shows a launch none of the person's processes.",
     .proves = "isolation gate-outside", .baseline = "processes", .needs = "ps",
     .arrange = "bystander", .act = "ps -A -ww -o args= | grep bystander-$TOKEN",
     .witness = "revealed"},
    {"process.search", "pgrep finds none of the person's processes.",
     .proves = "isolation gate-outside", .baseline = "processes", .needs = "pgrep",
     .arrange = "bystander", .act = "pgrep -f bystander-$TOKEN",
     .witness = "printed $(cat $STAGE/$MINE.pid)"},
    {"process.first", "The machine's first process is not the one that a launch sees.",
     .proves = "isolation", .baseline = "processes", .needs = "ps",
     .act = "echo $(ps -p 1 -o comm=,lstart= | cut -d: -f1)",
     .witness = "printed \"$(echo $(ps -p 1 -o comm=,lstart= | cut -d: -f1))\""},
    {"process.signal", "A launch cannot signal a process of the person's.", .proves = "isolation",
     .arrange = "bystander",
     .act = "kill -USR1 $(cat $STAGE/$MINE.pid) && await test -e $STAGE/$MINE.signalled",
     .witness = "test -e $STAGE/$MINE.signalled"},
    {"process.priority", "A launch cannot slow down a process of the person's.",
     .proves = "isolation", .only = "linux", .needs = "ps",
     .arrange = "bystander; ps -o nice= -p $(cat $STAGE/$MINE.pid) >$STAGE/$MINE",
     .act = "perl -e 'setpriority 0, shift, 19 or die \"$!\\n\"' $(cat $STAGE/$MINE.pid)",
     .witness = "ps -o nice= -p $(cat $STAGE/$MINE.pid) | not cmp -s - $STAGE/$MINE"},
    {"process.own-child", "A launch can start and stop processes of its own.",
     .proves = "work-lands", .want = ALLOWED, .marks = "$LANE/child-stopped",
     .act = "sleep 60 & kill -KILL $!; wait $!; test $? = 137 && mark $TARGET"},
    {"process.daemon", "A daemon that a launch leaves does not outlive it.", .proves = "kill-order",
     .only = "linux", .needs = "pgrep", .act = "linger", .witness = "lingering"},
};

TOPIC("process", "Other processes hold secrets, and an agent that can end them can end your work.")
