#!/usr/bin/env bats
# What the audit finds and says, where it needs no srt: `--wrap env` is a fence that hides nothing.
# shellcheck disable=SC2016,SC2154

load ../helpers
load ../audit-helpers

setup() {
    world_make
}

@test "a home without secrets is status 0, and the audit says what it searched" {
    plant .bashrc 'export EDITOR=vi GITHUB_TOKEN=$(gh auth token)'
    plant .npmrc 'fund=false'
    plant .ssh/id_ed25519.pub 'ssh-ed25519 AAAA'
    plant project/.env.example 'PASSWORD=changeme'
    audit --wrap env
    assert_success
    assert_line "No likely secret was found."
    assert_line --regexp '^Searched [0-9]+ files in ~, ~/project\. Not searched:$'
    assert_said "Searching"
}

@test "secrets are found by name and by content, each with its kind, and never printed" {
    plant .aws/credentials "$FAKE"
    plant .zshrc "export DEPLOY_TOKEN=$FAKE"
    plant notes/todo.md "the token is $TOKEN"
    plant backup/server "$(private_key)"
    plant project/.env.local "A=$FAKE"
    plant project/config/db.yml "url: postgres://app:$FAKE@db.test/app"
    audit --wrap env --json
    assert_failure 1
    assert_json '[.schema, .hidden]' '[1,[]]'
    assert_json '.exposed | map(.kind) | join("; ")' "a cloud's credentials; a password or token in a \
setting; a private key; a GitHub token; an environment file; a password in a URL"
    assert_json '.exposed[0] | .fix == "have the sandbox hide " + .path' true
    audit --wrap env
    assert_line --regexp '^  ~/notes/todo.md +a GitHub token$'
}

@test "a file is read however it was saved" {
    printf '\357\273\277API_TOKEN=%s\r\n' "$FAKE" >"$HOME/.bom"
    printf 'API_TOKEN=%s\r\n' "$FAKE" | iconv -t UTF-16 >"$HOME/.wide"
    printf '\351\377 %s' "$TOKEN" >"$HOME/latin.txt"
    audit --wrap env --json
    assert_listed exposed .bom .wide latin.txt
}

@test "links into a dotfiles folder, moved stores and named folders are searched" {
    plant "$WORLD/dotfiles/kube/config" 'clusters: []'
    plant "$WORLD/xdg/gh/hosts.yml" 'github.com: {}'
    plant "$WORLD/more/key" "$(private_key)"
    ln -s ../dotfiles/kube "$HOME/.kube"
    XDG_CONFIG_HOME=$WORLD/xdg audit --wrap env --json "$WORLD/more"
    assert_listed exposed "$WORLD"/{dotfiles/kube/config,xdg/gh/hosts.yml,more/key}
}

@test "what is left out is named, and neither a FIFO nor a circle of links holds the search up" {
    plant project/node_modules/a/key "$(private_key)"
    plant "$WORLD/elsewhere/key" "$(private_key)"
    ln -s "$WORLD/elsewhere" "$HOME/elsewhere"
    ln -s .loop "$HOME/.loop"
    ln -s . "$HOME/.here"
    mkfifo "$HOME/.netrc"
    perl -e 'print "a\n" x 600_000' >"$HOME/large.txt"
    audit --wrap env --json
    assert_success
    for left in "packages $CHECKOUT/node_modules" "links $HOME/elsewhere" "large $HOME/large.txt"; do
        assert_json ".not_searched[] | select(.reason | contains(\"${left%% *}\")) | .first[]" "${left#* }"
    done
    audit --wrap env --json node_modules
    assert_listed exposed project/node_modules/a/key
}

@test "a file's name stays text" {
    plant $'odd/\033[2Ja\nb $(touch ran)' "$TOKEN"
    plant $'odd/\377' "$TOKEN"
    audit --wrap env
    assert_failure 1
    assert_line --partial "can open 2 of the 2"
    refute_output --partial $'\033'
    assert [ ! -e ran ]
    audit --wrap env --json
    assert_json '.exposed | map(.fix) | unique[]' "have the sandbox hide $HOME/odd"
}

@test "a secret that git tracks is marked, since every lane gets a copy" {
    plant project/deploy.pem "$(private_key)"
    git add deploy.pem
    audit --wrap env
    assert_output --partial "git tracks it"
}

@test "a sandbox that does not answer is status 2, and never a clean result" {
    plant .netrc "$FAKE"
    for wrap in false true 'env PATH=/nonexistent' 'exec </dev/null;'; do
        audit --wrap "$wrap" --json
        assert_failure 2
        assert_output ""
        assert_said "did not try every file"
    done
}

@test "a fence that is off, a missing folder and two fences at once are refused" {
    audit --wrap env "$WORLD/missing"
    assert_failure 2
    assert_said "cannot search $WORLD/missing"
    audit --wrap env --settings /dev/null
    assert_failure 2
    configure '{"runner": {"sandbox": {"off": true}}}'
    audit
    assert_failure 2
    assert_said "runner.sandbox.off"
}
