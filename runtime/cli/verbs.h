/* Every verb, in the order of the help. Each is a `const struct verb verb_<name>` in its own file.
 */
#pragma once

// clang-format off
#define VERBS(X) \
    X(load) \
    X(guard) \
    /* end */
// clang-format on
