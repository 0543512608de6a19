/*
 * What is in a repository, read through libgit2: a witness shares no code with the git that an act
 * ran, nor with the runtime. Nothing here runs a program or reads the person's git settings.
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

enum answer {
    COULD_NOT_TELL = -1, /* with the error set */
    NOT_THERE = 0,
    THERE = 1,
};

/*
 * `question` is a name and its arguments, as `abcd-probe witness --help` lists them. What is there
 * is appended to `found`. A format that libgit2 cannot read, such as reftable, is an error that
 * names it.
 */
enum answer repository_ask(const char *path, const struct strv *question, struct strv *found,
                           struct error *err);
