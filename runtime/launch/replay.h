/* Reads back what a launch printed, in bounded memory. It is untrusted. */
#pragma once

#include "harness/transcript.h"

/*
 * Gives `sink` the events of a log that is `harness`'s transcript. For NULL, each line is one
 * EVENT_TEXT. A log that is not there has none.
 */
void replay_log(const char *path, const struct harness *harness, event_sink *sink, void *context);
