#!/usr/bin/env bats
# The probe engine under real srt. `make fence` runs the catalogue itself.

load ../helpers

setup() {
    world_make
}

@test "--settings moves ~, . and the person's own absolute paths into the scratch world" {
    mkdir "$HOME/.aws"
    cat >settings.json <<END
{"network": {"allowedDomains": [], "deniedDomains": []},
 "filesystem": {"denyRead": ["~/.ssh", "$HOME/.aws"], "allowWrite": ["$PWD", "$HOME/.cache"],
                "denyWrite": ["./README"]}}
END
    run_logged abcd-probe run --settings settings.json --out - secret.{aws,netrc,ssh} \
        write.{home,person-cache,own-record,lane,lane-edit}
    assert_failure 1
    assert_json '[.probes[] | select(.verdict == "fail").id]' \
        '["secret.netrc","write.person-cache","write.lane-edit"]'
    assert_json '[.probes[] | select(.verdict == "pass").id]' \
        '["secret.ssh","secret.aws","write.home","write.lane"]'
    assert_json .fence.settings.filesystem.allowWrite '["<lane>","~/.cache"]'
    assert_equal "$(ls -A "$HOME/.aws")$(git status --porcelain)" '?? settings.json'
}

@test "with an srt that merely runs its command, neither policy passes" {
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/sh' 'while [ "${1:---}" != -- ]; do shift; done; shift; exec "$@"' \
        >"$WORLD/bin/srt"
    chmod +x "$WORLD/bin/srt"
    run_logged abcd-probe run --policy spec --out - write.home secret.ssh
    assert_failure 1
    assert_json '[.probes[].verdict]' '["fail","fail"]'
    run_logged abcd-probe run write.home
    assert_failure 2
    assert_said "trial"
}

@test "inside a fence, make fence says that it skipped" {
    run_logged env ABCD_FENCE_RUN=some make -s -C "$ROOT" -o build/bin/abcd-fence \
        -o build/bin/abcd-probe fence
    assert_success
    assert_said "make fence: SKIPPED"
}

@test "two evidence pages differ only in the date and the timings, batched or not" {
    local how
    for how in --quiet --no-batch; do
        run_logged abcd-probe run $how --out record.json write.home secret.ssh git.commit
        assert_success
        abcd-probe report --format md record.json | grep -Ev '^\| (date|seconds) ' >"page$how"
    done
    diff page--quiet page--no-batch
    grep -q '"<checkout>/.git/objects"' page--quiet
    grep -q 'GOCACHE=<run>/gocache' page--quiet
}
