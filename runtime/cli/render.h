/* A lane's record in words. */
#pragma once

#include "record/record.h"

/* cli_print or cli_say. */
typedef void line_printer(const char *format, ...) PRINTF(1, 2);

/* Its outcome, commits and refusals; `whole` adds the rest of the fence block. */
void render_launch(const struct entry *entry, const char *home, bool whole, line_printer *print);
void render_refusals(const struct launch_result *result, const char *home, line_printer *print);
/* Why it ended as it did, and the fix, where the result has them. */
void render_detail(const struct launch_result *result, line_printer *print);
/* The blockers, then the notices. */
void render_blockers(const struct record *record, line_printer *print);
void render_notices(const struct record *record, line_printer *print);
