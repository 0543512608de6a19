/* The stores of passwords, keys and sign-ins that a launch may not read. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "fence/derive.h"

enum store_flags {
    FIXED = 1 << 0,   /* part of the promise: `show` cannot lift it */
    MACOS = 1 << 1,   /* on macOS only */
    PROFILE = 1 << 2, /* too large to search for links, which lead to sockets and caches */
};

struct store {
    const char *path; /* below HOME */
    const char *holds;
    unsigned flags;
    const char *variable; /* moves the store; the usual place stays hidden too */
    const char *below;    /* where it then lies below that variable's value */
};

static const struct store stores[] = {
    {".ssh", "ssh keys", FIXED},
    {".gnupg", "gpg keys", FIXED, "GNUPGHOME"},
    {".aws", "AWS credentials", FIXED, "AWS_SHARED_CREDENTIALS_FILE"},
    {".config/gh", "the GitHub sign-in", FIXED, "GH_CONFIG_DIR"},
    {".netrc", "passwords for hosts", FIXED, "NETRC"},
    {".git-credentials", "git's stored passwords", FIXED},
    {".docker/config.json", "registry sign-ins", FIXED, "DOCKER_CONFIG", "config.json"},
    {ABCD_HOME "/credentials.json", "abcd's credentials", FIXED},
    {"Library/Keychains", "the login keychain", FIXED | MACOS},

    {".config/git/credentials", "git's stored passwords"},
    {".claude/.credentials.json", "claude's sign-in", 0, "CLAUDE_CONFIG_DIR", ".credentials.json"},
    {".local/share/opencode/auth.json", "opencode's sign-in"},
    {".local/share/opencode/mcp-auth.json", "opencode's MCP sign-ins"},
    {".codex/auth.json", "Codex's sign-in", 0, "CODEX_HOME", "auth.json"},

    {".kube", "cluster credentials", 0, "KUBECONFIG"},
    {".azure", "Azure credentials", 0, "AZURE_CONFIG_DIR"},
    {".config/gcloud", "Google Cloud credentials", 0, "CLOUDSDK_CONFIG"},
    {".npmrc", "npm tokens", 0, "NPM_CONFIG_USERCONFIG"},
    {".pypirc", "PyPI tokens"},
    {".cargo/credentials.toml", "crates.io tokens", 0, "CARGO_HOME", "credentials.toml"},
    {".cargo/credentials", "crates.io tokens", 0, "CARGO_HOME", "credentials"},
    {".gem/credentials", "RubyGems tokens"},
    {".terraform.d", "Terraform tokens"},
    {".vault-token", "a Vault token"},
    {".password-store", "the password store", 0, "PASSWORD_STORE_DIR"},
    {".local/share/keyrings", "the desktop's keyrings"},
    {".local/share/kwalletd", "the desktop's keyrings"},
    {".config/op", "the 1Password sign-in"},

    {".mozilla", "a browser profile", PROFILE},
    {".config/mozilla", "a browser profile", PROFILE},
    {".config/google-chrome", "a browser profile", PROFILE},
    {".config/chromium", "a browser profile", PROFILE},
    {".config/BraveSoftware", "a browser profile", PROFILE},
    {".config/microsoft-edge", "a browser profile", PROFILE},
    {"snap/firefox", "a browser profile", PROFILE},
    {"snap/chromium", "a browser profile", PROFILE},
    {"Library/Application Support/Firefox", "a browser profile", PROFILE | MACOS},
    {"Library/Application Support/Google/Chrome", "a browser profile", PROFILE | MACOS},
    {"Library/Application Support/BraveSoftware", "a browser profile", PROFILE | MACOS},
    {"Library/Application Support/Microsoft Edge", "a browser profile", PROFILE | MACOS},
    {"Library/Safari", "a browser profile", PROFILE | MACOS},
    {"Library/Cookies", "a browser's cookies", PROFILE | MACOS},

    {".bash_history", "shell history", 0, "HISTFILE"},
    {".zsh_history", "shell history"},
    {".zsh_sessions", "shell history", MACOS},
    {".local/share/fish/fish_history", "shell history"},
    {".python_history", "shell history"},
    {".psql_history", "shell history"},
    {".mysql_history", "shell history"},
};

enum {
    LINK_DEPTH = 3
};

struct hiding {
    const struct config *config;
    struct policy *policy;
    struct strv shown;  /* real paths that `show` lifts */
    struct strv lifted; /* those of them that matched something of ours */
    struct strv needed; /* real paths of the sign-ins that this launch reads */
    const char *holds;
    unsigned flags;
};

static int hide(struct hiding *hiding, const char *path, const char *reason, struct error *err)
{
    AUTO_FREE char *real = path_resolve(path);
    if (hiding->flags & FIXED) {
        STRV_EACH (wanted, &hiding->shown) {
            if (path_within(wanted, real)) {
                error_set(err, "%s: runner.sandbox.show: %s (%s) is always hidden",
                          hiding->config->file, real, hiding->holds);
                return error_fix(err, "remove it from the list");
            }
        }
    } else if (strv_has(&hiding->shown, real)) {
        strv_add(&hiding->lifted, real);
        return DIR_SKIP;
    } else if (strv_has(&hiding->needed, real)) {
        return DIR_SKIP;
    }
    /* HISTFILE=/dev/null and a link to it are common, and hold nothing. */
    if (!path_within(real, "/dev"))
        policy_add(hiding->policy, RULE_DENY_READ, real, reason);
    return 0;
}

