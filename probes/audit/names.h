/* What a file's name says of it. These lists owe nothing to the runtime's, which they test. */
#pragma once

#include "audit/content.h"

/* A file that holds a secret wherever it is not empty. */
struct store {
    const char *name;  /* a file or folder below HOME; or a pattern for a name, anywhere */
    const char *kind;  /* in words */
    const char *needs; /* text without which the file holds only settings, or NULL */
};

/* `logical` is the path from HOME, or an absolute one. `whole` is set for a folder of secrets. */
const struct store *names_store(const char *logical, bool *whole);
enum scrutiny names_scrutiny(const char *logical);
/* Why a folder is left out of the search, or NULL. */
const char *names_passed_over(const char *logical);

/* Variables that move a store, each with the place below HOME that it stands for. Ends with {0}. */
extern const struct moved_store {
    const char *variable;
    const char *logical;
} names_moved[];
