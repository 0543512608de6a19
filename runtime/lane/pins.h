/*
 * Refs below refs/abcd-fence/<run-id>/ that keep the person's git gc from pruning what a lane needs
 * and its branch does not reach: a base that it was rebased off, and the commits that a private
 * lane's other branches, tags and stash stand on.
 */
#pragma once

#include "lane/lane.h"

int pins_add(const struct lane *lane, const char *head, struct error *err);
int pins_remove(const struct lane *lane, struct error *err);
