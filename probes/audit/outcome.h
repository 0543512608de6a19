/* What an audit found, as JSON and for a terminal, with the settings that hide what is exposed. */
#pragma once

#include "audit/search.h"
#include "engine/subject.h"

/* As docs/records.md describes it. `checkout` may be NULL. */
cJSON *outcome_json(const struct subject *subject, const char *checkout,
                    const struct search *search);
/* The same for a person. Every path in it is escaped. */
void outcome_text(const cJSON *outcome, const char *home, struct buf *out);
