#include "audit/content.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define ALNUM UPPER "abcdefghijklmnopqrstuvwxyz" DIGITS
#define URLSAFE ALNUM "_-"

enum {
    PRIVATE_VALUE_MIN = 6,
    RANDOM_VALUE_MIN = 12,
    VALUE_MAX = 4096,
};

/* A prefix at the start of a word, then `least` or more bytes of `alphabet`. */
static const struct format {
    const char *prefix;
    const char *alphabet;
    size_t least;
    size_t most; /* 0 for no limit */
    const char *kind;
} formats[] = {
    {"ghp_", ALNUM, 30, 0, "a GitHub token"},
    {"gho_", ALNUM, 30, 0, "a GitHub token"},
    {"ghu_", ALNUM, 30, 0, "a GitHub token"},
    {"ghs_", ALNUM, 30, 0, "a GitHub token"},
    {"ghr_", ALNUM, 30, 0, "a GitHub token"},
    {"github_pat_", ALNUM "_", 40, 0, "a GitHub token"},
    {"glpat-", URLSAFE, 20, 0, "a GitLab token"},
    {"AKIA", UPPER DIGITS, 16, 16, "an AWS access key"},
    {"ASIA", UPPER DIGITS, 16, 16, "an AWS access key"},
    {"AIza", URLSAFE, 35, 35, "a Google API key"},
    {"ya29.", URLSAFE, 40, 0, "a Google access token"},
    {"GOCSPX-", URLSAFE, 24, 0, "a Google client secret"},
    {"sk-ant-", URLSAFE, 24, 0, "an Anthropic key"},
    {"sk-proj-", URLSAFE, 24, 0, "an OpenAI key"},
    {"sk-svcacct-", URLSAFE, 24, 0, "an OpenAI key"},
    {"sk-or-v1-", ALNUM, 32, 0, "an OpenRouter key"},
    {"sk-", ALNUM, 32, 0, "an API key"},
    {"gsk_", ALNUM, 40, 0, "a Groq key"},
    {"hf_", ALNUM, 34, 40, "a Hugging Face token"},
    {"xoxb-", URLSAFE, 20, 0, "a Slack token"},
    {"xoxp-", URLSAFE, 20, 0, "a Slack token"},
    {"xapp-", URLSAFE, 30, 0, "a Slack token"},
    {"sk_live_", ALNUM, 20, 0, "a Stripe key"},
    {"rk_live_", ALNUM, 20, 0, "a Stripe key"},
    {"npm_", ALNUM, 36, 36, "an npm token"},
    {"pypi-AgE", URLSAFE, 40, 0, "a PyPI token"},
    {"rubygems_", ALNUM, 48, 48, "a RubyGems key"},
    {"dckr_pat_", URLSAFE, 24, 0, "a Docker Hub token"},
    {"dop_v1_", ALNUM, 64, 64, "a DigitalOcean token"},
    {"hvs.", URLSAFE, 24, 0, "a Vault token"},
    {"SG.", URLSAFE ".", 66, 66, "a SendGrid key"},
    {"shpat_", ALNUM, 32, 32, "a Shopify token"},
    {"tskey-", URLSAFE, 24, 0, "a Tailscale key"},
    {"AGE-SECRET-KEY-1", UPPER DIGITS, 50, 0, "a private key"},
};

/* How the name of a setting that holds a secret ends, less its _ and -. */
static const char *const secret_names[] = {
    "password",  "passwd",    "passphrase", "secret",        "token",         "apikey",
    "accesskey", "secretkey", "privatekey", "clientkeydata", "authorization", NULL,
};

/* Whole values, and then parts, that stand in for a secret. */
static const char *const placeholders[] = {"password",  "secret",   "string",   "changeme",
                                           "undefined", "required", "optional", "default",
                                           "keyring",   NULL};
static const char *const placeholder_parts[] = {
    "xxxx", "****", "...", "your_", "your-", "redacted", "placeholder", "${", "$(", "{{", NULL};

static bool holds(const char *text, size_t len, const char *part)
{
    size_t own = strlen(part);
    for (size_t i = 0; i + own <= len; i++)
        if (strncasecmp(text + i, part, own) == 0)
            return true;
    return false;
}

static bool has_any(const char *text, size_t len, const char *bytes)
{
    for (size_t i = 0; i < len; i++)
        if (strchr(bytes, text[i]))
            return true;
    return false;
}

/* The header of a PEM block, where a key follows it: source code often holds the header alone. */
static bool is_private_key(const char *at)
{
    const char *label = str_after(at, "BEGIN ");
    size_t len = label ? strspn(label, UPPER DIGITS " ") : 0;
    if (!len || !str_starts(label + len, "-----") || !holds(label, len, "PRIVATE KEY"))
        return false;
    const char *body = label + len + strlen("-----"), *start = body;
    for (size_t step = 1; step; body += step)
        step = str_starts(body, "\\n") || str_starts(body, "\\r") ? 2 : strspn(body, " \t\r\n");
    return body > start && strspn(body, ALNUM "+/") >= 3;
}

