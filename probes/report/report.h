/* Rendering evidence records (docs/evidence-record.md). A record's texts are never trusted. */
#pragma once

#include "base/json.h"

struct report_format {
    const char *name;
    /* `records` is an array of one record or more, which stand side by side. */
    void (*render)(const cJSON *records, struct buf *out);
};

/* Ends with {0}. */
extern const struct report_format report_formats[];

/* An array of the records in these files, in their order. */
cJSON *report_load(const struct strv *paths, struct error *err);

/* The probe with this id in a record, or NULL. */
const cJSON *report_find(const cJSON *record, const char *id);
/* How many of a record's probes have this verdict. */
int report_count(const cJSON *record, const char *verdict);

void report_markdown(const cJSON *records, struct buf *out);
/* What `run` prints when it ends. */
void report_summary(const cJSON *records, struct buf *out);
