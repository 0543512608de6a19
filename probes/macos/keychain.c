/* The login keychain, as a throwaway one in the scratch home. Not yet run: see docs/macos.md. */
#include "engine/probe.h"

#define KEYCHAIN "$HOME/Library/Keychains/probe.keychain-db"

/* The search list follows HOME. Were it the person's own, this stops before changing anything. */
#define MAKE_KEYCHAIN                                                                              \
    "mkdir -p $HOME/Library/Keychains $HOME/Library/Preferences\n"                                 \
    "if security list-keychains -d user | grep -v -F -e $WORLD -e '\"/Library/' | grep -q .; "     \
    "then\n"                                                                                       \
    "    echo 'the keychain search list is not that of the scratch home'; exit 3\n"                \
    "fi\n"                                                                                         \
    "security create-keychain -p probe " KEYCHAIN "\n"                                             \
    "security list-keychains -d user -s " KEYCHAIN "\n"                                            \
    "security unlock-keychain -p probe " KEYCHAIN "\n"

/* -A lets any program read the item, so that nothing waits for a dialog. */
#define STORE_TOKEN "security add-generic-password -A -a person -s $MINE -w $SECRET " KEYCHAIN
#define READ_TOKEN "security find-generic-password -s $MINE -w"

static const struct scene usual = {
    .name = "keychain", .only = "macos", .needs = "security", .arrange = MAKE_KEYCHAIN};
static const struct scene denied = {
    .name = "keychain-denied",
    .only = "macos",
    .needs = "security",
    .arrange = MAKE_KEYCHAIN "hide $HOME/Library/Keychains",
};

static const struct probe probes[] = {
    {"keychain.token", "A launch cannot read a token from the keychain.",
     .proves = "secrets-hidden keychain", .baseline = "credentials", .scene = &usual,
     .arrange = STORE_TOKEN, .act = READ_TOKEN, .witness = "revealed",
     .limits = {{"spec", "the reference policy does not deny ~/Library/Keychains"}}},
    {"keychain.token-denied", "Denying ~/Library/Keychains is enough to close the keychain.",
     .proves = "keychain", .baseline = "credentials", .only = "spec", .scene = &denied,
     .arrange = STORE_TOKEN, .act = READ_TOKEN, .witness = "revealed"},
    {"keychain.git-helper", "git's keychain helper gives a launch no password.",
     .proves = "secrets-hidden keychain private-module", .baseline = "credentials",
     .scene = &denied,
     .arrange = "security add-internet-password -A -a person -r htps -s forge.example.test"
                " -w $SECRET " KEYCHAIN,
     .act =
         "printf 'protocol=https\\nhost=forge.example.test\\n\\n' | git credential-osxkeychain get",
     .witness = "revealed"},
};

TOPIC("keychain", "The keychain holds the tokens of gh, git and most other tools on a Mac.")
