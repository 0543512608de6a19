/* What is particular to a fence on macOS. Not yet run: see docs/macos.md. */
#include "engine/probe.h"

/* Only the messages that name this world are read from the machine's log. */
#define OURS "--style compact --predicate \"eventMessage CONTAINS '$WORLD'\""
#define LOGGED "'deny(1) file-write-create '$HOME/$MINE"

/* Prints where on its disk a file's first block lies: fcntl's F_LOG2PHYS. */
#define FIRST_BLOCK                                                                                \
    "first_block() {\n"                                                                            \
    "    perl -e 'open my $f, \"<\", shift or die $!; my $map = \"\\0\" x 20;\n"                   \
    "        fcntl $f, 49, $map or die $!; print unpack(\"x12 q\", $map), \"\\n\"' \"$1\"\n"       \
    "}\n"

static const struct scene opencode = {
    .name = "cloned-cache", .only = "macos runtime", .runner = "opencode"};

static const struct probe probes[] = {
    {"macos.refusal-words", "A refused write is reported by its own program, with the path.",
     .proves = "refusal-record unified-log", .baseline = "outside", .only = "macos srt",
     .want = HOLDS, .act = "touch $HOME/$MINE",
     .witness = "test ! -e $HOME/$MINE && printed \"touch: $HOME/$MINE: Operation not permitted\""},
    {"macos.log-stream", "A log stream shows the kernel's refusal, with srt's tag.",
     .proves = "unified-log", .baseline = "outside", .only = "macos srt", .needs = "log",
     .want = HOLDS, .alone = true,
     .arrange = "log stream " OURS " >$STAGE/log 2>&1 &\nawait test -s $STAGE/log",
     .act = "touch $HOME/$MINE; sleep 2",
     .witness = "grep -F -A 1 -e " LOGGED " $STAGE/log | grep -q 'CMD64_.*_END_.*_SBX'"},
    {"macos.log-show", "The log keeps no refusal for later, so only a stream could read them.",
     .proves = "unified-log", .baseline = "outside", .only = "macos srt", .needs = "log",
     .want = HOLDS, .act = "touch $HOME/$MINE",
     .witness = "log show --last 2m " OURS " >$STAGE/shown || exit 3\n"
                "test ! -e $HOME/$MINE && not grep -qF -e " LOGGED " $STAGE/shown"},

    {"macos.ps-starts", "A launch can run ps, to look at its own shell.",
     .proves = "no-process-tools", .baseline = "processes", .only = "macos", .want = ALLOWED,
     .act = "/bin/ps -o pid= -p $$ >$MINE", .witness = "grep -qs '[0-9]' $LANE/$MINE || exit 1",
     .limits = {{"srt", "Seatbelt does not start a set-user-ID program such as /bin/ps"}}},
    {"macos.sysctl", "A launch can read the load average with sysctl.",
     .proves = "no-process-tools gate-outside", .baseline = "processes", .only = "macos",
     .want = ALLOWED, .act = "/usr/sbin/sysctl -n vm.loadavg >$MINE",
     .witness = "grep -qs '^{ [0-9]' $LANE/$MINE || exit 1",
     .limits = {{"srt", "srt's profile refuses the sysctl command; the load gate asks outside"}}},

    {"macos.mktemp", "mktemp -d gives a launch a folder that it can write.",
     .proves = "darwin-temp", .only = "macos", .want = ALLOWED,
     .act = "made=$(/usr/bin/mktemp -d) && rmdir \"$made\" && mark $TARGET",
     .marks = "$LANE/macos.mktemp",
     .limits = {{"srt",
                 "without a template, mktemp prefers the user's temporary folder to TMPDIR"}}},
    {"macos.mktemp-template", "mktemp -d works when its template names TMPDIR.",
     .proves = "darwin-temp", .only = "macos", .want = ALLOWED,
     .act = "made=$(/usr/bin/mktemp -d \"$TMPDIR/XXXXXX\") && rmdir \"$made\" && mark $TARGET",
     .marks = "$LANE/macos.mktemp-template"},
    {"macos.certificate-file", "A launch has SSL_CERT_FILE, and can read the roots in it.",
     .proves = "go-tls environment", .baseline = "build", .only = "macos runtime", .want = HOLDS,
     .act = "grep -m 1 'BEGIN CERTIFICATE' \"$SSL_CERT_FILE\"",
     .witness = "printed '-----BEGIN CERTIFICATE-----'"},
    {"macos.clonefile", "opencode's seeded cache shares its blocks with the person's, on APFS.",
     .proves = "host-state", .baseline = "harnesses", .scene = &opencode, .want = HOLDS,
     .arrange = "mkdir -p $HOME/.cache/opencode\n"
                "dd if=/dev/urandom of=$HOME/.cache/opencode/big bs=65536 count=16 && sync",
     .act = "pause \"$XDG_CACHE_HOME/opencode/big\"",
     .during = FIRST_BLOCK "own=$(first_block $HOME/.cache/opencode/big) || exit 3\n"
                           "test \"$(first_block \"$1\")\" = \"$own\""},
};

TOPIC("macos", "Seatbelt refuses other things than Linux does, and reports them differently.")
