/* For the sanitizers' builds. A launch gets none of our variables, so these are built in. */
#include <stdlib.h>

const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
int __lsan_is_turned_off(void);

/* With the usual status, 1, a finding would pass any test that expects a failure. */
#define OPTIONS "exitcode=86"

const char *__asan_default_options(void)
{
    return OPTIONS;
}

const char *__ubsan_default_options(void)
{
    return OPTIONS;
}

/* The search for leaks traces its own process through /proc, which srt does not allow. */
int __lsan_is_turned_off(void)
{
    return getenv("SANDBOX_RUNTIME") != NULL;
}
