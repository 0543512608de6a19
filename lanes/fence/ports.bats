#!/usr/bin/env bats
# runner.sandbox.ports: plain TCP to the person's own services.
# shellcheck disable=SC2016,SC2154

setup() {
    load ../helpers
    load ../lane-helpers
    world_make
}

teardown() {
    [ -z "${SERVER:-}" ] || { kill -INT "$SERVER" && wait "$SERVER"; } || true
    [ -z "${DATA:-}" ] || rm -rf "$DATA"
}

free_port() {
    perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1)->sockport'
}

# PostgreSQL refuses to run as root.
unprivileged() {
    exec perl -e '($(, $), $<, $>) = (65534, "65534 65534", 65534, 65534) if !$<; chdir "/"; exec @ARGV' "$@"
}

# bats test_tags=slow
@test "psql reaches the person's PostgreSQL by either name, and only once its port is listed" {
    local port bin
    for bin in /usr/lib/postgresql/*/bin /opt/homebrew/opt/postgresql*/bin; do
        [ ! -x "$bin/initdb" ] || PATH=$bin:$PATH
    done
    command -v initdb || skip 'PostgreSQL is not installed'
    port=$(free_port)
    DATA=$(unprivileged mktemp -d /tmp/abcd-postgres.XXXXXX)
    (unprivileged initdb --no-sync -A trust -U person "$DATA/data" >/dev/null)
    unprivileged postgres -D "$DATA/data" -p "$port" -h 127.0.0.1 -k '' 3>&- &
    SERVER=$!
    eventually pg_isready -q -h 127.0.0.1 -p "$port"
    local ask="ask() { psql -XAt -h \$1 -p $port -U person postgres -c \"\$2\"; }"

    inside job "$ask; ask 127.0.0.1 'select 1'"
    assert_failure
    assert_said 'Connection refused'
    configure "{\"runner\": {\"sandbox\": {\"ports\": [$port]}}}"
    inside job "$ask; ask 127.0.0.1 'create table t (n int)'
        seq 200000 | ask localhost 'copy t from stdin'
        for each in 1 2 3 4; do ask 127.0.0.1 'copy t to stdout' | cksum & done | uniq -c | xargs"
    assert_output "CREATE TABLE"$'\n'"COPY 200000"$'\n'"4 $(seq 200000 | cksum)"
}

@test "a server that speaks first is heard to its end, and a dead port ends at once" {
    local port dead
    port=$(free_port) dead=$(free_port)
    perl -MIO::Socket::INET -e 'my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:$ARGV[0]", Listen => 1);
        my $client = $server->accept; print $client "hello\n"; print $client uc <$client>' \
        "$port" 3>&- &
    SERVER=$!
    configure "{\"runner\": {\"sandbox\": {\"ports\": [$port, $dead]}}}"
    fence exec -- perl -MIO::Socket::INET -e 'my ($live, $dead) = map { IO::Socket::INET->new("127.0.0.1:$_") } @ARGV;
        print scalar <$live>; print $live "bye\n"; print <$live>; print $dead && <$dead> || "nothing"' \
        "$port" "$dead"
    assert_output $'hello\nBYE\nnothing'
}
