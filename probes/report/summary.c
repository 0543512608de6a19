#include "base/text.h"
#include "engine/verdict.h"
#include "report/report.h"

static void add_member(struct buf *out, const char *lead, const cJSON *probe, const char *key)
{
    AUTO_FREE char *safe = text_escape(str_or(json_string(probe, key), ""));
    if (*safe)
        buf_addf(out, "%s%s\n", lead, safe);
}

void report_summary(const cJSON *records, struct buf *out)
{
    const cJSON *record, *probe;
    cJSON_ArrayForEach (record, records) {
        cJSON_ArrayForEach (probe, json_get(record, "probes")) {
            if (!verdict_is_bad(probe))
                continue;
            buf_adds(out, json_string(probe, "verdict"));
            add_member(out, " ", probe, "id");
            add_member(out, "  claim:     ", probe, "claim");
            add_member(out, "  reason:    ", probe, "reason");
            add_member(out, "  output:    ", probe, "output");
            add_member(out, "  witnessed: ", probe, "witnessed");
            add_member(out, "  rerun:     ", probe, "rerun");
        }
        buf_addf(out, "%d pass, %d limit, %d fail, %d inconclusive, %d skip in %.1f s\n",
                 report_count(record, "pass"), report_count(record, "limit"),
                 report_count(record, "fail"), report_count(record, "inconclusive"),
                 report_count(record, "skip"), json_number(record, "seconds", 0));
    }
}
