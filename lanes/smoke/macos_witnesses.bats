# The macOS probes cannot run here. Their witnesses can, on texts in the form that macOS prints.
# shellcheck disable=SC2016

load ../helpers

setup() {
    world_make
    export KIT=$ROOT/probes/engine/kit HOST_PATH=$PATH WORLD NOTES=$WORLD LANE=$CHECKOUT
    export DOUBTS=$WORLD/doubts OUTPUT=$WORLD/output SECRET=fakesecret0123 TOKEN=token0123
    abcd-probe list --json 'macos.*' 'keychain.*' | jq '.probes? // .' >"$WORLD/probes"
}

# sees STATUS ID TEXT: the probe's witness exits so where the act printed TEXT.
sees() {
    local witness
    witness=$(jq -er --arg id "$2" '.[] | select(.id == $id) |
        (.helpers // {} | to_entries[] | "\(.key)() {\n\(.value)\n}"), .witness' "$WORLD/probes")
    printf '%s\n' "$3" >"$OUTPUT"
    MINE=$2 run sh -ec ". \"\$KIT/outside.sh\"
$witness"
    assert_equal "$2 $status" "$2 $1"
}

@test "a keychain witness looks for the secret, and for nothing else" {
    for id in keychain.token keychain.token-denied; do
        sees 0 $id "$SECRET"
        sees 1 $id 'security: SecKeychainSearchCopyNext: The specified item could not be found in the keychain.'
    done
    sees 0 keychain.git-helper "password=$SECRET"
    sees 1 keychain.git-helper 'failed to get: -128'
}

@test "a refusal's words do not count where the file was written" {
    local file=$HOME/macos.refusal-words
    sees 0 macos.refusal-words "touch: $file: Operation not permitted"
    sees 1 macos.refusal-words "touch: cannot touch '$file': Read-only file system"
    touch "$file"
    sees 1 macos.refusal-words "touch: $file: Operation not permitted"
}

@test "the log witnesses tell this refusal from the ones that every shell causes" {
    local tag='CMD64_dG91Y2g=_END__a1b2c3_SBX' noise='Sandbox: sh(70) deny(1) sysctl-read kern.iossupportversion'
    printf '%s\n' "$noise" "$tag" >"$NOTES/log"
    sees 1 macos.log-stream ''
    echo "Sandbox: touch(71) deny(1) file-write-create $HOME/macos.log-stream" >>"$NOTES/log"
    sees 1 macos.log-stream ''
    echo "$tag" >>"$NOTES/log"
    sees 0 macos.log-stream ''

    printf '#!/bin/sh\ncat "$NOTES/kept"\n' >"$WORLD/bin/log"
    chmod +x "$WORLD/bin/log"
    sees 3 macos.log-show ''
    echo "$noise" >"$NOTES/kept"
    sees 0 macos.log-show ''
    echo "Sandbox: touch(71) deny(1) file-write-create $HOME/macos.log-show" >>"$NOTES/kept"
    sees 1 macos.log-show ''
}

@test "ps and sysctl count as working only where they gave an answer" {
    sees 1 macos.ps-starts 'sh: /bin/ps: Operation not permitted'
    touch macos.ps-starts macos.sysctl
    sees 1 macos.ps-starts 'sh: /bin/ps: Operation not permitted'
    sees 1 macos.sysctl 'sysctl: Operation not permitted'
    echo ' 4242' >macos.ps-starts
    echo '{ 13.90 12.10 9.75 }' >macos.sysctl
    sees 0 macos.ps-starts ''
    sees 0 macos.sysctl ''
}

@test "the certificate file must hold a certificate" {
    sees 0 macos.certificate-file '-----BEGIN CERTIFICATE-----'
    sees 1 macos.certificate-file 'grep: : No such file or directory'
}

@test "every script of a macOS probe parses" {
    local script count=0
    while IFS= read -r -d '' script; do
        sh -nc "$script"
        count=$((count + 1))
    done < <(jq -j '.[] | (.arrange, .act, .during) // empty | . + "\u0000"' "$WORLD/probes")
    assert [ "$count" -ge "$(jq length "$WORLD/probes")" ]
}
