/* The settings that bare srt gets in a world. */
#pragma once

#include "engine/world.h"

/*
 * Writes settings.json among the notes, where the fence under test is bare srt: the reference
 * policy, or the person's own with their home and their present folder moved into the world.
 */
int settings_write(const struct world *world, struct error *err);
