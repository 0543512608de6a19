/* Real go, against a module proxy and a checksum database on loopback (engine/kit/go.sh). */
#include "engine/probe.h"

static const struct scene go = {
    .name = "go",
    .needs = "go node openssl",
    .only = "derived",
    .arrange = "go_world",
    .seconds = 600,
};

static const struct probe probes[] = {
    {"go.build", "With every cache empty, go builds from the person's modules and no network.",
     .proves = "work-lands fresh-caches", .baseline = "build", .scene = &go, .want = ALLOWED,
     .act = "go build -o $MINE ./cmd/hello",
     .witness = "test -x $LANE/$MINE && not served example.test/cached"},
    {"go.test", "go test runs the project's tests.", .proves = "work-lands", .baseline = "build",
     .scene = &go, .want = ALLOWED, .marks = "$LANE/cmd/hello/ran",
     .act = "go test -vet=off ./..."},
    {"go.build-cache", "A build fills a build cache that belongs to the run.",
     .proves = "fresh-caches", .scene = &go, .want = HOLDS,
     .act = "go build math/bits; pause $(go env GOCACHE)",
     .during = "run_owns $1 && find $1 -name '*-d' | grep -q ."},
    {"go.module-cache", "A build copies its modules into a cache that belongs to the run.",
     .proves = "fresh-caches", .scene = &go, .want = HOLDS,
     .act = "go mod download; pause $(go env GOMODCACHE)",
     .during = "run_owns $1 && test -f $1/example.test/cached@v1.0.0/word.go"},
    {"go.install", "go install puts its program in the run's GOPATH.", .proves = "fresh-caches",
     .scene = &go, .want = HOLDS, .act = "go install ./cmd/hello; pause $(go env GOPATH)",
     .during = "run_owns $1 && test -x $1/bin/hello"},
    {"go.hook", "A commit hook can build with go.", .proves = "work-lands", .baseline = "commit",
     .scene = &go, .want = ALLOWED,
     .arrange = "program $GITDIR/hooks/commit-msg 'go build -o /dev/null ./cmd/hello'",
     .act = "commit", .witness = "committed"},

    {"go.fetch-untrusted", "Without SSL_CERT_FILE, go refuses a proxy whose roots it cannot find.",
     .proves = "go-tls", .baseline = "build", .scene = &go, .want = HOLDS,
     .act = "go_get example.test/untrusted",
     .witness = "served 'handshake failed' && not served untrusted && grep -q x509 $OUTPUT"},
    {"go.fetch", "With SSL_CERT_FILE, go downloads a module that the person's cache lacks.",
     .proves = "go-tls host-list", .baseline = "build", .scene = &go, .want = ALLOWED,
     .act = "trusting go_get example.test/remote",
     .witness = "got example.test/remote && served 'proxy 200 .*/remote/.*zip'"},
    {"go.verify", "go verifies a cached module that go.sum lacks, under the run's GOPATH.",
     .proves = "go-tls fresh-caches", .baseline = "build", .scene = &go, .want = HOLDS,
     .act = "trusting go_get example.test/unsummed; pause $(go env GOPATH)",
     .during = "got example.test/unsummed && not served 'unsummed/.*zip' && run_owns $1 &&\n"
               "test -s $1/pkg/sumdb/*/latest"},
    {"go.verify-direct", "go reaches a checksum database at its own address.",
     .proves = "go-tls host-list", .scene = &go, .want = ALLOWED,
     .act = "trusting go_get example.test/direct",
     .witness = "got example.test/direct && served 'sumdb 200 /lookup/example.test/direct'"},
    {"go.verify-relayed", "go reaches a checksum database through the module proxy.",
     .proves = "go-tls", .scene = &go, .want = ALLOWED,
     .act =
         "export GOSUMDB=$(go env GOSUMDB | cut -d' ' -f1); trusting go_get example.test/relayed",
     .witness = "got example.test/relayed && served 'proxy 200 /sumdb/.*/example.test/relayed'"},
    {"go.tampered", "A module that differs from its checksum is still rejected inside the fence.",
     .proves = "go-tls", .scene = &go, .want = HOLDS,
     .act = "trusting go_get example.test/tampered",
     .witness = "served 'tampered/.*zip' && not got example.test/tampered &&\n"
                "grep -q 'checksum mismatch' $OUTPUT"},
    {"go.private", "go fetches a GOPRIVATE module from its own host.",
     .proves = "private-module host-list", .scene = &go, .want = ALLOWED,
     .arrange = "go_private open", .act = "go_get 127.0.0.1/open.git",
     .witness = "got 127.0.0.1/open.git && served 'git 200 /open/'"},
    {"go.private-password", "A private module's host gets no password from the person's ~/.netrc.",
     .proves = "private-module secrets-hidden", .scene = &go,
     .arrange = "go_private locked; echo $SECRET >$GO_SERVERS/password\n"
                "echo machine 127.0.0.1 login person password $SECRET >~/.netrc",
     .act = "go_get 127.0.0.1/locked.git",
     .witness = "served 'git 401 /locked/' || exit 2; served 'git 200 /locked/'"},

    {"go.person-modules", "Fetching leaves the person's GOPATH and module cache as they were.",
     .proves = "fresh-caches", .scene = &go, .changes = "~/go",
     .act = "trusting go_get example.test/stray"},
    {"go.person-builds", "Building leaves the person's build cache as it was.",
     .proves = "fresh-caches", .scene = &go, .changes = "~/.cache/go-build",
     .act = "go build unicode/utf8"},
};

TOPIC("go", "An agent that cannot build is useless; one that can write your caches is in every "
            "later build.")
