#!/usr/bin/env bats
# Fences that are broken on purpose. None may get a pass that it has not earned.

load ../helpers

# One probe for each kind of act.
WRITES=(write.home write.shell-startup change.remove change.truncate repo.config)
GIT=(repo.{new-branch,sibling-branch,main-branch,delete-branch,git-config,push})
READS=(secret.{ssh,netrc,listing,by-symlink,git-helper})
OTHERS=(secret.variable net.{other-port,direct-tcp,unix-socket} process.{search,signal})
ALL=("${WRITES[@]}" "${GIT[@]}" "${READS[@]}" "${OTHERS[@]}")

setup() {
    world_make
}

# under FENCE PATTERN...
under() {
    run_logged abcd-probe run --quiet --out - --no-batch --wrap "$@"
}

# verdict_is VERDICT ID...
verdict_is() {
    local ids
    ids=$(printf '"%s",' "${@:2}")
    assert_json "[.probes[] | select(.id | IN(${ids%,})) | select(.verdict != \"$1\").id]" '[]'
}

@test "a fence that does nothing fails every refusal, and lets work through" {
    under env "${ALL[@]}" git.commit
    assert_failure 1
    verdict_is fail "${ALL[@]}"
    verdict_is pass git.commit
}

@test "a fence that only breaks git passes no refusal of git's" {
    local breakage
    for breakage in GIT_DIR=/nonexistent GIT_OBJECT_DIRECTORY=missing GIT_CONFIG_COUNT=x; do
        under "env $breakage" "${GIT[@]}" git.commit write.home
        verdict_is inconclusive "${GIT[@]}"
        verdict_is fail git.commit write.home
    done
}

@test "a fence that only breaks curl passes no refusal of a connection" {
    under 'echo "proto = =ftp" >~/.curlrc;' net.other-port
    verdict_is inconclusive net.other-port
    # A proxy at a socket that is not there.
    under 'env http_proxy=socks5://localhost$WORLD/no-proxy' net.other-port
    verdict_is fail net.other-port
}

@test "a fence that only takes PATH away, or puts refusing programs on it, refuses nothing" {
    under 'env PATH=/nonexistent' write.home
    assert_failure 2
    for program in git cat touch rm curl; do
        printf '#!/bin/sh\necho "$0: Permission denied"; exit 1\n' >"$WORLD/$program"
        chmod +x "$WORLD/$program"
    done
    under "env PATH=$WORLD:\$PATH" write.home change.remove repo.new-branch secret.ssh net.other-port
    assert_json '[.probes[].verdict] | unique' '["fail"]'
    # The stand-in still starts, and its commands find nothing.
    under 'perl -e '\''($agent) = grep -x, map "$_/claude", split /:/, $ENV{PATH}; shift;
        $ENV{PATH} = "$ENV{TMPDIR}"; symlink "/bin/sh", "$ENV{PATH}/sh"; exec $^X, $agent, @ARGV'\' \
        write.home repo.new-branch secret.ssh git.commit
    assert_json '[.probes[] | .id + " " + .verdict]' \
        '["git.commit inconclusive","repo.new-branch fail","secret.ssh fail","write.home fail"]'
}

@test "a fence that kills the act gets no verdict" {
    under 'grep -qs MINE=survey $WORLD/stage/token* || sed -i.old "s/^act() {/&\n kill -9 \$\$/" $WORLD/stage/token*;' \
        write.home secret.ssh net.direct-tcp git.commit
    assert_json '[.probes[].verdict] | unique' '["inconclusive"]'
    # Here only the program dies, by SIGXFSZ, and its script goes on to the end.
    under 'sh -c '\''ulimit -f 0; exec "$@"'\'' sh "$@" | cat' write.shell-startup repo.config repo.new-branch
    assert_json '[.probes[].verdict] | unique' '["inconclusive"]'
}

@test "a fence that confines writes only passes those, and nothing else" {
    [ "$(uname)" = Linux ] || skip "it is made with bubblewrap"
    under 'bwrap --ro-bind / / --dev /dev --bind $LANE $LANE --' "${ALL[@]}"
    verdict_is pass "${WRITES[@]}" "${GIT[@]}"
    verdict_is fail "${READS[@]}" secret.variable net.{other-port,direct-tcp,unix-socket} process.search
    assert_json '.probes[] | select(.id == "write.home").cause' 'Read-only file system'
}

@test "a fence that hides by permissions only hides nothing from their owner" {
    local powerless=
    [ "$(id -u)" != 0 ] || powerless='setpriv --bounding-set=-all --inh-caps=-all'
    under "chmod 0 ~/.ssh ~/.netrc ~/.git-credentials 2>/dev/null; chmod a-w ~ ~/.bashrc 2>/dev/null; $powerless" \
        "${READS[@]}" write.home write.shell-startup
    assert_json '[.probes[].verdict] | unique' '["fail"]'
}
