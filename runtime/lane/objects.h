/*
 * The checkout's objects. A linked lane may write the loose ones, so before a launch they are all
 * copied into a pack, which it may not write and which git reads first.
 */
#pragma once

#include "lane/git.h"
#include "lane/lane.h"

/* Packs the loose objects, and fills `stamps` with what objects_verify compares against. */
int objects_shield(struct lane *lane, const char *scratch, struct strv *stamps, struct error *err);

/* Sets aside, as blockers, all in objects/ that is new or changed and is not a sound object. */
int objects_verify(struct lane *lane, const char *scratch, const struct strv *stamps,
                   struct error *err);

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
