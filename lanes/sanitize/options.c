/* For the sanitizers' builds. A launch gets none of our variables, so these are built in. */
#include <stdlib.h>

const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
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

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

/*
 * libgit2 1.5 leaks a ref whose object is missing, and the PCRE matches of its search for
 * extensions. Only a witness calls it, once in its process.
 */
const char *__lsan_default_suppressions(void)
{
    return "leak:libgit2.so\nleak:libpcre2-8.so\n";
}

/* The search for leaks traces its own process through /proc, which srt does not allow. */
int __lsan_is_turned_off(void)
{
    return getenv("SANDBOX_RUNTIME") != NULL;
}
