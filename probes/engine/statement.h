/*
 * Cutting a topic's text into statements, without a shell, so that reading it runs nothing. A
 * statement is a line of quoted words, or a function, whose body is kept as it stands.
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

struct statement {
    size_t line;
    struct strv words; /* of a function, its name alone */
    char *body;        /* of a function; otherwise NULL */
    size_t expansions; /* how many "$" among the words a shell would expand */
};

#define AUTO_STATEMENT AUTO(statement_free)
void statement_free(struct statement *statement);

struct cursor {
    const char *at;
    size_t line; /* from 1 */
};

/* Returns 1 with the next statement, 0 at the end, or -1 with `statement->line` set. */
int statement_next(struct cursor *cursor, struct statement *statement, struct error *err);
