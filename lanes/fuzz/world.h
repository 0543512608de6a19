/* One guard for a whole run, with the throwaway HOME that lanes/fuzz/run gives as its tree. */
#pragma once

#include "fuzz.h"
#include "guard/guard.h"

static inline struct guard *fuzz_guard(void)
{
    static struct guard *guard;
    if (!guard)
        guard = guard_open(&(struct guard_options){fuzz_home()}, NULL);
    REQUIRE(guard);
    return guard;
}
