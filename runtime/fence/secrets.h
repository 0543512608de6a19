/* Hides secrets: the known stores, the files that the person's settings name, and their own list.
 */
#pragma once

#include "config/config.h"
#include "fence/policy.h"

/* What the caller found out for one launch. Absolute paths; any list may be NULL. */
struct found_secrets {
    const struct strv *key_files; /* hold a model's key */
    const struct strv *settings;  /* a tool's settings that hold a password today */
    const struct strv *git;       /* hold a token, or a key that git's configuration names */
    const struct strv *dotenvs;   /* the checkout's */
};

/* What `show` names is left out, and opened where it lies in a store. `found` may be NULL. */
int policy_hide_secrets(const struct config *config, const struct found_secrets *found,
                        struct policy *policy, struct error *err);

/* Hides the real `path` unless `show` names it, which for a HOLD_FIXED is an error. */
int secrets_hide(const struct config *config, struct policy *policy, const char *path,
                 enum hold hold, const char *holds, struct error *err);

/* Whether `show` names the real `path`. */
bool secrets_shown(const struct config *config, const char *path);
