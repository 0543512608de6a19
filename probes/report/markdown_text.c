#include "report/markdown.h"

#include <string.h>

#include "base/text.h"
#include "report/fold.h"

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

void markdown_header(struct buf *out, const cJSON *records, const char *first, int columns)
{
    buf_addf(out, "| %s |", first);
    EACH_RECORD (record, records) {
        AUTO_FREE char *title = report_title(records, record);
        buf_addc(out, ' ');
        markdown_text(out, title);
        buf_adds(out, " |");
        columns++;
    }
    buf_adds(out, "\n|");
    while (columns-- > 0)
        buf_adds(out, "---|");
    buf_addc(out, '\n');
}

void markdown_claim(struct buf *out, const cJSON *group)
{
    markdown_text(out, probe_text(group->child, "claim"));
    if (!group->child->next)
        return;
    AUTO_FREE char *remark = fold_remark(group);
    buf_addf(out, " <details><summary>%s</summary>", str_trim(remark));
    for (const cJSON *probe = group->child->next; probe; probe = probe->next) {
        markdown_code(out, probe_text(probe, "id"));
        buf_addc(out, ' ');
        markdown_code(out, probe_text(probe, "target"));
        buf_adds(out, probe->next ? "<br>" : "</details>");
    }
}
