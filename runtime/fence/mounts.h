/* On Linux a hide covers one mount of a folder, and the same files may be mounted elsewhere too. */
#pragma once

#include "fence/policy.h"

/* Hides every other way to what the policy hides, and each other mount of `home` as a whole. */
int mounts_hide(const char *home, struct policy *policy, struct error *err);
