#include "guard/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "guard/words.h"

const TSLanguage *tree_sitter_bash(void);

enum {
    TREE_DEPTH_MAX = 400,
    REPAIR_ROUNDS_MAX = 8,
    /* Work is counted, not timed, so that a busy machine gives the same verdict. */
    PROGRESS_REPORTS_MAX = 4000,
    CHUNK_SIZE = 256,
    CHUNKS_MAX = 40000,
};

/* What to do at one byte of the text. */
enum edit {
    EDIT_NONE,
    EDIT_DELETE,
    EDIT_END_COMMAND, /* put a ; before it */
};

struct input {
    const char *text;
    size_t len;
    unsigned chunks;
    unsigned reports;
    char chunk[CHUNK_SIZE];
};

TSParser *syntax_parser(void)
{
    TSParser *parser = ts_parser_new();
    if (!ts_parser_set_language(parser, tree_sitter_bash()))
        BUG("the bash grammar does not fit this tree-sitter");
    return parser;
}

/*
 * To a shell, a carriage return, a form feed and any byte beyond ASCII are plain parts of a word.
 * The grammar takes some for spaces and passes others to isdigit(3), so it is shown a letter for
 * each.
 */
static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *size)
{
    struct input *input = payload;
    (void)point;
    size_t left = offset < input->len && ++input->chunks <= CHUNKS_MAX ? input->len - offset : 0;
    *size = (uint32_t)(left < CHUNK_SIZE ? left : CHUNK_SIZE);
    for (uint32_t i = 0; i < *size; i++) {
        char c = input->text[offset + i];
        input->chunk[i] = (unsigned char)c > 0x7f || c == '\r' || c == '\f' || c == '\v' ? 'x' : c;
    }
    return input->chunk;
}

static bool over_budget(TSParseState *state)
{
    struct input *input = state->payload;
    return ++input->reports > PROGRESS_REPORTS_MAX || input->chunks > CHUNKS_MAX;
}

static TSTree *parse(TSParser *parser, const char *text)
{
    struct input input = {.text = text, .len = strlen(text)};
    ts_parser_reset(parser);
    TSTree *tree = ts_parser_parse_with_options(parser, NULL,
                                                (TSInput){&input, read_chunk, TSInputEncodingUTF8},
                                                (TSParseOptions){&input, over_budget});
    if (input.chunks <= CHUNKS_MAX)
        return tree;
    ts_tree_delete(tree);
    return NULL;
}

/* The grammar reads a backslash-newline inside a word as a space; a shell joins the two halves. */
static void mark_continuations(const struct source *source, char *edits)
{
    TSNode root = ts_tree_root_node(source->tree);
    for (const char *at = source->text; (at = strchr(at, '\\')) && at[1]; at += 2) {
        uint32_t offset = (uint32_t)(at - source->text);
        if (at[1] == '\n' && offset && !isspace((unsigned char)at[-1]) &&
            !syntax_is(ts_node_descendant_for_byte_range(root, offset, offset + 1),
                       "raw_string ansi_c_string comment heredoc_body heredoc_content"))
            edits[offset] = edits[offset + 1] = EDIT_DELETE;
    }
}

static bool line_ends_at(const char *at)
{
    size_t blank = 0;
    while (at[blank] == ' ' || at[blank] == '\t' || str_starts(at + blank, "\\\n"))
        blank += at[blank] == '\\' ? 2 : 1;
    return at[blank] == '\n' || (blank && at[blank] == '#');
}

/* The grammar knows `time` as a program only, which cannot take a compound command. */
static bool is_time_keyword(const char *at)
{
    if (!str_starts(at, "time "))
        return false;
    at += strlen("time") + strspn(at + strlen("time"), " ");
    AUTO_FREE char *next = str_ndup(at, strcspn(at, " \n"));
    return *at == '(' || list_has("{ for while until if case", next);
}

/*
 * After a long pipeline, and before a backslash, the grammar can take the next line for more words
 * of the same command. An explicit ; sets it right. Returns -1 where the tree is too deep.
 */
static int mark_statements(const struct source *source, TSTreeCursor *cursor, int depth,
                           char *edits)
{
    TSNode node = ts_tree_cursor_current_node(cursor);
    if (!ts_tree_cursor_goto_first_child(cursor))
        return 0;
    if (depth > TREE_DEPTH_MAX)
        return -1;
    if (syntax_is(node, "command_name") && is_time_keyword(syntax_start(source, node)))
        memset(edits + ts_node_start_byte(node), EDIT_DELETE, strlen("time"));
    bool one_line = syntax_is(node, "command file_redirect herestring_redirect declaration_command "
                                    "unset_command variable_assignments redirected_statement");
    uint32_t end = 0;
    do {
        TSNode child = ts_tree_cursor_current_node(cursor);
        if (one_line && syntax_is(child, "comment"))
            continue;
        if (one_line && end && line_ends_at(source->text + end))
            edits[end] = EDIT_END_COMMAND;
        end = ts_node_end_byte(child);
        if (mark_statements(source, cursor, depth + 1, edits) < 0)
            return -1;
    } while (ts_tree_cursor_goto_next_sibling(cursor));
    ts_tree_cursor_goto_parent(cursor);
    return 0;
}

/* The text with the grammar's known misreadings edited out, or NULL where it is too deep. */
static char *repair(const struct source *source)
{
    size_t len = strlen(source->text);
    AUTO_FREE char *edits = mem_alloc(len + 1);
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(source->tree));
    int result = mark_statements(source, &cursor, 0, edits);
    ts_tree_cursor_delete(&cursor);
    if (result < 0)
        return NULL;
    mark_continuations(source, edits);

    char *repaired = mem_alloc(2 * len + 1), *out = repaired;
    for (size_t i = 0; i < len; i++) {
        if (edits[i] == EDIT_END_COMMAND)
            *out++ = ';';
        if (edits[i] != EDIT_DELETE)
            *out++ = source->text[i];
    }
    return repaired;
}

int syntax_parse(TSParser *parser, const char *text, struct source *source)
{
    *source = (struct source){str_dup(text)};
    for (int round = 0; source->text && round < REPAIR_ROUNDS_MAX; round++) {
        if (!(source->tree = parse(parser, source->text)))
            break;
        AUTO_FREE char *repaired = repair(source);
        if (str_eq(repaired, source->text))
            return 0;
        source_free(source);
        source->text = STEAL(repaired);
    }
    source_free(source);
    return -1;
}

void source_free(struct source *source)
{
    ts_tree_delete(source->tree);
    free(source->text);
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
