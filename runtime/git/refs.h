/*
 * Refs, read from their files. A launch may be writing some of them at any moment, and git
 * would follow its link or wait on its FIFO.
 */
#pragma once

#include "git/repo.h"

enum {
    REFLOG_MAX = 16 << 20
};

/* What a ref holds when that is neither an id nor "ref: <name>". */
#define REF_GARBAGE "unreadable"

/*
 * Appends "<name> <value>" for every ref of `git_dir` at or below `folder` (like "refs"), sorted.
 * `git_dir` is the checkout's or a private lane's.
 */
int refs_read(const struct repo *repo, const char *git_dir, const char *folder, struct strv *refs,
              struct error *err);
/* The packed ones alone. */
int refs_read_packed(const char *git_dir, const char *folder, struct strv *refs, struct error *err);
/* The value of `name` in such a list, or NULL. */
const char *refs_find(const struct strv *refs, const char *name);
/* The name in one of its entries. */
char *refs_name(const char *entry);
/* The value of one ref, or NULL. */
char *refs_get(const struct repo *repo, const char *git_dir, const char *name);
/* What the file of a loose ref or of HEAD holds. */
char *refs_read_file(const char *path);

/* Appends the name of each ref that differs between two lists. */
void refs_diff(const struct strv *before, const struct strv *after, struct strv *names);

/* Moves a ref of the checkout, only from `old` where that is given ("" for one that is new). */
int refs_update(const struct repo *repo, const char *name, const char *id, const char *old,
                struct error *err);

/* Whether git accepts this as one component of a ref's name. */
bool refs_component_ok(const char *name);
