/* The rules that are code. Those that are data are in registry.json. */
#pragma once

#include "guard/guard.h"

enum rule {
    RULE_UNPARSABLE,
    RULE_TOO_COMPLEX,
    RULE_GROUP_BROKEN,
    RULE_REGISTRY,
    RULE_UNFIXED,
    RULE_UNPLACED,
    RULE_PROTECTED,
    RULE_CRITICAL,
    RULE_OUTSIDE,
    RULE_GIT_CONFIG,
    RULE_INTERPRETER,
    RULE_CODE_UNFIXED,
    RULE_ARITHMETIC,
    RULE_ALIAS,
    RULE_BYTE_ESCAPE,
    RULE_AGENT,
    RULE_SANDBOX_OFF,
    RULE_OTHER_TOOL,
};

/* A denial under `rule`, with that rule's advice. */
struct verdict rule_denial(enum rule rule, const char *reason);
