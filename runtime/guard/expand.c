#include "guard/expand.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "guard/braces.h"

struct reader {
    struct scan *scan;
    struct shell shell;
    const struct source *source;
    const char *at;
    const char *end;
    struct buf out; /* with a backslash before each quoted character that braces.c would act on */
};

static void read_text(struct reader *reader, enum reading reading, char closer);

static bool is_name_char(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* '\0' past the end. */
static char peek(const struct reader *reader, size_t ahead)
{
    return (size_t)(reader->end - reader->at) > ahead ? reader->at[ahead] : '\0';
}

static void add_literal(struct reader *reader, char c)
{
    if (strchr("\\*?[]{},~", c))
        buf_addc(&reader->out, '\\');
    buf_addc(&reader->out, c);
}

static void misread(struct reader *reader)
{
    scan_deny(reader->scan, RULE_UNPARSABLE,
              "The guard cannot tell where a word of the line ends.");
    reader->at = reader->end;
}

/* Text such as 'a[$(command)]' runs its command wherever bash takes it for arithmetic. */
static void note_smuggling(struct reader *reader, size_t from)
{
    bool in_index = false;
    char before = '\0';
    for (const char *at = buf_text(&reader->out) + from; *at; at++) {
        if (*at == '\\')
            continue;
        if (*at == '[' || *at == ']')
            in_index = *at == '[' && (in_index || is_name_char(before));
        if (in_index && (*at == '`' || str_starts(at, "$(") || str_eq(at, "$")))
            reader->scan->smuggled = true;
        before = *at;
    }
}

static void read_ansi(struct reader *reader)
{
    static const char letters[] = "abeEfnrtv", bytes[] = "\a\b\033\033\f\n\r\t\v";
    for (reader->at += 2; peek(reader, 0) && peek(reader, 0) != '\''; reader->at++) {
        char c = peek(reader, 0), next = peek(reader, 1);
        if (c == '\\' && next && strchr("01234567xuUc", next))
            scan_deny(reader->scan, RULE_BYTE_ESCAPE,
                      "A $'…' string writes a byte by its code, which hides what the line says.");
        if (c == '\\' && next && strchr(letters, next))
            c = bytes[strchr(letters, *++reader->at) - letters];
        else if (c == '\\' && next && strchr("\\'\"?", next))
            c = *++reader->at;
        add_literal(reader, c);
    }
    if (!peek(reader, 0))
        misread(reader);
    else
        reader->at++;
}

static void read_backticks(struct reader *reader)
{
    AUTO_BUF struct buf code = {0};
    for (reader->at++; peek(reader, 0) && peek(reader, 0) != '`'; reader->at++) {
        if (peek(reader, 0) == '\\' && peek(reader, 1) && strchr("$`\\", peek(reader, 1)))
            reader->at++;
        buf_addc(&code, *reader->at);
    }
    if (!peek(reader, 0)) {
        misread(reader);
        return;
    }
    reader->at++;
    scan_code(reader->scan, reader->shell, buf_text(&code));
    buf_adds(&reader->out, MARK_OUTPUT);
}

/* The bracket that closes the one at `open`, or NULL. */
static const char *closing(const char *open, const char *end)
{
    char closer = *open == '(' ? ')' : ']', quote = '\0';
    int depth = 0;
    for (const char *at = open; at < end; at++) {
        if (*at == '\\' && quote != '\'' && at + 1 < end)
            at++;
        else if (quote)
            quote = *at == quote ? '\0' : quote;
        else if (*at == '\'' || *at == '"')
            quote = *at;
        else if ((depth += (*at == *open) - (*at == closer)) == 0)
            return at;
    }
    return NULL;
}

/* $( ), <( ) or >( ). The tree lacks those in a pattern or a here-document. */
static void read_substitution(struct reader *reader)
{
    const struct source *source = reader->source;
    uint32_t offset = (uint32_t)(reader->at - source->text);
    TSNode node = ts_node_named_descendant_for_byte_range(ts_tree_root_node(source->tree), offset,
                                                          offset + 2);
    const char *start = syntax_start(source, node);
    if (syntax_is(node, "command_substitution process_substitution") &&
        start + strspn(start, " \t\n") == reader->at && syntax_end(source, node) <= reader->end) {
        scan_node(reader->scan, reader->shell, source, node);
        reader->at = syntax_end(source, node);
        return;
    }
    const char *close = closing(reader->at + 1, reader->end);
    if (!close) {
        misread(reader);
        return;
    }
    AUTO_FREE char *code = str_ndup(reader->at + 2, (size_t)(close - reader->at - 2));
    scan_code(reader->scan, reader->shell, code);
    reader->at = close + 1;
}

/* Whether text that bash evaluates could come to more than the numbers written in it. */
static bool holds_names(const char *at, const char *end)
{
    for (; at < end; at++)
        if (isalpha((unsigned char)*at) || strchr("_$`" MARKS, *at))
            return true;
    return false;
}

/* $(( )) or $[ ]. False where the brackets turn out to be a substitution's and a subshell's. */
static bool read_arithmetic(struct reader *reader)
{
    const char *open = reader->at + 1, *close = closing(open, reader->end);
    if (!close || (*open == '(' && closing(open + 1, close) != close - 1))
        return false;
    reader->scan->arithmetic |= holds_names(open, close);
    expand(reader->scan, reader->shell, reader->source, open, close, READ_QUOTED);
    reader->at = close + 1;
    return true;
}

/* Whether ${…} evaluates: an index, a substring's offset, an indirect name or a prompt string. */
static bool evaluates(const char *at, const char *end)
{
    if (at < end && *at == '!')
        return true;
    at += at < end;
    while (at < end && is_name_char(*at))
        at++;
    const char *index_end = at < end && *at == '[' ? closing(at, end) : NULL;
    if (index_end && holds_names(at, index_end))
        return true;
    at = index_end ? index_end + 1 : at;
    if (end - at < 2)
        return false;
    return str_starts(at, "@P") || (*at == ':' && !strchr("-=?+", at[1]) && holds_names(at, end));
}

/*
 * A launch names its temporary folder and its receipt by variables alone, so those two count as
 * fixed, in a line that does nothing with them but read them.
 */
static void add_variable(struct reader *reader, const char *start, size_t len)
{
    AUTO_FREE char *name = str_ndup(start, len);
    const char *line = reader->scan->line;
    const char *value = list_has("TMPDIR ABCD_FENCE_RECEIPT", name) ? getenv(name) : NULL;
    for (const char *at = line; value && (at = strstr(at, name)); at++)
        if (at == line || !(strchr("${", at[-1]) || is_name_char(at[-1])))
            value = NULL;
    if (!value || *value != '/' || strpbrk(value, " \t\n*?["))
        value = MARK_VARIABLE;
    for (; *value; value++)
        add_literal(reader, *value);
}

static void read_braced(struct reader *reader, enum reading reading)
{
    const char *start = reader->at += 2, *name_end = start;
    size_t before = reader->out.len;
    read_text(reader, reading == READ_QUOTED ? READ_QUOTED : READ_TEST, '}');
    reader->scan->arithmetic |= evaluates(start, reader->at);
    note_smuggling(reader, before);
    buf_truncate(&reader->out, before);
    while (name_end < reader->at && is_name_char(*name_end))
        name_end++;
    bool own_value = *name_end == '}' || str_starts(name_end, ":-") || str_starts(name_end, ":?");
    add_variable(reader, start, own_value ? (size_t)(name_end - start) : 0);
}

static void read_dollar(struct reader *reader, enum reading reading)
{
    char next = peek(reader, 1);
    if ((next == '[' || (next == '(' && peek(reader, 2) == '(')) && read_arithmetic(reader)) {
        buf_adds(&reader->out, MARK_VARIABLE);
    } else if (next == '(') {
        read_substitution(reader);
        buf_adds(&reader->out, MARK_OUTPUT);
    } else if (next == '{') {
        read_braced(reader, reading);
    } else if (next == '\'' && reading != READ_QUOTED) {
        read_ansi(reader);
    } else if (next == '"' && reading != READ_QUOTED) {
        reader->at++;
    } else if (is_name_char(next) || (next && strchr("@*#?$!-", next))) {
        size_t len = 1;
        while ((isalpha((unsigned char)next) || next == '_') && is_name_char(peek(reader, len + 1)))
            len++;
        add_variable(reader, reader->at + 1, len);
        reader->at += len + 1;
    } else {
        buf_addc(&reader->out, *reader->at++);
    }
}

static void read_escape(struct reader *reader, enum reading reading)
{
    char next = peek(reader, 1);
    bool escapes = next && (reading != READ_QUOTED || strchr("$`\"\\\n}", next));
    if (next != '\n')
        add_literal(reader, escapes ? next : '\\');
    reader->at += escapes ? 2 : 1;
}

static void read_single_quoted(struct reader *reader)
{
    for (reader->at++; peek(reader, 0) && peek(reader, 0) != '\''; reader->at++)
        add_literal(reader, *reader->at);
    if (!peek(reader, 0))
        misread(reader);
    else
        reader->at++;
}

static void read_piece(struct reader *reader, enum reading reading, char closer)
{
    char c = *reader->at;
    bool quoted = reading == READ_QUOTED;
    if (c == '\\') {
        read_escape(reader, reading);
    } else if (c == '$') {
        read_dollar(reader, reading);
    } else if (c == '`') {
        read_backticks(reader);
    } else if (c == '"' && (!quoted || closer == '}')) {
        reader->at++;
        read_text(reader, READ_QUOTED, '"');
    } else if (quoted) {
        add_literal(reader, *reader->at++);
    } else if (c == '\'') {
        read_single_quoted(reader);
    } else if ((c == '<' || c == '>') && peek(reader, 1) == '(') {
        read_substitution(reader);
        buf_adds(&reader->out, "/dev/fd/63");
    } else if (reading != READ_TEST && strchr("\n;&|<>()", c)) {
        misread(reader); /* the grammar took an operator for part of a word */
    } else {
        buf_addc(&reader->out, *reader->at++);
    }
}

/* Up to and over `closer`, or to the end where that is '\0'. */
static void read_text(struct reader *reader, enum reading reading, char closer)
{
    if (!scan_enter(reader->scan)) {
        reader->at = reader->end;
        return;
    }
    while (reader->at < reader->end && *reader->at != closer && !reader->scan->verdict.rule)
        read_piece(reader, reading, closer);
    if (reader->at < reader->end)
        reader->at++;
    else if (closer)
        misread(reader);
    scan_leave(reader->scan);
}

struct words expand(struct scan *scan, struct shell shell, const struct source *source,
                    const char *start, const char *end, enum reading reading)
{
    struct words words = {0};
    if (end < start || !scan_spend(scan, (size_t)(end - start)))
        return words;
    struct reader reader = {scan, shell, source, start, end};
    buf_adds(&reader.out, "");
    read_text(&reader, reading, '\0');
    note_smuggling(&reader, 0);
    AUTO_FREE char *escaped = buf_steal(&reader.out);
    const char *raw = pool_keep(&scan->pool, str_ndup(start, (size_t)(end - start)));
    if (reading == READ_WORD)
        return braces_expand(scan, raw, escaped);
    words_add(&scan->pool, &words, braces_none(scan, raw, escaped));
    return words;
}
