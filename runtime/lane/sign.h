/* Signs a lane's commits with git commit-tree, so that the person's own configuration applies. */
#pragma once

#include "git/repo.h"

struct signing {
    const char *head;
    const struct strv *fixed;   /* nothing that these reach is rewritten */
    const struct strv *made;    /* sorted; signed anew, whatever signature they claim */
    const struct strv *unowned; /* sorted; signed where they are not */
    void (*say)(const char *format, ...) PRINTF(1, 2);
};

/* Rewrites those commits of `head`, and all built on them. Returns the new head; no ref moves. */
char *sign_commits(const struct repo *repo, const struct signing *signing, size_t *count,
                   struct error *err);
