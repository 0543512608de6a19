/* What the harnesses share. Nothing outside this folder includes it. */
#pragma once

#include "harness/transcript.h"

extern const struct harness claude_harness;
extern const struct harness opencode_harness;

/* The person's own settings (settings.c). */

/* One of our variables; NULL where it is empty. */
const char *settings_variable(const char *name);
/* The folder that `variable` names, or `fallback` below `home`, as a real path. */
char *settings_folder(const char *home, const char *variable, const char *fallback);
/* A JSON object that may hold comments and trailing commas. A missing file is an empty one. */
cJSON *settings_read(const char *folder, const char *name, struct error *err);
/* Writes the project's instructions where the launch can only read them, and returns the path. */
char *settings_write_instructions(const struct harness_request *request, struct error *err);

/* The model's endpoint, from an http or https URL (endpoint.c). */

/* Adds its host, with the port where the URL gives one or the host is this machine. */
int endpoint_allow(const char *url, struct strv *hosts, struct error *err);
bool endpoint_is_local(const char *url);
/* Fails where it is on this machine and nothing listens there. Dials no other host. */
int endpoint_check(const char *url, struct error *err);

/* For a harness's read_line (transcript.c). */

void transcript_emit(struct transcript *transcript, struct event event);
/* Emits a call. One with an `id` is remembered, for transcript_recall. */
void transcript_call(struct transcript *transcript, const char *id, const char *tool,
                     const char *input);
/* Sets the tool and input of `event` from the call `id`, if that is among the latest. */
void transcript_recall(const struct transcript *transcript, const char *id, struct event *event);
/* How the job ends if no more lines come. `detail` may be NULL. */
void transcript_ending(struct transcript *transcript, enum ending ending, const char *detail);
/* The job is under way, so it has not finished. */
void transcript_working(struct transcript *transcript);
/* The ending for an error with this HTTP status (0: none). */
enum ending transcript_ending_for(double status);
