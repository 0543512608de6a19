/* The scorecard: what a person asks of a fence, and what a record answers. */
#pragma once

#include "report/records.h"

struct question {
    const char *id;
    const char *text;
    const char *answers[VERDICT_COUNT]; /* by the verdict that decides: see struct score */
};

/* Every probe counts towards exactly one. Ends with {0}. */
extern const struct question questions[];

struct score {
    /* The worst among its probes: fail, inconclusive, limit, then pass. Skip: none was tried. */
    enum verdict verdict;
    const char *answer;
    size_t counts[VERDICT_COUNT];
};

const struct question *question_of(const cJSON *probe);
/* False only for the question that gathers the rest, where no record has such a probe. */
bool question_shown(const struct question *question, const cJSON *records);
struct score score_of(const cJSON *record, const struct question *question);

/* One record's scorecard, a line for each question. */
void score_lines(const cJSON *records, const cJSON *record, struct strv *lines);
/* The scorecard as a Markdown table, with a line on how to read it. */
void score_markdown(const cJSON *records, struct buf *out);