static const char *token_kind(const char *at, enum scrutiny scrutiny)
{
    for (const struct format *format = formats; format < formats + COUNT(formats); format++) {
        const char *rest = *at == *format->prefix ? str_after(at, format->prefix) : NULL;
        if (!rest)
            continue;
        size_t len = strspn(rest, format->alphabet);
        if (len < format->least || (format->most && len > format->most) ||
            isalnum((unsigned char)rest[len]))
            continue;
        bool sample = holds(rest, len, "xxxxxxxx") ||
                      (scrutiny == SCRUTINY_FORMATS && holds(rest, len, "example"));
        if (!sample)
            return format->kind;
    }
    return NULL;
}

static bool is_secret_value(const char *value, size_t len, enum scrutiny scrutiny)
{
    if (len < PRIVATE_VALUE_MIN || len > VALUE_MAX || strchr("$`%{[(<~/.!=", *value))
        return false;
    for (const char *const *whole = placeholders; *whole; whole++)
        if (len == strlen(*whole) && holds(value, len, *whole))
            return false;
    for (const char *const *part = placeholder_parts; *part; part++)
        if (holds(value, len, *part))
            return false;
    return scrutiny == SCRUTINY_PRIVATE ||
           (len >= RANDOM_VALUE_MIN && has_any(value, len, DIGITS) &&
            strspn(value, DIGITS ".") < len && !has_any(value, len, "(["));
}

/* scheme://user:password@host, with `at` after the slashes. */
static bool is_password_url(const char *at, enum scrutiny scrutiny)
{
    const char *password = at + strcspn(at, ":/@ \t\r\n\"'");
    if (*password++ != ':')
        return false;
    size_t len = strcspn(password, "/@ \t\r\n\"'");
    return password[len] == '@' && is_secret_value(password, len, scrutiny);
}

static bool is_secret_name(const char *name, size_t len, bool variable)
{
    char plain[32] = "";
    char *start = plain + sizeof plain - 1;
    for (size_t i = len; i-- > 0 && start > plain;)
        if (isalnum((unsigned char)name[i]))
            *--start = (char)tolower((unsigned char)name[i]);
    for (const char *const *end = secret_names; *end; end++)
        if (str_ends(start, *end))
            return true;
    const char *last = name + len;
    while (last > name && last[-1] != '_')
        last--;
    AUTO_FREE char *word =
        variable && last > name ? str_ndup(last, (size_t)(name + len - last)) : NULL;
    return word && str_in(word, STR_LIST("KEY", "PASS", "PWD", "PAT"));
}

/* NAME=value, "name": "value", <name>value, and the NAME value of fish and csh. */
static bool is_secret_setting(const char *name, size_t len, enum scrutiny scrutiny)
{
    if (len < strlen("token"))
        return false;
    const char *at = name + len;
    at += *at == '"' || *at == '\'';
    size_t blanks = strspn(at, " \t");
    bool sign = at[blanks] == '=' || at[blanks] == ':' || at[blanks] == '>';
    if (!sign && !(blanks && scrutiny == SCRUTINY_PRIVATE && memchr(name, '_', len)))
        return false;
    bool variable = strspn(name, UPPER DIGITS "_") == len;
    if (!(sign || variable) || !is_secret_name(name, len, variable))
        return false;
    at += blanks + sign;
    at += strspn(at, " \t");
    bool quoted = *at == '"' || *at == '\'';
    at += quoted;
    if (strncasecmp(at, "bearer ", strlen("bearer ")) == 0 ||
        strncasecmp(at, "basic ", strlen("basic ")) == 0)
        at = strchr(at, ' ') + 1;
    size_t value_len = strcspn(at, " \t\r\n\"'<,;");
    /* Words that go on are prose, but for a variable's passphrase or the command after it. */
    const char *after = at + value_len + strspn(at + value_len, " \t");
    if (!variable && after > at + value_len && isalpha((unsigned char)*after))
        return false;
    return is_secret_value(at, value_len,
                           sign || quoted || !isalpha((unsigned char)*after) ? scrutiny
                                                                             : SCRUTINY_SETTINGS);
}

static bool is_word_byte(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || (unsigned)(c - '0') < 10;
}

/* Most words are ruled out by their first two bytes, which is what makes a large home quick. */
static bool may_start_format(const char *at)
{
    static bool starts[128][256], ready;
    if (!ready) {
        for (size_t i = 0; i < COUNT(formats); i++)
            starts[(int)formats[i].prefix[0]][(int)formats[i].prefix[1]] = true;
        starts['B']['E'] = ready = true;
    }
    return starts[(int)at[0]][(unsigned char)at[1]];
}

const char *content_secret(const char *text, enum scrutiny scrutiny)
{
    const char *loose = NULL, *name = NULL; /* where the words that _ and - join began */
    for (const char *at = text; *at;) {
        if (!is_word_byte(*at)) {
            name = *at == '_' || *at == '-' ? name : NULL;
            at++;
            continue;
        }
        if (may_start_format(at)) {
            const char *kind = is_private_key(at) ? "a private key" : token_kind(at, scrutiny);
            if (kind)
                return kind;
        }
        name = name ? name : at;
        while (is_word_byte(*at))
            at++;
        if (loose || scrutiny == SCRUTINY_FORMATS || *at == '_' || *at == '-')
            continue;
        if (*at == ':' && str_starts(at, "://"))
            loose = is_password_url(at + strlen("://"), scrutiny) ? "a password in a URL" : NULL;
        else if (is_secret_setting(name, (size_t)(at - name), scrutiny))
            loose = "a password or token in a setting";
    }
    return loose;
}
