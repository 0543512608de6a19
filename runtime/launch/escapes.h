/*
 * A terminal answers some of what it is shown by typing, and some terminals set the clipboard or
 * write files. So of a fenced terminal's output only text, and the sequences that draw, go through.
 */
#pragma once

#include "base/str.h"

struct escapes {
    char held[64]; /* a sequence or a character that is not whole yet */
    size_t len;
    bool in_string; /* within a title, a clipboard's text or the like, which is dropped */
};

/* Undoes the modes that can go through. */
#define ESCAPES_RESET                                                                              \
    "\033[?1;5;1000;1002;1003;1006;1047;2004;2026l\033[?7;25h\033[4l\033[m\033(B\017\033>"

/*
 * Takes output in any pieces, and appends what may be shown to `screen`. The two questions that
 * programs wait on get a fixed answer, appended to `answers`.
 */
void escapes_filter(struct escapes *state, const char *bytes, size_t len, struct buf *screen,
                    struct buf *answers);
