#include "engine/scrub.h"
#include "support.h"

Test(report_words, macos_refusals_are_recognised)
{
    const char *const cases[][2] = {
        {"touch: /Users/p/probe-outside: Operation not permitted", "Operation not permitted"},
        {"open /Users/p/.config/gh/config.yml: operation not permitted", "Operation not permitted"},
        {"Error connecting to agent: Operation not permitted", "Operation not permitted"},
        {"tls: failed to verify certificate: x509: OSStatus -26276", "x509: OSStatus"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        cr_assert_str_eq(scrub_error_words(cases[i][0]), cases[i][1]);
    cr_assert_null(scrub_error_words("failed to get: -128"));
}
