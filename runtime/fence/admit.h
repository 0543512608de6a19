/*
 * Admission of the programs that run outside the fence. One is admitted when nobody but the person
 * and root can change it, and no launch can: by its own owner and mode, by any folder above it, or
 * by any link on the way to it.
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

struct admission {
    const char *path;             /* the PATH to search, as the person set it */
    const char *tools;            /* searched after it */
    const char *const *forbidden; /* real paths that nothing admitted may lie in */
    struct strv admitted;
};

/* Finds a program in the list `search` and admits it, with its interpreter. Not found is ENOENT. */
char *admit_program(struct admission *admission, const char *name, const char *search,
                    struct error *err);
/* Admits one absolute path. */
int admit_path(struct admission *admission, const char *path, struct error *err);
/* Admits a real folder and all that is in it. */
int admit_tree(struct admission *admission, const char *root, struct error *err);
