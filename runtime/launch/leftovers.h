/* What would be lost with a lane. */
#pragma once

#include "launch/session.h"

/* Fails, saying what it is, where the lane holds commits or changes that exist nowhere else. */
int leftovers_refuse(struct session *session, const struct lane *lane, struct error *err);
