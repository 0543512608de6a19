/* Text that stays text in Markdown, table cells included. */
#pragma once

#include "base/str.h"

/* NULL adds nothing. */
void markdown_text(struct buf *out, const char *text);
/* An inline code span, on one line. */
void markdown_code(struct buf *out, const char *text);
void markdown_block(struct buf *out, const char *language, const char *text);
