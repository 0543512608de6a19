/* Version 0.1.0 kept its run records in the checkout, where only copies are now. */
#pragma once

#include "git/repo.h"

/*
 * Moves each such record into the store, and says why one is left. It can be killed at any point,
 * and run again.
 */
void migrate_records(const struct repo *repo, void (*say)(const char *format, ...) PRINTF(1, 2));
