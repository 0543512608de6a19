/* What the fuzz targets share. Besides not crashing, each states what must hold of the result. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/str.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : BUG("does not hold: " #condition))

/* The input, with a NUL after it. */
static inline struct buf fuzz_text(const uint8_t *data, size_t size)
{
    struct buf text = {0};
    buf_adds(&text, "");
    buf_add(&text, data, size);
    return text;
}

/* The throwaway HOME. A target that writes there must never be pointed at a person's own. */
static inline const char *fuzz_home(void)
{
    const char *home = getenv("HOME");
    if (!str_eq(home, getenv("ABCD_FUZZ_HOME")))
        BUG("run this with HOME and ABCD_FUZZ_HOME both set to an empty folder");
    return home;
}
