/* Finds the files that probably hold a secret. It only reads, and keeps nothing that it reads. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/str.h"

enum {
    SEARCH_READ_MAX = 1 << 20 /* of one file */
};

struct finding {
    char *path;       /* real */
    char *holder;     /* what to hide: the file, or the folder of secrets that it is in */
    const char *kind; /* in words */
    ino_t inode;
    off_t size;
    bool exposed; /* set by reach_try */
};

/* Something that was not searched, or not all of it. */
struct omission {
    const char *reason;
    size_t count;
    struct strv first; /* a few of the paths */
};

struct search {
    const char *home;               /* real */
    bool (*progress)(size_t files); /* is called now and then; false stops the search */
    struct strv roots;              /* real */
    size_t files;
    struct finding *findings; /* sorted, once search_run returns */
    size_t finding_count;
    struct omission *omissions;
    size_t omission_count;
};

/* Searches the home, the stores that variables move, and `more`, which are real paths. */
int search_run(struct search *search, const struct strv *more, struct error *err);
void search_free(struct search *search);
