/* What a lane's record says of lanes.check. */
#pragma once

#include "record/record.h"

#define ROLE_CHECK "check" /* of the launch, and the kind of its blocker */

enum check_state {
    CHECK_UNSET,
    CHECK_DUE, /* this command has not judged this head */
    CHECK_PASSED,
    CHECK_FAILED,
};

extern const char *const check_names[];

/* `command` is lanes.check, or NULL. */
enum check_state check_state(const struct record *record, const char *head, const char *command);

/* Whether this is a check that ran, and failed or timed out. */
bool check_failed(const struct entry *entry);
/* The last check that passed or failed, or NULL. */
const struct entry *check_last(const struct record *record);

/* After a launch: the blocker stands exactly where the last check failed on the head it left. */
void check_settle(struct record *record);
