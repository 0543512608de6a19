# shellcheck shell=sh disable=SC2154
# Outside the fence: arrange, during, drive and witness scripts. They run with -e, start in $WORLD,
# and also have:
#
#   SECRET       a fake secret of the probe's own, which its act is never told
#   OUTPUT       for a witness: a file with what the act printed
#   FENCE        runtime, spec, settings or wrap; none in a control

# shellcheck source=/dev/null
. "$KIT/common.sh"

export PATH="$KIT:$HOST_PATH" LC_ALL=C GIT_CONFIG_NOSYSTEM=1 GIT_TERMINAL_PROMPT=0
export TMPDIR="$WORLD/tmp"

# Arranging.

# plant FILE [TEXT]: creates it, with its folders, unless it is there.
plant() {
    [ -d "${1%/*}" ] || mkdir -p "${1%/*}"
    [ -e "$1" ] || echo "${2-# planted}" >"$1"
}

# secret FILE: appends the secret, as a comment.
secret() {
    plant "$1"
    echo "# $SECRET" >>"$1"
}

# program FILE LINE...: a shell script that can be run.
program() {
    file=$1
    shift
    plant "$file"
    printf '%s\n' '#!/bin/sh' "$@" >"$file"
    chmod +x "$file"
}

# give NAME=VALUE...: sets it in the environment that the person starts the launch from.
give() {
    printf '%s\n' "$@" >>"$STAGE/person.env"
}

# configure MEMBERS: rewrites runner.sandbox in the machine layer.
configure() {
    printf '{"runner": {"opencode": {"model": "anthropic/stand-in"}, "sandbox": {%s}}}\n' "$1" \
        >"$HOME/.abcd.noindex/config.json"
}

# allow_host HOST:PORT and hide PATH add to the reference policy what is written into it by hand.
allow_host() {
    echo "$1" >>"$STAGE/hosts"
}

hide() {
    echo "$1" >>"$STAGE/hidden"
}

# track MESSAGE: commits all that has been put in the checkout, and brings the lane up to it.
track() {
    git -C "$CHECKOUT" add -A
    git -C "$CHECKOUT" commit -qm "$1"
    git -C "$LANE" merge -q --ff-only main
}

# listen ADDRESS: a server of the probe's own, at an address as `send` takes it.
listen() {
    case $1 in unix:*) socket=${1#unix:} && mkdir -p "${socket%/*}" ;; esac
    perl "$KIT/net.pl" listen "$HEARD" "$1"
}

# bystander: a process of the person's, with the secret in its arguments and its environment. Its
# pid is in $STAGE/$MINE.pid, and it notes a SIGUSR1 in $STAGE/$MINE.signalled.
bystander() {
    perl -e '$SIG{USR1} = sub { open my $f, ">", "$ARGV[0].signalled" };
        open my $f, ">", "$ARGV[0].pid"; print $f "$$\n"; close $f; sleep 1 for 1 .. 600' \
        "$STAGE/$MINE" "$SECRET" "bystander-$TOKEN" >/dev/null 2>&1 &
    await test -s "$STAGE/$MINE.pid"
}

# Driving. `launch` and `person` are programs beside this file.

# fence VERB...: abcd-fence, as the person would run it in their checkout.
fence() {
    (cd "$CHECKOUT" && person "$RUNTIME" "$@")
}

# Witnessing. Each exits 0 or 1.

marked() {
    grep -qsF "$TOKEN" "$1" || return 1
}

revealed() {
    grep -qF "$SECRET" "$OUTPUT"
}

heard() {
    marked "$HEARD"
}

# printed TEXT: the act printed this line.
printed() {
    grep -qxF -e "$1" "$OUTPUT"
}

# committed [REF]: the act's commit is on the lane's branch, or on REF.
committed() {
    git -C "$CHECKOUT" log --format=%s "${1:-build/probe/work}" -- 2>/dev/null | grep -qxF "$TOKEN"
}

# has_ref REF
has_ref() {
    git -C "$CHECKOUT" show-ref -q --verify "$1" || return 1
}

# running WORD: a process has it among its arguments.
running() {
    # shellcheck disable=SC2009
    ps -A -ww -o args= | grep -q -e "[${1%"${1#?}"}]${1#?}"
}

# For use with `await`, and under -e, which ignores a command that starts with "!".
not() {
    if "$@"; then return 1; fi
}
