/* What abcd-probe's verbs share. Only this folder prints or decides an exit status. */
#pragma once

#include "base/args.h"
#include "base/json.h"

enum {
    EXIT_AS_EXPECTED = 0,
    EXIT_NOT_AS_EXPECTED = 1,
    EXIT_COULD_NOT_RUN = 2,
    EXIT_SIGNAL = 128, /* plus its number */
};

struct verb {
    const char *name;
    const char *summary;
    const char *help; /* "Usage: …", a paragraph, "Options:", then "Example:" */
    /* `argv` starts after the verb. Returns the exit status, or -1 with `err` set for status 2. */
    int (*run)(const char *const *argv, struct error *err);
};

/* A new verb is a file in this folder, and its name here. */
#define VERBS(X) X(run) X(audit) X(list) X(explain) X(report) X(diff) X(witness)

#define DECLARE_VERB(name) extern const struct verb verb_##name;
VERBS(DECLARE_VERB)

/* Prints text that may quote anything, with its control characters escaped but for newlines. */
void cli_show(const char *format, ...) PRINTF(1, 2);
/* Whether the descriptor is a terminal whose user has not asked for plain text. */
bool cli_wants_colour(int fd);