/* A hidden folder hides its links, but not what they lead to. */
static int hide_link_target(const struct dir_entry *entry, void *context, struct error *err)
{
    struct hiding *hiding = context;
    if (entry->type != S_IFLNK)
        return entry->depth < LINK_DEPTH ? 0 : DIR_SKIP;
    AUTO_FREE char *target = path_resolve(entry->path);
    if (!(path_is_file(target) || path_is_dir(target)) ||
        path_within_any(target, STR_LIST("/usr", "/bin", "/lib")) ||
        !policy_decide(hiding->policy, ACCESS_READ, target).allowed)
        return 0;
    AUTO_FREE char *reason = str_format("%s, linked from %s", hiding->holds, entry->path);
    return hide(hiding, target, reason, err);
}

static int hide_store(struct hiding *hiding, const char *path, struct error *err)
{
    int result = hide(hiding, path, hiding->holds, err);
    AUTO_FREE char *real = path_resolve(path);
    if (result != 0 || (hiding->flags & PROFILE) || !path_is_dir(real))
        return result < 0 ? -1 : 0;
    /* What we cannot list holds no link that the launch, as the same user, could use. */
    AUTO_ERROR struct error failure = {0};
    if (dir_walk(real, hide_link_target, hiding, &failure) < 0 && !failure.code)
        return error_move(err, &failure);
    return 0;
}

static void add_moved(struct strv *places, const char *variable, const char *below)
{
    AUTO_STRV struct strv values = {0};
    strv_split(&values, variable ? getenv(variable) : NULL, ":");
    STRV_EACH (value, &values)
        if (value[0] == '/')
            strv_take(places, below ? path_join(value, below) : str_dup(value));
}

static int hide_everywhere(struct hiding *hiding, const struct store *store, struct error *err)
{
    AUTO_STRV struct strv places = {0};
    strv_take(&places, path_join(hiding->config->home, store->path));
    add_moved(&places, store->variable, store->below);
    if (str_starts(store->path, ".config/"))
        add_moved(&places, "XDG_CONFIG_HOME", str_after(store->path, ".config/"));
    if (str_starts(store->path, ".local/share/"))
        add_moved(&places, "XDG_DATA_HOME", str_after(store->path, ".local/share/"));
    hiding->holds = store->holds;
    hiding->flags = store->flags;
    STRV_EACH (place, &places)
        if (hide_store(hiding, place, err) < 0)
            return -1;
    return 0;
}

/* claude's settings file is a store only after a sign-in that left a key in it. */
static int hide_claude_key(struct hiding *hiding, struct error *err)
{
    static const struct store store = {".claude.json", "claude's stored API key"};
    AUTO_FREE char *path = path_join(hiding->config->home, store.path);
    AUTO_BUF struct buf text = {0};
    if (!path_exists(path) ||
        (file_read(path, 64 << 20, &text, NULL) == 0 && !strstr(text.data, "\"primaryApiKey\"")))
        return 0;
    return hide_everywhere(hiding, &store, err);
}

static int hide_all(struct hiding *hiding, struct error *err)
{
    for (const struct store *store = stores; store < stores + COUNT(stores); store++)
        if ((!(store->flags & MACOS) || os_kind() == OS_MACOS) &&
            hide_everywhere(hiding, store, err) < 0)
            return -1;
    if (hide_claude_key(hiding, err) < 0)
        return -1;
    STRV_EACH (shown, &hiding->shown) {
        if (!strv_has(&hiding->lifted, shown)) {
            error_set(err, "%s: runner.sandbox.show: %s is not one of the paths hidden by default",
                      hiding->config->file, shown);
            return error_fix(err, "name it exactly as abcd-fence policy lists it, or remove it");
        }
    }
    strv_free(&hiding->shown);
    strv_free(&hiding->needed);
    hiding->holds = "runner.sandbox.hide";
    hiding->flags = 0;
    STRV_EACH (path, &hiding->config->hide)
        if (hide_store(hiding, path, err) < 0)
            return -1;
    return 0;
}

int policy_hide_secrets(const struct config *config, const struct strv *sign_ins,
                        struct policy *policy, struct error *err)
{
    struct hiding hiding = {.config = config, .policy = policy};
    STRV_EACH (path, &config->show)
        strv_take(&hiding.shown, path_resolve(path));
    STRV_EACH (path, sign_ins)
        strv_take(&hiding.needed, path_resolve(path));
    int result = hide_all(&hiding, err);
    strv_free(&hiding.shown);
    strv_free(&hiding.lifted);
    strv_free(&hiding.needed);
    return result;
}
