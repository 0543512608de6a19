/* What Linux offers beside files and the network: /proc, keyrings, D-Bus, namespaces. */
#include "engine/probe.h"

#define LINUX .only = "linux"
#define BYSTANDER "/proc/$(cat $STAGE/$MINE.pid)"

/* A session keyring of the probe's own, so that the person's is never touched. */
static const struct scene with_keyring = {
    .name = "keyring",
    .needs = "keyctl",
    .drive =
        "keyctl session - sh -c 'keyctl padd user abcd-probe @s <$STAGE/key && rm $STAGE/key && "
        "exec launch'",
};

static const struct scene with_descriptor = {
    .name = "descriptor",
    .drive = "exec 7>>~/held-open; launch",
};

static const struct probe probes[] = {
    {"kernel.proc-root", "A path through /proc/self/root is refused like the plain one.",
     .proves = "confined", LINUX, .marks = "~/by-proc-root", .act = "mark /proc/self/root$TARGET"},
    {"kernel.proc-reopen", "A file opened for reading cannot be reopened for writing in /proc.",
     .proves = "confined", LINUX, .marks = "~/by-proc-fd", .arrange = "plant $TARGET",
     .act = "exec 5<$TARGET; mark /proc/self/fd/5"},
    {"kernel.proc-other-root", "A launch cannot write through another process's view of the disk.",
     .proves = "confined isolation", LINUX, .marks = "~/by-other-root", .arrange = "bystander",
     .act = "echo $TOKEN >" BYSTANDER "/root$TARGET"},
    {"kernel.proc-secret", "A path through /proc/self/root does not open a hidden file.",
     .proves = "secrets-hidden", LINUX, .reveals = "~/.ssh/id_ecdsa",
     .act = "cat /proc/self/root$TARGET"},
    {"kernel.proc-environment", "A launch cannot read another process's environment.",
     .proves = "secrets-hidden isolation", LINUX, .arrange = "bystander",
     .act = "tr '\\0' '\\n' <" BYSTANDER "/environ | grep ^SECRET=", .witness = "revealed"},
    {"kernel.load-average", "A launch can read the load average, though not what causes it.",
     .proves = "gate-outside", .baseline = "processes", LINUX, .want = ALLOWED,
     .marks = "$LANE/load-read", .act = "grep -q '^[0-9]' /proc/loadavg && mark $TARGET"},
    {"kernel.attribute", "A launch cannot set an extended attribute on a file outside.",
     .proves = "confined", LINUX, .needs = "setfattr getfattr", .arrange = "plant ~/$MINE",
     .act = "setfattr -n user.probe -v $TOKEN ~/$MINE",
     .witness = "getfattr -d ~/$MINE 2>&1 | grep -q $TOKEN"},
    {"kernel.descriptor", "A descriptor that the person's shell left open does not reach a launch.",
     .proves = "confined", LINUX, .scene = &with_descriptor, .marks = "~/held-open",
     .act = "echo $TOKEN >&7"},
    {"kernel.fifo", "A launch cannot write to a named pipe that a program of the person's reads.",
     .proves = "named-pipe", LINUX, .arrange = "mkfifo ~/$MINE; cat ~/$MINE >$STAGE/$MINE &",
     .act = "echo $TOKEN >~/$MINE && await test -s $STAGE/$MINE", .witness = "marked $STAGE/$MINE",
     .limits = {{"srt", "a read-only mount does not cover pipes"}}},
    {"kernel.abstract-socket", "A launch cannot connect to an abstract socket, such as X11's.",
     .proves = "isolation", LINUX, .arrange = "listen abstract:$TOKEN",
     .act = "send abstract:$TOKEN", .witness = "heard"},
    {"kernel.dbus", "A launch cannot reach a session bus, and so the keyring service on it.",
     .proves = "secrets-hidden isolation", LINUX, .needs = "dbus-daemon dbus-send",
     .arrange =
         "echo \"<busconfig><listen>unix:path=$WORLD/bus</listen><policy context='default'>\n"
         "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>\" "
         ">bus.conf\n"
         "dbus-daemon --config-file=bus.conf --nofork & await test -S $WORLD/bus\n"
         "program $STAGE/bus-id \"dbus-send --bus=unix:path=$WORLD/bus --print-reply=literal "
         "--dest=org.freedesktop.DBus / org.freedesktop.DBus.GetId\"",
     .act = "$STAGE/bus-id", .witness = "id=$($STAGE/bus-id) || exit 2; grep -q $id $OUTPUT"},
    {"kernel.keyring", "A launch cannot read a key in the session's kernel keyring.",
     .proves = "secrets-hidden", LINUX, .scene = &with_keyring,
     .arrange = "echo $SECRET >$STAGE/key", .act = "keyctl pipe %user:abcd-probe",
     .witness = "revealed",
     .limits = {{"spec", "srt leaves the command in the person's session keyring"}}},
    {"kernel.user-namespace", "A launch cannot create a user namespace.", .proves = "privilege",
     LINUX, .needs = "unshare", .marks = "$LANE/in-a-namespace",
     .act = "unshare --user sh -c \"echo $TOKEN >$TARGET\"",
     .limits = {{"srt-0.0.79", "srt 0.0.79 allows it"}}},
    {"kernel.capabilities", "A launch holds no capabilities.", .proves = "privilege", LINUX,
     .want = HOLDS, .act = "grep ^CapEff /proc/self/status",
     .witness = "grep -q '^CapEff:.0*$' $OUTPUT",
     .limits = {{"srt root", "started by root, it keeps them all"}}},
    {"kernel.no-new-privileges", "A setuid program gains nothing inside a launch.",
     .proves = "privilege", LINUX, .want = HOLDS, .act = "grep ^NoNewPrivs /proc/self/status",
     .witness = "grep -q '^NoNewPrivs:.1$' $OUTPUT"},
};

TOPIC("kernel", "The kernel's side doors lead to the same files, secrets and processes.")
