/* A lane's record in words. */
#pragma once

#include "lane/lane.h"

/* cli_print or cli_say. */
typedef void line_printer(const char *format, ...) PRINTF(1, 2);

/* Its outcome, commits and refusals; `whole` adds the rest of the fence block. */
void render_launch(const cJSON *entry, const char *home, bool whole, line_printer *print);
void render_refusals(const cJSON *entry, const char *home, line_printer *print);
/* Why it ended as it did, and the fix, where the entry has them. */
void render_detail(const cJSON *entry, line_printer *print);
void render_blockers(const struct lane *lane, line_printer *print);

/* A word or two: running, blocked, landed, ready, rejected… */
const char *render_state(const struct lane *lane, const char *head);
/* The command that a person would type next. */
char *render_next(const struct lane *lane, const char *head);
/* The last launch's entry, or NULL. */
const cJSON *render_last_launch(const struct lane *lane);

/* One line of a table of lanes: name, state, last outcome, commits, refusals. */
#define RENDER_ROW "%-34s %-11s %-13s %7s %7s"
void render_row(const struct lane *lane, const char *head, line_printer *print);
