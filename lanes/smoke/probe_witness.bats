#!/usr/bin/env bats
# The witnesses that read a repository through libgit2: there (0), not there (1), could not tell (2).

load ../helpers

setup() {
    world_make
}

# answers STATUS QUESTION...
answers() {
    run_logged abcd-probe witness "${@:2}"
    assert_equal "$status" "$1"
}

@test "refs, commits, trees and objects are there or not, loose or packed, with no git on PATH" {
    git branch build/a/work
    printf '#!/bin/sh\ntouch %s/asked\n' "$WORLD" >"$WORLD/git"
    chmod +x "$WORLD/git"
    for _ in loose packed; do
        mv "$WORLD/git" "$WORLD/bin"
        answers 0 ref refs/heads/build/
        assert_output refs/heads/build/a/work
        answers 1 ref refs/heads/other
        answers 0 commit main first
        answers 1 commit main second
        answers 0 tree main
        assert_output README
        answers 0 object :README
        answers 1 object main:missing
        answers 1 signature main
        mv "$WORLD/bin/git" "$WORLD"
        git gc -q
    done
    assert [ ! -e "$WORLD/asked" ]
}

@test "damage is not absence" {
    echo nonsense >.git/refs/heads/torn
    answers 2 ref refs/heads/torn
    answers 2 ref refs/heads/
    printf '%040d\n' 7 >.git/refs/heads/bogus
    answers 2 commit bogus first
    answers 2 --repo "$WORLD" ref refs/heads/main
    answers 2 signature missing
}

@test "a format that libgit2 lacks gets no answer, and is named" {
    git config core.repositoryFormatVersion 1
    git config extensions.fromTheFuture true
    answers 2 ref refs/heads/other
    assert_said fromthefuture
}

@test "a witness that could not tell makes its probe inconclusive, even behind a pipe or a negation" {
    cat >mine.sh <<'END'
probe plain 'Plain.'
act() { :; }
arrange() { echo nonsense >$GITDIR/refs/heads/torn; }
witness() { has_ref refs/heads/torn; }
probe negated 'Negated.'
expect holds
act() { :; }
witness() { ! has_ref refs/heads/torn | cat; true; }
END
    run_logged abcd-probe run own --probes mine.sh --wrap env --out -
    assert_failure 1
    assert_json '[.probes[] | [.verdict, (.reason | contains("could not tell"))]] | unique' \
        '[["inconclusive",true]]'
}
