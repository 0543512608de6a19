/* The one launch point: a finished plan in, a result out. */
#pragma once

#include "launch/plan.h"
#include "launch/result.h"

/*
 * Wraps the command in the fence and supervises it. The plan's folders exist. Returns once no
 * process of the launch is left; every way to end is an outcome.
 */
void launch(const struct launch_plan *plan, struct launch_result *result);
