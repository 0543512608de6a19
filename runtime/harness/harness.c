#include "harness/harness.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "harness/internal.h"

enum {
    START_UP_MAX = 1 << 20,
    REAL_KEY_MIN = 16, /* a local model's key is often a plain word */
};

const struct harness *const harnesses[] = {&claude_harness, &opencode_harness, NULL};

/* Where people export a key. Tools need these files, so only one that holds a key is hidden. */
static const char *const start_up_files[] = {
    ".profile",
    ".bash_profile",
    ".bashrc",
    ".bash_aliases",
    ".zshenv",
    ".zprofile",
    ".zshrc",
    ".envrc",
    ".config/fish/config.fish",
    ".config/fish/fish_variables",
};

const struct harness *harness_find(const char *name)
{
    for (const struct harness *const *harness = harnesses; *harness; harness++)
        if (str_eq((*harness)->name, name))
            return *harness;
    return NULL;
}

static void survey(const char *home, struct strv *secrets, struct strv *files)
{
    for (const struct harness *const *harness = harnesses; *harness; harness++)
        (*harness)->survey(home, secrets, files);
}

void harness_secrets(const char *home, struct strv *secrets)
{
    AUTO_STRV struct strv files = {0};
    survey(home, secrets, &files);
}

void harness_key_files(const char *home, struct strv *files)
{
    AUTO_STRV struct strv secrets = {0};
    survey(home, &secrets, files);
    for (size_t i = 0; secrets.len && i < COUNT(start_up_files); i++) {
        AUTO_FREE char *path = path_join(home, start_up_files[i]);
        AUTO_FREE char *real = path_resolve(path);
        AUTO_BUF struct buf text = {0};
        file_read_untrusted(real, START_UP_MAX, &text, NULL);
        STRV_EACH (secret, &secrets)
            if (strlen(secret) >= REAL_KEY_MIN && strstr(buf_text(&text), secret))
                strv_add(files, real);
    }
}
