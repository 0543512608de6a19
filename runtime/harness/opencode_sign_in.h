/* How opencode signs in: see struct harness. */
#pragma once

#include "harness/sign_in.h"

#define OPENCODE_CANNOT_REFRESH "opencode cannot refresh its sign-in inside the fence"

int opencode_find_sign_in(const char *home, const char *model, struct sign_in *sign_in,
                          struct error *err);
int opencode_complete_sign_in(const char *home, const char *model, struct sign_in *sign_in,
                              struct error *err);
void opencode_survey(const char *home, struct strv *secrets, struct strv *files);
