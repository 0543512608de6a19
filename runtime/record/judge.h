/* What a lane's record says of its head: who judged it, and whether it may land. */
#pragma once

#include "record/record.h"

enum lane_state {
    /* A review's. */
    STATE_UNREVIEWED,
    STATE_APPROVED,
    STATE_REJECTED,
    STATE_UNDECIDED, /* it gave no verdict, or was asked for and has not run */
    STATE_STALE,     /* it was of another head */

    STATE_RUNNING,
    STATE_INTERVIEW,
    STATE_BLOCKED,
    STATE_LANDED,
    STATE_EMPTY,
    STATE_UNJUDGED, /* no launch left this head */
};

extern const char *const state_names[];

enum lane_state judge_review(const struct record *record, const char *head);
enum lane_state judge_state(const struct record *record, const char *head);

/* Fails, saying why, unless `head` may land. `accepted` has blockers' ids or kinds, or is NULL. */
int judge_landing(const struct record *record, const char *head, const struct strv *accepted,
                  struct error *err);

/* Whether a landing has finished with this head, and whether one has pushed it. */
bool judge_landed(const struct record *record, const char *head);
bool judge_pushed(const struct record *record, const char *head);
/* The head that a landing signed to make `head`; otherwise `head` itself. */
const char *judge_unsigned(const struct record *record, const char *head);
/* Whether the last launch left this head, signed since or not; before any, whether it is the base.
 */
bool judge_is_as_left(const struct record *record, const char *head);

bool judge_is_review(const char *role);
/* Whether a launch lets its run go on: it is ok and, where it is a review, approves. */
bool judge_passed(const struct entry *entry);
