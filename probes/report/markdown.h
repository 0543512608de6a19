/* Text that stays text in Markdown, table cells included. */
#pragma once

#include "base/json.h"

/* NULL adds nothing. */
void markdown_text(struct buf *out, const char *text);
/* An inline code span, on one line. */
void markdown_code(struct buf *out, const char *text);
void markdown_block(struct buf *out, const char *language, const char *text);

/* A table's head: the cells `first`, which are `columns` many, then one for each record. */
void markdown_header(struct buf *out, const cJSON *records, const char *first, int columns);
/* The claim of a group of fold_rows, for a cell; the rest of its probes open below it. */
void markdown_claim(struct buf *out, const cJSON *group);
