/* Pushes a lane's branch from the checkout, as the person, and never by force. */
#pragma once

#include "git/worktree.h"

/* `wanted`, or for NULL the remote that the person's git would push to. It must exist. */
char *push_find_remote(const struct repo *repo, const char *wanted, struct error *err);
/* Whether a remote may have the branch of a lane of this name, which a new one could not follow. */
bool push_has_name(const struct repo *repo, const char *name);
/* Appends to `said` each line that the remote and the person's hook printed. */
int push_branch(const struct worktree *tree, const char *remote, const char *head,
                struct strv *said, struct error *err);
