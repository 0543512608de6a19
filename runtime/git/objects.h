/* Storing objects in the checkout, and asking whether it has them whole. */
#pragma once

#include "git/git.h"

/*
 * Copies objects into packs of the checkout's, at about the cost of a copy. `objects` has
 * "<id>[ <path>]" on each line. They are the checkout's own loose ones, or with `borrowing` (see
 * worktree_borrowing) a private lane's, of which malformed ones are refused. Each id is computed
 * anew from the content, so a file that lies about its name cannot poison a pack.
 */
int objects_copy(const struct repo *repo, const struct buf *objects, const char *borrowing,
                 const char *scratch, struct error *err);

/* Settings under which git streams a big object, and maps little of a pack at a time. */
#define OBJECTS_FRUGAL                                                                             \
    "-c", "core.bigFileThreshold=16m", "-c", "core.packedGitWindowSize=16m", "-c",                 \
        "core.packedGitLimit=64m"

/* Whether all is there that these revisions, one a line, reach. */
bool objects_connected(const struct repo *repo, const struct buf *revisions);
/* Whether `id` is a commit, with all that it reaches beyond `known`. */
bool objects_whole_commit(const struct repo *repo, const char *id, const char *known);
/* Whether git can read this index file, and has all that it names. */
bool objects_whole_index(const struct repo *repo, const char *index);
