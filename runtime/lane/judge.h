/* What a lane's record says of its head: who judged it, and whether it may land. */
#pragma once

#include "lane/lane.h"

/* "approved", "unreviewed", "rejected", "undecided" (no verdict) or "stale" (of another head). */
const char *judge_review(const struct lane *lane, const char *head);

/* Fails, saying why, unless `head` may land. `accepted` holds blockers' ids or kinds; may be NULL.
 */
int judge_landing(const struct lane *lane, const char *head, const struct strv *accepted,
                  struct error *err);

/* Whether a landing has finished with this head, and whether one has pushed it. */
bool judge_landed(const struct lane *lane, const char *head);
bool judge_pushed(const struct lane *lane, const char *head);
/* The head that a landing signed to make `head`; otherwise `head` itself. */
const char *judge_unsigned(const struct lane *lane, const char *head);
/* Whether the branch got to `head` through a launch or a landing, or began there. */
bool judge_knows(const struct lane *lane, const char *head);

bool judge_is_review(const char *role);
