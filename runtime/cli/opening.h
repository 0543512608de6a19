/* How a verb opens its session: the lanes, and the check with its offer to install. */
#pragma once

#include "launch/session.h"

/* Opens the session in the repository around `dir`, and finishes any clean-up that is owed. */
int cli_enter(struct session *session, const char *dir, struct error *err);

/* session_check. Where a part is missing it names the install, and runs it on a typed yes. */
int cli_check(struct session *session, struct error *err);
/* Says that the fence is off, or that its version is untested. */
void cli_announce(const struct session *session);

/* Loads a lane that must exist. cli_take_lane locks it too. */
int cli_find_lane(struct session *session, const char *name, struct lane *lane, struct error *err);
int cli_take_lane(struct session *session, const char *name, struct lane *lane, struct error *err);
