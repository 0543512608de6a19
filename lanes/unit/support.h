/* What the unit tests share. Criterion runs each test in a process of its own. */
#pragma once

#include <criterion/criterion.h>
#include <string.h>

#include "base/error.h"
#include "base/str.h"

/* A suite's .init and .fini: a scratch folder, which is also the test's HOME. */
void scratch_make(void);
void scratch_remove(void);

/* The real path of `relative` in the scratch folder. Lives until the test ends. */
const char *scratch(const char *relative);
/* Each creates it, with its parents, and returns that path. */
const char *scratch_file(const char *relative, const char *text);
const char *scratch_dir(const char *relative);
/* The text of the file at `path`. Lives until the test ends. */
const char *contents(const char *path);
/* Frees `owned` when the test ends. */
const char *kept(char *owned);

#define assert_contains(text, part)                                                                \
    cr_assert((text) && strstr((text), (part)), "expected \"%s\" in \"%s\"", (part),               \
              str_or((text), ""))
