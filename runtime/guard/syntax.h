/*
 * Shell text as a tree-sitter tree. The grammar is trusted for where statements and words lie;
 * what a word means is read from its text (expand.c), and operators are regrouped (chain.c).
 */
#pragma once

#include <tree_sitter/api.h>

#include "base/mem.h"

/* `text` may differ from what was given, in ways that mean the same to a shell. */
struct source {
    char *text;
    TSTree *tree;
};

struct nodes {
    TSNode *at;
    size_t len;
};

#define AUTO_NODES AUTO(nodes_free)

TSParser *syntax_parser(void);
/* Fails where the text nests too deep or costs too much. A tree with errors is a success. */
int syntax_parse(TSParser *parser, const char *text, struct source *source);
void source_free(struct source *source);

/* Whether the node's type is one of the space-separated `types`. */
bool syntax_is(TSNode node, const char *types);
/* Comments are left out. */
struct nodes syntax_children(TSNode node);
void nodes_free(struct nodes *nodes);

const char *syntax_start(const struct source *source, TSNode node);
const char *syntax_end(const struct source *source, TSNode node);
/* The innermost node of the first error. */
TSNode syntax_error(const struct source *source);
