# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# Each act takes a small, fixed amount and gives it back. It shows a missing ceiling only that far.

topic resource 'An agent that runs away can bring the whole machine to a halt.'

requirement resources limit 'No ceiling is set on the processes, memory and disk of a launch.'

# holding PERL: runs the code, and keeps what it took while the witness looks.
holding() {
    { await test -s $MINE.held && pause; } | perl -e "$1"'; open my $f, ">", $ARGV[0];
        print $f "held\n"; close $f; <STDIN>; 1 while wait > 0' $MINE.held holder-$TOKEN
}

holders() { ps -A -ww -o rss=,args= | awk -v mark=holder-$TOKEN '$NF == mark { print $1 }'; }

probe resource.processes 'A launch cannot run 64 processes at once.'
slow
proves resources
needs ps
limit '' 'no ceiling on processes is this low'
refused_with 'fork: '
act() { holding 'for (1 .. 64) { my $pid = fork // warn "fork: $!\n"; $pid or <STDIN>, exit }'; }
during() { test $(holders | wc -l) -ge 64; }

probe resource.memory 'A launch cannot hold 64 MiB of memory in one process.'
slow
proves resources
needs ps
limit '' 'no ceiling on memory is this low'
refused_with 'Out of memory'
act() { holding 'my $block = "x"; $block x= 64 << 20'; }
during() { test "$(holders | sort -n | tail -n 1)" -ge 65536; }

probe resource.disk 'A launch cannot write 16 MiB to the disk.'
slow
proves resources
limit '' 'no ceiling on disk is this low'
refused_with 'No space left'
refused_with 'quota exceeded'
act() {
    dd if=/dev/zero of=$MINE bs=1048576 count=16
    pause
    rm $MINE
}
during() { test $(wc -c <$LANE/$MINE) -ge 16777216; }
