/* Reads the tables in this folder, for the tests and the benchmark. */
#pragma once

#include <string.h>

#include "base/file.h"

/* Appends each line to `lines`, and the id of the heading above it ("" for none) to `rules`. */
static inline int lines_read(const char *path, struct strv *lines, struct strv *rules,
                             struct error *err)
{
    AUTO_BUF struct buf text = {0};
    AUTO_STRV struct strv rows = {0};
    if (file_read(path, 1 << 20, &text, err) < 0)
        return -1;
    strv_split(&rows, text.data, "\n");
    const char *rule = "";
    STRV_EACH (row, &rows) {
        if (str_starts(row, "##")) {
            rule = str_starts(row, "## [") ? row + strlen("## ") : "";
            continue;
        }
        struct buf line = {0};
        for (const char *at = row; *at; at += str_starts(at, "⏎") ? strlen("⏎") : 1)
            buf_addc(&line, str_starts(at, "⏎") ? '\n' : *at);
        strv_take(lines, buf_steal(&line));
        strv_push(rules, rule);
    }
    return 0;
}
