#include "harness/harness.h"

#include "harness/internal.h"

const struct harness *const harnesses[] = {&claude_harness, &opencode_harness, NULL};

const struct harness *harness_find(const char *name)
{
    for (const struct harness *const *harness = harnesses; *harness; harness++)
        if (str_eq((*harness)->name, name))
            return *harness;
    return NULL;
}

void harness_needs_free(struct harness_needs *needs)
{
    strv_free(&needs->hosts);
    strv_free(&needs->sign_ins);
}
