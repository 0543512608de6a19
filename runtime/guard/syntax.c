#include "guard/syntax.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "guard/view.h"
#include "guard/words.h"

const TSLanguage *tree_sitter_bash(void);

enum {
    /* Work is counted, not timed, so that a busy machine gives the same verdict. */
    ROUNDS_MAX = 100,
    PROGRESS_REPORTS_MAX = 4000,
    CHUNK_SIZE = 256,
    CHUNKS_MAX = 40000,
};

struct input {
    const char *text;
    size_t len;
    unsigned chunks;
    unsigned reports;
};

TSParser *syntax_parser(void)
{
    TSParser *parser = ts_parser_new();
    if (!ts_parser_set_language(parser, tree_sitter_bash()))
        BUG("the bash grammar does not fit this tree-sitter");
    return parser;
}

static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *size)
{
    struct input *input = payload;
    (void)point;
    size_t left = offset < input->len && ++input->chunks <= CHUNKS_MAX ? input->len - offset : 0;
    *size = (uint32_t)(left < CHUNK_SIZE ? left : CHUNK_SIZE);
    return left ? input->text + offset : "";
}

static bool over_budget(TSParseState *state)
{
    struct input *input = state->payload;
    return ++input->reports > PROGRESS_REPORTS_MAX || input->chunks > CHUNKS_MAX;
}

int syntax_parse(TSParser *parser, const char *text, struct source *source)
{
    *source = (struct source){str_dup(text)};
    view_start(source);
    struct input input = {0};
    enum view_result result = VIEW_CHANGED;
    for (int round = 0; result == VIEW_CHANGED && round < ROUNDS_MAX; round++) {
        input.text = source->view;
        input.len = strlen(source->view);
        ts_parser_reset(parser);
        ts_tree_delete(source->tree);
        source->tree = ts_parser_parse_with_options(
            parser, NULL, (TSInput){&input, read_chunk, TSInputEncodingUTF8},
            (TSParseOptions){&input, over_budget});
        if (!source->tree || input.chunks > CHUNKS_MAX)
            break;
        result = view_correct(source);
    }
    if (result == VIEW_SETTLED)
        return 0;
    source_free(source);
    return -1;
}

void source_free(struct source *source)
{
    ts_tree_delete(source->tree);
    free(source->text);
    free(source->view);
    free(source->heredocs);
    *source = (struct source){0};
}

bool syntax_is(TSNode node, const char *types)
{
    return !ts_node_is_null(node) && list_has(types, ts_node_type(node));
}

struct nodes syntax_children(TSNode node)
{
    struct nodes children = {0};
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (!syntax_is(child, "comment"))
            *APPEND(children.at, children.len) = child;
    }
    ts_tree_cursor_delete(&cursor);
    return children;
}

void nodes_free(struct nodes *nodes)
{
    free(nodes->at);
}

const char *syntax_start(const struct source *source, TSNode node)
{
    return source->text + ts_node_start_byte(node);
}

const char *syntax_end(const struct source *source, TSNode node)
{
    return source->text + ts_node_end_byte(node);
}

TSNode syntax_error(const struct source *source)
{
    TSNode node = ts_tree_root_node(source->tree);
    for (;;) {
        AUTO_NODES struct nodes children = syntax_children(node);
        size_t i = 0;
        while (i < children.len && !ts_node_has_error(children.at[i]))
            i++;
        if (i == children.len)
            return node;
        node = children.at[i];
    }
}
