/* Symbolic links in a commit's tree. */
#pragma once

#include "base/list.h"
#include "git/repo.h"

struct link {
    char *path;
    char *target; /* as link_target gives it */
};

typedef LIST(struct link) link_list;

#define AUTO_LINKS AUTO(links_free)
void links_free(link_list *links);

/* All but those that a partial clone has not fetched, which no worktree here holds. */
int links_list(const struct repo *repo, const char *commit, link_list *links, struct error *err);

/* Where the link at `path` leads, from the root and folded; NULL where that may be outside. */
char *link_target(const char *path, const char *text);
