/* Several records side by side, in Markdown. */
#include "report/fold.h"
#include "report/markdown.h"
#include "report/score.h"

static void add_fences(struct buf *out, const cJSON *records)
{
    buf_adds(out, "| Fence | Verdicts | Run on |\n|---|---|---|\n");
    EACH_RECORD (record, records) {
        AUTO_STRV struct strv cells = {0};
        strv_take(&cells, report_title(records, record));
        strv_take(&cells, record_tally(record));
        strv_take(&cells, record_setting(record));
        STRV_EACH (cell, &cells) {
            buf_adds(out, "| ");
            markdown_text(out, cell);
            buf_addc(out, ' ');
        }
        buf_adds(out, "|\n");
    }
}

static void add_heading(struct buf *out, const cJSON *records, const char *topic)
{
    buf_adds(out, "\n### ");
    markdown_text(out, str_or(topic, "Probes"));
    buf_adds(out, "\n\n");
    markdown_header(out, records, "Claim", 1);
}

static void add_row(struct buf *out, const cJSON *records, const cJSON *group)
{
    const cJSON *row = group->child;
    buf_adds(out, "| ");
    markdown_code(out, probe_text(row, "id"));
    buf_addc(out, ' ');
    markdown_claim(out, group);
    buf_adds(out, " |");
    EACH_RECORD (record, records) {
        const cJSON *probe = report_find(record, probe_text(row, "id"));
        enum verdict verdict = probe_verdict(probe);
        const char *stress = verdict == VERDICT_FAIL || verdict == VERDICT_LIMIT ? "**" : "";
        buf_addf(out, " %s", stress);
        markdown_text(out, probe_outcome(probe));
        buf_addf(out, "%s%s |", stress, verdict == VERDICT_LIMIT ? " (limit)" : "");
    }
    buf_addc(out, '\n');
}

static int times_tried(const cJSON *records, const cJSON *row)
{
    int count = 0;
    EACH_RECORD (record, records)
        count += probe_verdict(report_find(record, probe_text(row, "id"))) < VERDICT_SKIP;
    return count;
}

void report_matrix(const cJSON *records, struct buf *out)
{
    score_markdown(records, out);
    add_fences(out, records);
    buf_adds(out, "\nA bold outcome contradicts the claim; a limit is a documented gap. Probes "
                  "that no fence tried are left out.\n");
    AUTO_JSON cJSON *rows = records_rows(records);
    const char *topic = NULL;
    AUTO_JSON cJSON *groups = fold_rows(records, rows, true);
    const cJSON *group;
    cJSON_ArrayForEach (group, groups) {
        const cJSON *row = group->child;
        if (!times_tried(records, row))
            continue;
        if (!str_eq(topic, probe_text(row, "topic")))
            add_heading(out, records, probe_text(row, "topic"));
        topic = probe_text(row, "topic");
        add_row(out, records, group);
    }
}
