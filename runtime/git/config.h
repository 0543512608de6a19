/* git's configuration as lists of "section[.subsection].name\nvalue", and the tokens kept in it. */
#pragma once

#include "git/repo.h"

/* The text of a file that holds these entries. */
char *git_config_text(const struct strv *entries);

/* Appends the entry without its token: a URL loses its user, and any other is left out. */
void git_config_add_clean(struct strv *entries, const char *entry);
/* As above, for all that the repository's own files set, or with `own` false the person's. */
void git_config_flatten(const struct repo *repo, bool own, struct strv *entries);

/* Appends the real path of each of those files that holds a token, or is named by an include. */
void git_config_token_files(const struct repo *repo, bool own, struct strv *files);
/* For a file that git has not read for us. One that cannot be read to its end may hold one. */
bool git_config_file_has_token(const char *path);

/* Appends the files that it names for signing, for TLS and for storing passwords. */
void git_config_key_files(const struct repo *repo, const char *home, struct strv *files);
