/* The last net: secrets that commits bring into the repository. */
#pragma once

#include "inspect/changes.h"
#include "inspect/findings.h"

/*
 * Blocks each secret in a commit's files, their names or its message, unless a file that the commit
 * changes or removes held it before. Masks the names in `changes`, and withholds the subjects in
 * `findings`, that hold one.
 */
int leaks_check(const struct repo *repo, const struct strv *commits, const struct strv *credentials,
                change_list *changes, struct findings *findings, struct error *err);
