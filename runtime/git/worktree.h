/* A worktree that launches write, with its branch and its git folder. */
#pragma once

#include "git/repo.h"

/* All paths are real. */
struct worktree {
    const struct repo *repo;
    char *path;
    char *git_dir;
    bool private; /* that folder is a repository of its own, which borrows the checkout's objects */
    char *branch;
    char *ref;        /* refs/heads/<branch> */
    char *ref_folder; /* the folder that holds it */
    char *aside_dir;  /* keeps what had to be taken out of its git folders */
};

void worktree_free(struct worktree *tree);

/* What its branch holds in the checkout, or NULL. */
char *worktree_head(const struct worktree *tree);

/* Fails where another worktree has its branch checked out, or is rebasing it. */
int worktree_check_unshared(const struct worktree *tree, struct error *err);

/* Writes `name` in its git folder. Whatever is in the way was a launch's, and is replaced. */
int worktree_put(const struct worktree *tree, const char *name, const char *text,
                 struct error *err);
/* Moves a private one's own copy of the branch. */
int worktree_set_branch(const struct worktree *tree, const char *id, struct error *err);

/* A variable that lets git, run in the checkout, read a private one's objects and no more of it. */
char *worktree_borrowing(const struct worktree *tree);
