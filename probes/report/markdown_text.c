#include "report/markdown.h"

#include <string.h>

#include "base/text.h"

static char *one_line(const char *text)
{
    AUTO_STRV struct strv words = {0};
    strv_split(&words, text, " \t\n");
    AUTO_FREE char *line = strv_join(&words, " ");
    return text_escape(line);
}

void markdown_text(struct buf *out, const char *text)
{
    AUTO_FREE char *line = one_line(text);
    for (const char *at = line; *at; at++) {
        if (strchr("\\`*_[]<>|~&$", *at))
            buf_addc(out, '\\');
        buf_addc(out, *at);
    }
}

/* More backticks than `text` has in a row, and `least` or more. */
static char *ticks_around(const char *text, size_t least)
{
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        if (strspn(at, "`") >= least)
            least = strspn(at, "`") + 1;
    return memset(mem_alloc(least + 1), '`', least);
}

void markdown_code(struct buf *out, const char *text)
{
    AUTO_FREE char *line = one_line(text);
    AUTO_FREE char *ticks = ticks_around(line, 1);
    const char *padding = ticks[1] ? " " : "";
    if (!*line)
        return;
    buf_addf(out, "%s%s", ticks, padding);
    for (const char *at = line; *at; at++) {
        /* A backslash of the text's own would undo the one that keeps a bar in its cell. */
        if (*at == '|')
            buf_adds(out, at > line && at[-1] == '\\' ? " \\" : "\\");
        buf_addc(out, *at);
    }
    buf_addf(out, "%s%s", padding, ticks);
}

void markdown_block(struct buf *out, const char *language, const char *text)
{
    AUTO_FREE char *safe = str_trim(text_escape_lines(text));
    AUTO_FREE char *ticks = ticks_around(safe, 3);
    buf_addf(out, "%s%s\n%s\n%s\n\n", ticks, language, safe, ticks);
}
