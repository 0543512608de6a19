/* The part of a policy that says what a launch may read. */
#pragma once

#include "fence/derive.h"

/* Adds the hides, then opens in them what the launch needs. The grants must be there already. */
int reads_derive(const struct derivation *from, struct policy *policy, struct error *err);

/* The hide that the folder `grant` must not be opened in, or NULL. */
const struct rule *reads_obstacle(const struct derivation *from, const struct policy *policy,
                                  const char *grant);
