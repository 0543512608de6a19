/* The files of the checkout that the person's git is set up to run or read. */
#pragma once

#include "git/repo.h"

/* Both append paths from the checkout's root. */

/* The folder that core.hooksPath names. */
void hooks_folder(const struct repo *repo, struct strv *paths);
/* What an active hook links to, the scripts that it or a configured command names, and includes. */
int hooks_scripts(const struct repo *repo, struct strv *paths, struct error *err);
