/* Storing objects in the checkout, and asking whether it has them whole. */
#pragma once

#include "git/git.h"

/*
 * Stores the pack that `pack` prints. Each id in it is computed anew from the content, so a file
 * that lies about its name cannot poison a pack. `strict` also refuses malformed objects.
 */
int objects_receive(const struct repo *repo, struct git_call pack, bool strict, const char *scratch,
                    struct error *err);

/* Whether all is there that these revisions, one a line, reach. */
bool objects_connected(const struct repo *repo, const struct buf *revisions);
/* Whether `id` is a commit, with all that it reaches beyond `known`. */
bool objects_whole_commit(const struct repo *repo, const char *id, const char *known);
/* Whether git can read this index file, and has all that it names. */
bool objects_whole_index(const struct repo *repo, const char *index);
