/* What commits hold that must not land unseen. */
#pragma once

#include "git/repo.h"
#include "inspect/findings.h"

/* What to look for, beyond the tables. */
struct concerns {
    const char *const *protected_names; /* the fence's */
    const struct strv *included;        /* the checkout's ignored files that the lane got, sorted */
    const struct strv *credentials;     /* besides those in our own environment */
};

/* Adds the blockers and notices that these commits, oldest first, earn. */
int contents_inspect(const struct repo *repo, const struct strv *commits,
                     const struct concerns *concerns, struct findings *findings, struct error *err);
