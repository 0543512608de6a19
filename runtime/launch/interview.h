/* An interviewer works in the checkout, and may change one file: its record. */
#pragma once

#include "launch/session.h"

/* The real path of the record's folder, where that is one that an interviewer may be given. */
char *interview_folder(const struct session *session, const char *record, struct error *err);

/* Fills `stamps` with everything in the record's folder; of the record, only that it is a file. */
int interview_stamp(const char *record, struct strv *stamps, struct error *err);
/* Fails, naming them, where anything else was added, changed or removed. */
int interview_check(const char *record, const struct strv *before, struct error *err);
