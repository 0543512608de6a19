/*
 * Where an agent's instructions are read, outside the fence. The project's come from the base
 * commit, so that one role cannot instruct the next; the person's come from the disk.
 */
#pragma once

#include "git/repo.h"

struct origin {
    const struct repo *repo;
    const char *base;          /* a commit's id, or NULL where there is only the checkout */
    const char *const *hidden; /* real paths, with all below them, that must not be given */
    struct strv *notes;        /* is told what was left out, and why */
};

/*
 * A path is in the base commit where it is relative, and on the disk where it is absolute. What is
 * hidden, too large or neither a file nor a folder is missing.
 */
struct origin_entry {
    enum {
        ORIGIN_MISSING,
        ORIGIN_FILE,
        ORIGIN_FOLDER,
    } kind;
    struct buf bytes;
    struct strv names; /* of a folder */
};

#define AUTO_ENTRY AUTO(origin_entry_free)
void origin_entry_free(struct origin_entry *entry);

/*
 * What may be read on the disk depends on who named it. The project reaches the checkout's
 * Markdown and skills. The person reaches any file that is not hidden, and their own instructions
 * in `own`, a harness's folder that is hidden for the sake of the other things in it.
 */
struct reach {
    const struct origin *origin;
    const char *own; /* NULL for the project */
};

int origin_read(const struct reach *reach, const char *path, struct origin_entry *entry,
                struct error *err);

typedef int origin_visitor(const char *path, const char *relative, const struct buf *bytes,
                           void *context, struct error *err);
/* Visits each file below the folder `root`, following links. */
int origin_walk(const struct reach *reach, const char *root, origin_visitor *visit, void *context,
                struct error *err);

/* The files with this name in the base commit, but for one at its root. */
int origin_find_below(const struct origin *origin, const char *name, struct strv *paths,
                      struct error *err);
