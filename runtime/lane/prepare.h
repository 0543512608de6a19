/* What is done to a lane before a launch, and undone after it. */
#pragma once

#include "inspect/inspect.h"
#include "lane/lane.h"

/*
 * Shields the repository, and notes how it stands. Nothing that it does needs undoing. `scratch` is
 * a folder that no launch can write.
 */
int lane_prepare(const struct lane *lane, const char *const *protected_names, const char *scratch,
                 struct snapshot *before, struct findings *findings, struct error *err);

/* Once the snapshot is on disk: creates all that the policy grants or denies in the lane. */
int lane_arm(const struct lane *lane, const struct snapshot *before, struct error *err);
/* Removes that again, however the launch ended. */
void lane_disarm(const struct lane *lane, const struct snapshot *before,
                 const struct findings *findings);
