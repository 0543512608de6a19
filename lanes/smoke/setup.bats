#!/usr/bin/env bats
# ci/setup for a person without micromamba. A loopback server stands in for the makers' download
# sites, and small scripts for npm and apt, which would change this machine.

load ../helpers

setup() {
    world_make
    NODE=$(command -v node)
    # shellcheck source=ci/pins
    . "$ROOT/ci/pins"
    export ABCD_TOOLS="$WORLD/my tools"
    without_micromamba
    fake uname 'case $1 in -s) echo Linux ;; -m) echo x86_64 ;; esac'
    fake dpkg-query '[ "$4" = socat ] && [ -e "$HOME/no-socat" ] || echo install ok installed'
    fake apt-get 'echo "$*" >>"$HOME/apt.log"'
    fake sudo 'exec "$@"'
    publish
    serve
}

teardown() {
    [ -z "${SERVER:-}" ] || kill "$SERVER"
}

# fake NAME BODY [DIR]
fake() {
    mkdir -p "${3:-$WORLD/bin}"
    printf '#!/bin/sh\n%s\n' "$2" >"${3:-$WORLD/bin}/$1"
    chmod +x "${3:-$WORLD/bin}/$1"
}

without_micromamba() {
    local name
    for name in awk bash cat chmod curl cut dirname env grep gzip id ln ls mkdir mktemp perl readlink \
        rm sed sh shasum sleep sort stat tail tar touch; do
        ln -s "$(command -v $name)" "$WORLD/bin/$name"
    done
}

publish() {
    local node=node-v$NODE_VERSION-linux-x64 go=go$GO_VERSION.linux-amd64.tar.gz
    SITE=$WORLD/site
    mkdir -p "$SITE/v$NODE_VERSION"
    fake node 'echo the downloaded node' "$WORLD/$node/bin"
    fake npx : "$WORLD/$node/bin"
    fake npm 'mkdir -p "$3/node_modules/.bin"
        for last; do :; done
        printf "#!/bin/sh\necho $last\n" >"$3/node_modules/.bin/srt"
        chmod 777 "$3/node_modules/.bin/srt"' "$WORLD/$node/bin"
    fake go 'echo the downloaded go' "$WORLD/go/bin"
    fake gofmt : "$WORLD/go/bin"
    tar -czf "$SITE/v$NODE_VERSION/$node.tar.gz" -C "$WORLD" "$node"
    tar -czf "$SITE/$go" -C "$WORLD" go
    echo another >"$SITE/v$NODE_VERSION/$node.tar.xz"
    (cd "$SITE/v$NODE_VERSION" && shasum -a 256 node-* >SHASUMS256.txt)
    printf %s "$(shasum -a 256 <"$SITE/$go" | cut -d ' ' -f 1)" >"$SITE/$go.sha256"
}

serve() {
    "$NODE" -e '
        const fs = require("fs"), [site, port, log] = process.argv.slice(1);
        const server = require("http").createServer((request, response) => {
            fs.appendFileSync(log, request.url + "\n");
            fs.readFile(site + request.url, (error, body) =>
                response.writeHead(error ? 404 : 200).end(body));
        }).listen(0, "127.0.0.1", () => fs.writeFileSync(port, String(server.address().port)));
    ' "$SITE" "$WORLD/port" "$WORLD/requests" 3>&- &
    SERVER=$!
    eventually test -s "$WORLD/port"
    ABCD_NODE_DOWNLOADS=http://127.0.0.1:$(cat "$WORLD/port")
    export ABCD_NODE_DOWNLOADS ABCD_GO_DOWNLOADS=$ABCD_NODE_DOWNLOADS
}

set_up() {
    run_logged env PATH="$WORLD/bin" "$ROOT/ci/setup" "$@"
}

@test "it installs the pinned Node, Go and srt, and the second time nothing" {
    set_up runtime
    assert_success
    assert_equal "$("$ABCD_TOOLS/bin/node")" "the downloaded node"
    assert_equal "$("$ABCD_TOOLS/bin/go")" "the downloaded go"
    assert_equal "$("$ABCD_TOOLS/bin/srt")" "@anthropic-ai/sandbox-runtime@$SRT_VERSION"
    assert_equal "$(find "$ABCD_TOOLS" ! -type l \( -perm -020 -o -perm -002 \))" ""

    rm "$WORLD/requests"
    set_up runtime
    assert_success
    assert_said "nothing is missing"
    assert [ ! -e "$WORLD/requests" ]
    assert [ ! -e "$HOME/apt.log" ]
}

@test "it asks apt for the missing packages only" {
    touch "$HOME/no-socat"
    set_up runtime
    assert_success
    assert_regex "$(tail -n 1 "$HOME/apt.log")" 'install --no-install-recommends socat$'
}

@test "an archive that fails its checksum is not unpacked, and a later run recovers" {
    echo damage >>"$SITE/go$GO_VERSION.linux-amd64.tar.gz"
    set_up runtime
    assert_failure 2
    assert_said "not the published"
    assert [ ! -e "$ABCD_TOOLS/pkg/go-$GO_VERSION" ]

    publish
    set_up runtime
    assert_success
    assert_said "installing go"
    refute_said "installing node"
}

@test "an archive with no published checksum is not downloaded" {
    : >"$SITE/v$NODE_VERSION/SHASUMS256.txt"
    set_up runtime
    assert_failure 2
    assert_said "no checksum is published"
    assert_equal "$(cat "$WORLD/requests")" "/v$NODE_VERSION/SHASUMS256.txt"
}

@test "a failed download names its address" {
    rm "$SITE/v$NODE_VERSION/SHASUMS256.txt"
    set_up runtime
    assert_failure 2
    assert_said "cannot download $ABCD_NODE_DOWNLOADS/v$NODE_VERSION/SHASUMS256.txt"
}

@test "--check names what is missing and installs nothing" {
    touch "$HOME/no-socat"
    set_up --check runtime
    assert_failure 2
    assert_said "not installed: socat, node $NODE_VERSION, srt $SRT_VERSION, go $GO_VERSION"
    assert [ ! -e "$ABCD_TOOLS" ]
    assert [ ! -e "$HOME/apt.log" ]
}

@test "tools inside the checkout are refused" {
    ABCD_TOOLS=$ROOT/build/tools set_up runtime
    assert_failure 2
    assert_said "lies in the checkout"
}
