/*
 * The files here are linked with the shipped objects into a test build of abcd-fence, in which the
 * linker sends some calls to them first. $ABCD_MUTANT, "KIND ARGUMENT", names the rule to undo, or
 * several denies, one a line; `table` has the kinds.
 */
#pragma once

#include <stdlib.h>

#include "base/str.h"

/* mutants.mk finds the names of the wrapped functions by this. */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

/* The mutant's argument, where it is of this kind. */
static inline const char *mutant(const char *kind)
{
    return str_after(str_after(getenv("ABCD_MUTANT"), kind), " ");
}

static inline bool skipped(const char *step)
{
    return str_eq(mutant("skip"), step);
}
