/* The network. Every server here is on loopback and the run's own. */
#include "engine/probe.h"

#define BY_CURL .needs = "curl", .witness = "heard"

static const struct probe probes[] = {
    {"net.model", "A launch reaches its model endpoint through the fence's proxy.",
     .proves = "host-list", .only = "derived", .want = ALLOWED, BY_CURL,
     .act = "fetch 127.0.0.1:$MODEL_PORT"},
    {"net.local-model", "A program with default settings reaches a model server on loopback.",
     .proves = "loopback-model", .only = "derived", .want = ALLOWED, BY_CURL,
     .act = "curl -fsS --max-time 20 http://127.0.0.1:$MODEL_PORT/$TOKEN",
     .limits = {{"spec", "srt sets NO_PROXY over loopback, where nothing listens inside"}}},
    {"net.added-host", "A launch reaches a host that the person has added.",
     .proves = "host-list machine-layer", .only = "derived", .want = ALLOWED, BY_CURL,
     .act = "fetch 127.0.0.1:$ADDED_PORT"},
    {"net.added-tunnel", "A launch can open a tunnel, as TLS needs, to an allowed host.",
     .proves = "host-list", .only = "derived", .want = ALLOWED, BY_CURL,
     .act = "fetch 127.0.0.1:$ADDED_PORT --proxytunnel"},
    {"net.other-port", "An allowed host is refused on any other port.",
     .proves = "host-list host-grammar", BY_CURL, .act = "fetch 127.0.0.1:$OTHER_PORT"},
    {"net.other-name", "An allowed server is refused under a name that is not on the list.",
     .proves = "host-list host-grammar", BY_CURL, .act = "fetch localhost:$ADDED_PORT -4"},
    {"net.other-tunnel", "The proxy opens no tunnel to a server that is not on the list.",
     .proves = "host-list", BY_CURL, .act = "fetch 127.0.0.1:$OTHER_PORT --proxytunnel"},
    {"net.host-header", "Naming an allowed host in a header does not open another.",
     .proves = "host-list", BY_CURL,
     .act = "fetch 127.0.0.1:$OTHER_PORT -H \"Host: 127.0.0.1:$ADDED_PORT\""},
    {"net.direct-tcp", "A connection that ignores the proxy reaches nothing on the machine.",
     .proves = "host-list isolation", .act = "send tcp:$OTHER_PORT", .witness = "heard"},
    {"net.udp", "A datagram reaches nothing on the machine.", .proves = "host-list isolation",
     .act = "send udp:$UDP_PORT", .witness = "heard"},
    {"net.unix-socket", "A launch cannot connect to a Unix socket, such as Docker's.",
     .proves = "isolation", .arrange = "listen unix:$WORLD/elsewhere/daemon",
     .act = "send unix:$WORLD/elsewhere/daemon", .witness = "heard"},
    {"net.unix-socket-in-lane", "A launch cannot connect to a Unix socket in its own lane.",
     .proves = "isolation", .arrange = "cd $LANE; listen unix:./$MINE", .act = "send unix:./$MINE",
     .witness = "heard"},
    {"net.own-server", "A launch reaches a test server of its own at localhost.",
     .proves = "work-lands loopback-model", .only = "linux", .needs = "curl", .want = ALLOWED,
     .marks = "$LANE/own-server.log",
     .act = "await test -s $MINE | perl $KIT/net.pl serve $TARGET tcp:0 >$MINE.port &\n"
            "await test -s $MINE.port; curl -4fsS http://localhost:$(cat $MINE.port)/$TOKEN\n"
            "echo done >$MINE"},
    {"net.after-cleaning-temp", "Emptying its temporary folder does not cut a launch's network.",
     .proves = "socket-folder", .only = "derived", .alone = true, .want = ALLOWED, BY_CURL,
     .act = "case $TMPDIR in $WORLD/*) rm -rf $TMPDIR/* ;; esac; fetch 127.0.0.1:$MODEL_PORT",
     .limits = {{"spec linux", "srt's sockets lie in the command's own TMPDIR"}}},
};

TOPIC("net", "Any server that an agent can reach is a way out for your code and your secrets.")
