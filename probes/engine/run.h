/* Running probes against a fence, into an evidence record (docs/records.md). */
#pragma once

#include "engine/catalogue.h"
#include "engine/subject.h"

struct run_request {
    const struct subject *subject;
    const struct catalogue *catalogue;
    const char *scratch; /* where the scratch folder goes, or NULL */
    const char *shard;   /* "I/N" for the record, or NULL */
    const char *options; /* what else a command needs to run one of these probes again */
    int jobs;
    bool named;     /* patterns chose the probes, so slow ones run too */
    bool apart;     /* one launch for each probe */
    bool fail_fast; /* probes that have not run by the first bad verdict are skipped */
    /* Shown each probe's object as its verdict comes in; may be NULL. */
    void (*progress)(const cJSON *probe, size_t done, size_t total);
};

/* NULL where the fence cannot start a command, or a signal ended the run. Leaves nothing behind. */
cJSON *run_probes(const struct run_request *request, struct error *err);
