/* Keeps what a launch prints, and reads from it the progress, the refusals and the denials. */
#pragma once

#include "harness/transcript.h"
#include "launch/refusals.h"
#include "launch/setting.h"
#include "launch/supervise.h"

struct observer {
    const struct site *site;
    const char *program; /* the tool that a refusal on stderr is put down to */
    cJSON *entry;        /* the launch's, in the record */
    struct refusals refusals;
    struct transcript *transcript;  /* NULL for a plain command */
    int logs[2];                    /* of stdout and stderr */
    struct buf lines[STREAM_COUNT]; /* what has come of each stream's current line */
    struct buf fence_said;
    char *last_error; /* the last line on the command's stderr */
};

/* The path of a launch's kept stdout or stderr. */
char *observe_log_path(const struct lane *lane, int number, enum stream stream);

int observer_open(struct observer *observer, const struct setting *setting,
                  const struct harness *harness, struct error *err);
/* A supervision's on_output. */
void observer_feed(enum stream stream, const char *bytes, size_t len, void *observer);
/* Reads the last, unfinished lines. Returns as transcript_close; a plain command has finished. */
enum ending observer_finish(struct observer *observer, char **detail);
void observer_free(struct observer *observer);
