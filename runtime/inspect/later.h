/* Which changes would run outside the fence, once they are pushed, checked out or built. */
#pragma once

#include "inspect/changes.h"
#include "inspect/findings.h"

/* Names are compared as a Mac's disk compares them. `protected_names` are the fence's. */
int later_check(const struct repo *repo, const change_list *changes,
                const char *const *protected_names, struct findings *findings, struct error *err);
