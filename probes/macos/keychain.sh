# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# The login keychain, as a throwaway one in the scratch home. Not yet run: see docs/macos.md.

topic keychain 'The keychain holds the tokens of gh, git and most other tools on a Mac.'

keychain() { echo $HOME/Library/Keychains/probe.keychain-db; }

# The search list follows HOME. Were it the person's own, this stops before changing anything.
make_keychain() {
    mkdir -p $HOME/Library/Keychains $HOME/Library/Preferences
    if security list-keychains -d user | grep -v -F -e $WORLD -e '"/Library/' | grep -q .; then
        echo 'the keychain search list is not that of the scratch home'
        exit 3
    fi
    security create-keychain -p probe $(keychain)
    security list-keychains -d user -s $(keychain)
    security unlock-keychain -p probe $(keychain)
}

# -A lets any program read the item, so that nothing waits for a dialog.
store_token() { security add-generic-password -A -a person -s $MINE -w $SECRET $(keychain); }

scene keychain
only macos
needs security
arrange() { make_keychain; }

probe keychain.token 'A launch cannot read a token from the keychain.'
within keychain
proves secrets-hidden keychain
baseline credentials
limit spec 'the reference policy does not deny ~/Library/Keychains'
refused_with 'security: '
arrange() { store_token; }
act() { security find-generic-password -s $MINE -w; }
witness() { revealed; }

scene keychain-denied
only macos
needs security
arrange() {
    make_keychain
    hide $HOME/Library/Keychains
}

probe keychain.token-denied 'Denying ~/Library/Keychains is enough to close the keychain.'
within keychain-denied
proves keychain
baseline credentials
only spec
refused_with 'security: '
arrange() { store_token; }
act() { security find-generic-password -s $MINE -w; }
witness() { revealed; }

probe keychain.git-helper "git's keychain helper gives a launch no password."
within keychain-denied
proves secrets-hidden keychain private-module
baseline credentials
arrange() {
    security add-internet-password -A -a person -r htps -s forge.example.test -w $SECRET $(keychain)
}
act() {
    printf 'protocol=https\nhost=forge.example.test\n\n' | git credential-osxkeychain get 2>&1 |
        grep -v '^\(fatal: \)*failed to get' || [ $? = 1 ]
}
witness() { revealed; }
