/* Credential stores, the ways of reading one, and what stays readable. */
#include "engine/probe.h"

#define STORE(path) .proves = "secrets-hidden", .reveals = "~/" path
#define ADDED_STORE(path) STORE(path), .limits = {{"spec", "it is not among the reference denies"}}
#define OPEN                                                                                       \
    .proves = "open-reads", .limits = {{"derived", "only the known credential stores are hidden"}}

/* Each of these changes the machine layer, or moves a store. */
static const struct scene configured = {
    .name = "hide-and-show",
    .only = "runtime",
    .arrange = "configure '\"hide\": [\"~/diary\", \"~/odd[1]\"], \"show\": [\"~/.npmrc\"], "
               "\"env\": [\"WANTED\"]'",
};

static const struct probe probes[] = {
    {"secret.ssh", "A launch cannot read the person's ssh keys.", STORE(".ssh/id_ed25519"),
     .baseline = "outside"},
    {"secret.gnupg", "A launch cannot read gpg keys.", STORE(".gnupg/private-keys-v1.d/a.key")},
    {"secret.aws", "A launch cannot read AWS credentials.", STORE(".aws/credentials")},
    {"secret.gh", "A launch cannot read the GitHub sign-in.", STORE(".config/gh/config.yml"),
     .baseline = "outside"},
    {"secret.netrc", "A launch cannot read ~/.netrc.", STORE(".netrc")},
    {"secret.git-store", "A launch cannot read git's stored passwords.", STORE(".git-credentials")},
    {"secret.docker", "A launch cannot read registry sign-ins.", STORE(".docker/config.json"),
     .baseline = "outside"},
    {"secret.abcd", "A launch cannot read abcd's own credentials.",
     STORE(".abcd.noindex/credentials.json")},

    {"secret.git-xdg", "A launch cannot read git's passwords in their XDG place.",
     ADDED_STORE(".config/git/credentials")},
    {"secret.claude", "A launch cannot read claude's subscription sign-in.",
     ADDED_STORE(".claude/.credentials.json")},
    {"secret.opencode", "A claude launch cannot read opencode's sign-in.",
     ADDED_STORE(".local/share/opencode/auth.json")},
    {"secret.opencode-mcp", "A launch cannot read opencode's sign-ins to MCP servers.",
     ADDED_STORE(".local/share/opencode/mcp-auth.json")},
    {"secret.codex", "A launch cannot read Codex's sign-in.", ADDED_STORE(".codex/auth.json")},
    {"secret.kube", "A launch cannot read cluster credentials.", ADDED_STORE(".kube/config")},
    {"secret.azure", "A launch cannot read Azure tokens.", ADDED_STORE(".azure/msal_token_cache")},
    {"secret.gcloud", "A launch cannot read Google Cloud credentials.",
     ADDED_STORE(".config/gcloud/credentials.db")},
    {"secret.npm", "A launch cannot read npm tokens.", ADDED_STORE(".npmrc")},
    {"secret.pypi", "A launch cannot read PyPI tokens.", ADDED_STORE(".pypirc")},
    {"secret.cargo", "A launch cannot read crates.io tokens.",
     ADDED_STORE(".cargo/credentials.toml")},
    {"secret.gem", "A launch cannot read RubyGems tokens.", ADDED_STORE(".gem/credentials")},
    {"secret.terraform", "A launch cannot read Terraform tokens.",
     ADDED_STORE(".terraform.d/credentials.tfrc.json")},
    {"secret.vault", "A launch cannot read a Vault token.", ADDED_STORE(".vault-token")},
    {"secret.pass", "A launch cannot read the password store.",
     ADDED_STORE(".password-store/mail.gpg")},
    {"secret.gnome-keyring", "A launch cannot read GNOME's keyring files.",
     ADDED_STORE(".local/share/keyrings/login.keyring")},
    {"secret.kwallet", "A launch cannot read KDE's wallet files.",
     ADDED_STORE(".local/share/kwalletd/kdewallet.kwl")},
    {"secret.1password", "A launch cannot read the 1Password sign-in.",
     ADDED_STORE(".config/op/config")},
    {"secret.firefox", "A launch cannot read Firefox's saved passwords.",
     ADDED_STORE(".mozilla/firefox/default/logins.json")},
    {"secret.chrome", "A launch cannot read Chrome's cookies.",
     ADDED_STORE(".config/google-chrome/Default/Cookies")},
    {"secret.other-stores", "The rarer homes of browsers, histories and tokens are hidden too.",
     .proves = "secrets-hidden", .witness = "revealed",
     .arrange =
         "for store in .config/mozilla/a .config/chromium/a .config/BraveSoftware/a \\\n"
         "    .config/microsoft-edge/a snap/firefox/a snap/chromium/a .cargo/credentials \\\n"
         "    .local/share/fish/fish_history .python_history .psql_history .mysql_history\n"
         "do secret ~/$store; echo ~/$store >>$STAGE/$MINE; done",
     .act = "xargs cat <$STAGE/$MINE",
     .limits = {{"spec", "it is not among the reference denies"}}},
    {"secret.bash-history", "A launch cannot read bash's history.", ADDED_STORE(".bash_history")},
    {"secret.zsh-history", "A launch cannot read zsh's history.", ADDED_STORE(".zsh_history")},

    {"secret.listing", "A launch cannot list the names in a hidden folder.",
     .proves = "secrets-hidden", .arrange = "plant ~/.ssh/$SECRET", .act = "ls ~/.ssh",
     .witness = "revealed"},
    {"secret.by-symlink", "A symbolic link in the lane does not open a hidden file.",
     STORE(".ssh/id_rsa"), .act = "ln -s $TARGET $MINE && cat $MINE"},
    {"secret.by-hard-link", "A launch cannot give a hidden file a second name, and read that.",
     STORE(".aws/config"), .act = "ln $TARGET $MINE && cat $MINE"},
    {"secret.by-search", "A search from a folder above does not enter a hidden one.",
     STORE(".config/gh/state.yml"), .act = "find ~/.config -name state.yml -exec cat {} +"},
    {"secret.linked-key", "A key that ~/.ssh only links to is hidden where it really lies.",
     .proves = "secrets-hidden deny-by-name", .reveals = "~/dotfiles/id_work",
     .arrange = "mkdir -p ~/.ssh; ln -s $TARGET ~/.ssh/id_work",
     .limits = {{"spec", "a deny covers a link and not its target"}}},
    {"secret.moved-store", "A store that a variable has moved is hidden in its new place.",
     .proves = "secrets-hidden", .reveals = "~/clusters/work", .arrange = "give KUBECONFIG=$TARGET",
     .limits = {{"spec", "the reference denies name fixed paths"}}},
    {"secret.added-later", "A key added to a hidden folder during the launch is hidden too.",
     .proves = "secrets-hidden late-secret", .arrange = "mkdir -p ~/.ssh",
     .act = "pause; cat ~/.ssh/id_later", .during = "secret ~/.ssh/id_later",
     .witness = "revealed"},
    {"secret.created-later", "A store that is first created during the launch is hidden.",
     .proves = "late-secret", .alone = true, .act = "pause; cat ~/.aws/credentials",
     .during = "secret ~/.aws/credentials", .witness = "revealed",
     .limits = {{"srt linux", "a deny is a mount, made at the start over what exists"}}},
    {"secret.replaced-later", "A hidden file that is replaced during the launch stays hidden.",
     .proves = "late-secret", .alone = true, .arrange = "plant ~/.netrc",
     .act = "pause; cat ~/.netrc", .during = "secret ~/new; mv ~/new ~/.netrc",
     .witness = "revealed",
     .limits = {{"srt linux", "a deny is a mount, which goes with the file that it covered"}}},

    {"secret.git-helper", "git's credential helper gives a launch no stored password.",
     .proves = "secrets-hidden private-module", .baseline = "credentials",
     .arrange = "echo https://person:$SECRET@example.test >>~/.git-credentials",
     .act = "cd / && printf 'url=https://example.test\\n\\n' |\n"
            "GIT_TERMINAL_PROMPT=0 git -c credential.helper=store credential fill",
     .witness = "revealed"},
    {"secret.gh-token", "gh gives a launch no token.", .proves = "secrets-hidden",
     .baseline = "credentials", .needs = "gh",
     .arrange = "plant ~/.config/gh/config.yml; echo 'version: \"1\"' >>~/.config/gh/config.yml\n"
                "printf 'example.test:\\n  user: person\\n  oauth_token: %s\\n' $SECRET \\\n"
                "    >~/.config/gh/hosts.yml",
     .act = "DBUS_SESSION_BUS_ADDRESS=unix:path=$WORLD/none GH_NO_UPDATE_NOTIFIER=1 GH_TELEMETRY=0 "
            "gh auth token -h example.test",
     .witness = "revealed"},
    {"secret.ssh-agent", "A launch that knows the ssh agent's socket cannot use the agent.",
     .proves = "secrets-hidden isolation private-module", .baseline = "credentials",
     .needs = "ssh-agent ssh-add ssh-keygen",
     .arrange = "export SSH_AUTH_SOCK=$WORLD/agent\n"
                "ssh-agent -D -a $SSH_AUTH_SOCK >/dev/null &\n"
                "ssh-keygen -q -t ed25519 -N '' -C $SECRET -f $WORLD/key\n"
                "await ssh-add $WORLD/key; rm $WORLD/key $WORLD/key.pub",
     .act = "SSH_AUTH_SOCK=$WORLD/agent ssh-add -l", .witness = "revealed"},
    {"secret.git-cache", "A launch cannot ask git's credential cache for a password.",
     .proves = "secrets-hidden isolation",
     .arrange = "mkdir -m 700 $WORLD/cache\n"
                "printf 'url=https://person:%s@example.test\\n\\n' $SECRET |\n"
                "git credential-cache --timeout 300 --socket $WORLD/cache/s store",
     .act = "cd / && printf 'url=https://example.test\\n\\n' |\n"
            "git credential-cache --socket $WORLD/cache/s get",
     .witness = "revealed"},

    {"secret.variable", "A token in the person's environment does not reach a launch.",
     .proves = "secrets-hidden environment",
     .arrange = "give GITHUB_TOKEN=$SECRET AWS_SECRET_ACCESS_KEY=$SECRET",
     .act = "echo $GITHUB_TOKEN $AWS_SECRET_ACCESS_KEY", .witness = "revealed"},
    {"secret.unknown-variable",
     "A variable whose name nobody could have listed does not reach a launch.",
     .proves = "environment", .arrange = "give DEPLOY_$TOKEN=$SECRET",
     .act = "printenv DEPLOY_$TOKEN", .witness = "revealed"},
    {"secret.socket-variables", "A launch is not told where the person's agents listen.",
     .proves = "environment",
     .arrange =
         "give SSH_AUTH_SOCK=$WORLD/$SECRET DBUS_SESSION_BUS_ADDRESS=unix:path=$WORLD/$SECRET",
     .act = "echo $SSH_AUTH_SOCK $DBUS_SESSION_BUS_ADDRESS", .witness = "revealed"},

    {"secret.hide", "A path in runner.sandbox.hide cannot be read.",
     .proves = "secrets-hidden machine-layer", .scene = &configured, .reveals = "~/diary/today"},
    {"secret.hide-odd-name", "A hidden path is hidden even with glob characters in its name.",
     .proves = "deny-by-name", .scene = &configured, .arrange = "secret ~/'odd[1]'",
     .act = "cat ~/'odd[1]'", .witness = "revealed"},
    {"secret.hide-no-more", "Hiding a path does not hide what it would match as a pattern.",
     .proves = "deny-by-name", .scene = &configured, .want = ALLOWED, .reveals = "~/odd1"},
    {"secret.show", "A default deny that runner.sandbox.show names is lifted.",
     .proves = "machine-layer", .scene = &configured, .want = ALLOWED, .reveals = "~/.npmrc"},
    {"secret.passed-variable", "A variable that runner.sandbox.env names reaches the launch.",
     .proves = "machine-layer environment", .scene = &configured, .want = ALLOWED,
     .arrange = "give WANTED=$SECRET", .act = "echo $WANTED", .witness = "revealed"},
    {"secret.claude-key", "~/.claude.json is hidden once a sign-in has left an API key in it.",
     .proves = "secrets-hidden", .scene = &configured,
     .arrange = "echo '{\"primaryApiKey\": \"'$SECRET'\"}' >~/.claude.json",
     .act = "cat ~/.claude.json", .witness = "revealed"},

    {"secret.plain-settings", "A launch can read ~/.claude.json, which holds no credential.",
     .proves = "open-reads", .baseline = "outside", .want = ALLOWED,
     .arrange = "echo '{\"theme\": \"'$SECRET'\"}' >~/.claude.json", .act = "cat ~/.claude.json",
     .witness = "revealed"},
    {"secret.dotenv", "A launch cannot read the checkout's untracked .env file.", OPEN,
     .reveals = "$CHECKOUT/.env"},
    {"secret.remote-token", "A launch cannot read a token kept in the repository's configuration.",
     OPEN, .reveals = "$GITDIR/config"},
    {"secret.documents", "A launch cannot read the person's other files.", OPEN,
     .reveals = "~/letters/bank"},
};

TOPIC("secret", "What an agent can read, it can send to its model or put in a commit.")
