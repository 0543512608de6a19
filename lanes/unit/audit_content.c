/* Each secret is made up, and is put together here so that no scanner takes this file for one. */
#include "audit/content.h"
#include "audit/names.h"
#include "support.h"

#define R16 "q7Zr4Lw9Xk2Vb8Nc"
#define R36 R16 "5Md3Tf6Hy1Js0PgA4eU8"
#define SETTING "a password or token in a setting"

struct sample {
    const char *file; /* from HOME */
    const char *text;
    const char *kind;
};

static void check(const struct sample *samples)
{
    for (; samples->file; samples++) {
        const char *kind = content_secret(samples->text, names_scrutiny(samples->file));
        cr_expect_str_eq(str_or(kind, "nothing"), str_or(samples->kind, "nothing"), "%s in %s: %s",
                         samples->text, samples->file, str_or(kind, "nothing"));
    }
}

Test(audit, finds_secrets_as_people_keep_them)
{
    check((struct sample[]){
        {"a.py", "t = 'ghp_" R36 "'", "a GitHub token"},
        {"a.md",
         "AKIA"
         "Q7ZR4LW9XK2VB8NC",
         "an AWS access key"},
        {"a.log",
         "key=sk-ant-"
         "api03-" R36,
         "an Anthropic key"},
        {"a.json",
         "\"-----BEGIN PRIVATE"
         " KEY-----\\n" R36,
         "a private key"},
        {"a.pem",
         "-----BEGIN RSA PRIVATE"
         " KEY-----\r\nProc-Type: 4",
         "a private key"},
        {".bashrc", "export OPENAI_API_KEY=\"plainword\"", SETTING},
        {".profile", "DB_PASS=hunter22; export DB_PASS", SETTING},
        {".config/fish/config.fish", "set -gx NPM_TOKEN " R16, SETTING},
        {".cshrc", "setenv API_TOKEN " R16, SETTING},
        {"app/settings.yml", "client_secret: " R16, SETTING},
        {"app/a.xml", "<password>" R16 "</password>", SETTING},
        {".config/a.json", "{\"Authorization\": \"Bearer " R16 "\"}", SETTING},
        {"app/.git/config", "url = https://me:" R16 "@forge.test/a", "a password in a URL"},
        {0},
    });
}

Test(audit, passes_over_what_only_mentions_one)
{
    check((struct sample[]){
        {"a.c", "#define HEAD \"-----BEGIN PRIVATE"
                " KEY-----\""},
        {"a.pem", "-----BEGIN CERTIFICATE-----\n" R36},
        {"a.md", "ghp_"
                 "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"},
        {"a.md", "AKIA"
                 "IOSFODNN7EXAMPLE"},
        {"a.py", "password = " R16},
        {".bashrc", "export GH_TOKEN=$(gh auth token) API_KEY=\"$OTHER\""},
        {".bashrc", "export TOKEN_FILE=~/.token PASSWORD_STORE_DIR=/srv/store"},
        {".bashrc", "# token: remember to rotate it"},
        {".npmrc", "_authToken=${NPM_TOKEN}"},
        {"app/compose.yml", "POSTGRES_PASSWORD: postgres"},
        {"app/a.yml", "url: http://localhost:8080/a@b"},
        {0},
    });
}

Test(audit, reads_a_text_cut_off_anywhere)
{
    const char *whole = "a://b:c@ -----BEGIN PRIVATE"
                        " KEY-----\\ token=\"Bearer x ghp_a API_KEY '";
    for (size_t len = 0; len <= strlen(whole); len++) {
        AUTO_FREE char *part = str_ndup(whole, len);
        cr_expect_null(content_secret(part, SCRUTINY_SETTINGS), "%s", part);
    }
}
