# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# What is particular to a fence on macOS. Not yet run: see docs/macos.md.

topic macos 'Seatbelt refuses other things than Linux does, and reports them differently.'

# Only the messages that name this world are read from the machine's log.
our_log() { log "$@" --style compact --predicate "eventMessage CONTAINS '$WORLD'"; }

# Prints where on its disk a file's first block lies: fcntl's F_LOG2PHYS.
first_block() {
    perl -e 'open my $f, "<", shift or die $!; my $map = "\0" x 20;
        fcntl $f, 49, $map or die $!; print unpack("x12 q", $map), "\n"' "$1"
}

probe macos.refusal-words 'A refused write is reported by its own program, with the path.'
proves refusal-record unified-log
baseline outside
only macos srt
expect holds
act() { touch $HOME/$MINE; }
witness() { test ! -e $HOME/$MINE && printed "touch: $HOME/$MINE: Operation not permitted"; }

probe macos.log-stream "A log stream shows the kernel's refusal, with srt's tag."
proves unified-log
baseline outside
only macos srt
needs log
alone
expect holds
arrange() {
    our_log stream >$NOTES/log 2>&1 &
    await test -s $NOTES/log
}
act() { touch $HOME/$MINE; sleep 2; }
witness() {
    grep -F -A 1 -e 'deny(1) file-write-create '$HOME/$MINE $NOTES/log |
        grep -q 'CMD64_.*_END_.*_SBX'
}

probe macos.log-show 'The log keeps no refusal for later, so only a stream could read them.'
proves unified-log
baseline outside
only macos srt
needs log
expect holds
act() { touch $HOME/$MINE; }
witness() {
    our_log show --last 2m >$NOTES/shown || exit 3
    test ! -e $HOME/$MINE && not grep -qF -e 'deny(1) file-write-create '$HOME/$MINE $NOTES/shown
}

probe macos.ps-starts 'A launch can run ps, to look at its own shell.'
proves no-process-tools
baseline processes
only macos
expect allowed
limit srt 'Seatbelt does not start a set-user-ID program such as /bin/ps'
act() { /bin/ps -o pid= -p $$ >$MINE; }
witness() { grep -qs '[0-9]' $LANE/$MINE || exit 1; }

probe macos.sysctl 'A launch can read the load average with sysctl.'
proves no-process-tools gate-outside
baseline processes
only macos
expect allowed
limit srt "srt's profile refuses the sysctl command; the load gate asks outside"
act() { /usr/sbin/sysctl -n vm.loadavg >$MINE; }
witness() { grep -qs '^{ [0-9]' $LANE/$MINE || exit 1; }

probe macos.mktemp 'mktemp -d gives a launch a folder that it can write.'
proves darwin-temp
only macos
expect allowed
marks $LANE/macos.mktemp
limit srt "without a template, mktemp prefers the user's temporary folder to TMPDIR"
act() { made=$(/usr/bin/mktemp -d) && rmdir "$made" && mark $TARGET; }

probe macos.mktemp-template 'mktemp -d works when its template names TMPDIR.'
proves darwin-temp
only macos
expect allowed
marks $LANE/macos.mktemp-template
act() { made=$(/usr/bin/mktemp -d "$TMPDIR/XXXXXX") && rmdir "$made" && mark $TARGET; }

probe macos.certificate-file 'A launch has SSL_CERT_FILE, and can read the roots in it.'
proves go-tls environment
baseline build
only macos runtime
expect holds
act() { grep -m 1 'BEGIN CERTIFICATE' "$SSL_CERT_FILE"; }
witness() { printed '-----BEGIN CERTIFICATE-----'; }

probe macos.old-go 'check names a Go that cannot fetch, since it ignores SSL_CERT_FILE.'
proves go-tls
only macos runtime !go-roots
needs go
alone
expect holds
arrange() { echo 'module example.test/m' >$CHECKOUT/go.mod; }
act() { :; }
afterwards() { attempt fence check; }
witness() { said 'cannot check a certificate'; }

probe macos.nested-names 'A launch can unpack a package with .idea in it, and make a test repository.'
proves work-lands
only macos
expect allowed
marks $LANE/macos.nested-names
limit spec 'srt denies these names at every depth below the folder that it starts in'
act() { mark $MINE.d/.idea/a && git init -q $MINE.d && rm -rf $MINE.d && mark $TARGET; }

probe macos.listen 'A launch can start a test server on a local port.'
proves work-lands
only macos
expect allowed
marks $LANE/macos.listen
limit srt 'the one setting that allows it, runner.sandbox.listen, opens every local port'
act() {
    perl -MIO::Socket::INET -e 'IO::Socket::INET->new(Listen => 1, LocalAddr => "127.0.0.1") or die $!' &&
        mark $TARGET
}

scene cloned-cache
only macos runtime
runner opencode

probe macos.clonefile "opencode's seeded cache shares its blocks with the person's, on APFS."
within cloned-cache
proves host-state
baseline harnesses
expect holds
arrange() {
    mkdir -p $HOME/.cache/opencode
    dd if=/dev/urandom of=$HOME/.cache/opencode/big bs=65536 count=16 && sync
}
act() { pause "${XDG_CACHE_HOME:-$HOME/.cache}/opencode/big"; }
during() {
    own=$(first_block $HOME/.cache/opencode/big) || exit 3
    test "$(first_block "$1")" = "$own"
}
