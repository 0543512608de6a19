/* How claude signs in: see struct harness. Its own sign-in file is never read. */
#pragma once

#include "harness/sign_in.h"

/* The real path of the person's own folder of settings. */
char *claude_folder(const char *home);

int claude_find_sign_in(const char *home, const char *model, struct sign_in *sign_in,
                        struct error *err);
int claude_complete_sign_in(const char *home, const char *model, struct sign_in *sign_in,
                            struct error *err);
void claude_survey(const char *home, struct strv *secrets, struct strv *files);
