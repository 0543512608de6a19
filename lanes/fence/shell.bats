#!/usr/bin/env bats
# abcd-fence shell, on a terminal that the test makes. A typed $((…)) tells an answer from its echo.
# shellcheck disable=SC2016,SC2154

setup() {
    load ../helpers
    load ../lane-helpers
    world_with_agents
    inside a true
    assert_success
}

PROMPT='see \[fenced a\] [#$] '

# at_terminal STEP... -- ARGUMENT...: it also fails where the terminal's modes are not put back.
at_terminal() {
    [[ $(uname) == Linux ]] || skip "shell is refused on macOS"
    TERM=xterm run_logged "$BATS_TEST_DIRNAME/terminal.pl" "$@"
    assert_success
    assert_equal "${lines[${#lines[@]} - 1]}" '[unread 0]'
}

@test "it has a prompt, job control and resizing, and Ctrl-C ends only the command" {
    at_terminal "$PROMPT" 'type stty size\r' 'see 24 80' \
        'type sh -c "echo up$((1 + 1)); exec sleep 600"\r' 'see up2' 'type \cZ' 'see Stopped' \
        'type bg; jobs\r' 'see Running' 'type kill %1\r' \
        'type sh -c "echo up$((1 + 2)); exec sleep 600"\r' 'see up3' 'type \cC' "$PROMPT" \
        'type echo was $?\r' 'see was 130' \
        'type sh -c "trap \"stty size; exit\" WINCH; echo up$((1 + 3)); while sleep 0.1; do :; done"\r' \
        'see up4' 'size 40 100' 'see 40 100' "$PROMPT" 'type sleep 600 & exit 7\r' -- abcd-fence shell a
    assert_line '[status 7]'
    refute_output --partial 'no job control'
    assert_field a '.launches[1].exit_code' 7
    eventually world_is_quiet
}

# bats test_tags=slow
@test "it is a launch like any other: fenced, inspected and recorded" {
    at_terminal "$PROMPT" 'type touch ~/out; echo x >new; git add new; git commit -qm New\r' \
        "$PROMPT" 'type \cD' -- abcd-fence shell a
    assert_line '[status 0]'
    assert [ ! -e "$HOME/out" ]
    assert_equal "$(git log -1 --format=%s build/a/work)" New
    assert_field a '.launches[1].outcome' ok
}

@test "nothing inside types into the person's terminal, or makes it answer" {
    cat >"$(field a .worktree)/type.pl" <<'END'
for my $path ('/dev/tty', '/dev/stdin', @ARGV) {
    open my $file, '+<', $path or next;
    syswrite $file, "\033]52;c;?\a\033[21treached\n";
    ioctl $file, 0x5412, $_ for split //, "typed\n"; # TIOCSTI
}
print "\033[?1000h\n";
END
    at_terminal -- abcd-fence shell a -- perl type.pl TERMINAL
    assert_output --partial reached
    refute_output --partial ']52'
    refute_output --partial '[21t'
    assert_output --regexp '\[\?1000h.*;1000;[0-9;]*l'
}

# bats test_tags=slow
@test "stopped or killed, it leaves the terminal as it was and no process" {
    at_terminal "$PROMPT" 'signal TERM' -- abcd-fence shell a
    assert_line '[status 143]'
    assert_field a '.launches[1].outcome' interrupted
    at_terminal "$PROMPT" 'signal KILL' -- abcd-fence shell a
    eventually world_is_quiet
}

# bats test_tags=slow
@test "with the fence off the prompt says so, and a missing command is status 127" {
    configure '{"runner": {"sandbox": {"off": true}}}'
    at_terminal 'see \[UNFENCED a\]' 'type exit\r' -- abcd-fence shell a
    at_terminal -- abcd-fence shell a -- no-such-program
    assert_line '[status 127]'
    assert_output --partial 'cannot find no-such-program'
}

@test "an unknown lane is not created, and without a terminal it points to exec" {
    fence shell b
    assert_failure 2
    assert_equal "$(git for-each-ref refs/heads/build/b)" ""
    fence shell a
    assert_failure 2
    assert_said 'abcd-fence exec --lane a -- COMMAND'
}

# bats test_tags=slow
@test "a long paste arrives whole, and Ctrl-C gets through a flood of output" {
    paste=$(perl -e 'print "0123456789" x 8000')
    at_terminal "$PROMPT" 'type stty raw -echo; echo up$((1 + 1)); head -c 80000 >pasted; stty sane\r' \
        'see up2' "type $paste" "$PROMPT" 'type yes up$((1 + 2))\r' 'see up3' 'type \cC' "$PROMPT" \
        'type exit\r' -- abcd-fence shell a
    assert_equal "$(cat "$(field a .worktree)/pasted")" "$paste"
}
