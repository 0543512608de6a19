/* The instructions that a harness would find by itself outside the fence, put in the sealed folder.
 */
#pragma once

#include "harness/harness.h"

/* Each sets *path to one file of them all, or leaves it NULL where there are none. */
int instructions_for_claude(const struct harness_request *request, char **path, struct error *err);
int instructions_for_opencode(const struct harness_request *request, char **path,
                              struct error *err);

/* Copies the project's and the person's skills and commands, and appends their plugin folders. */
int instructions_copy_skills(const struct harness_request *request, struct strv *plugins,
                             struct error *err);
