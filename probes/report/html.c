/*
 * One page: a matrix of probes by record. It is whole without its script, which only filters, and
 * its content security policy lets it load nothing and run no other script.
 */
#include "base/os.h"
#include "report/records.h"

/* page.css and page.js, which the build turns into C. */
extern const unsigned char report_page_css[];
extern const unsigned char report_page_js[];

static void add_element(struct buf *out, const char *open, const char *text, const char *close)
{
    buf_adds(out, open);
    markup_text(out, text);
    buf_adds(out, close);
}

static void add_fence(struct buf *out, const cJSON *record, const char *title)
{
    AUTO_FREE char *tally = record_tally(record);
    AUTO_FREE char *setting = record_setting(record);
    const char *command = json_string(json_get(record, "fence"), "command");
    add_element(out, "<li><h2>", title, "</h2><div class=\"bar\" aria-hidden=\"true\">");
    for (enum verdict verdict = VERDICT_PASS; verdict < VERDICT_COUNT; verdict++)
        buf_addf(out, "<i class=\"%s\" style=\"flex:%zu\"></i>", verdict_names[verdict],
                 record_count(record, verdict));
    add_element(out, "</div><p>", tally, "</p>");
    add_element(out, "<details><summary>How it was run</summary><p>", setting, "</p>");
    if (command)
        add_element(out, "<pre>", command, "</pre>");
    buf_adds(out, "</details></li>\n");
}

static void add_filters(struct buf *out, const cJSON *records)
{
    buf_adds(out, "<form hidden><input type=\"search\" name=\"words\" aria-label=\"Search\" "
                  "placeholder=\"Search ids and claims\">\n");
    for (enum verdict verdict = VERDICT_PASS; verdict < VERDICT_COUNT; verdict++)
        buf_addf(out, "<label><input type=\"checkbox\" name=\"%s\" checked> %s</label>\n",
                 verdict_names[verdict], verdict_names[verdict]);
    if (cJSON_GetArraySize(records) > 1)
        buf_adds(out, "<label><input type=\"checkbox\" name=\"differ\"> only where they "
                      "differ</label>\n");
    buf_adds(out, "<output aria-live=\"polite\"></output></form>\n");
}

/* `fields` holds pairs of a member and its caption. */
static void add_fields(struct buf *out, const cJSON *probe, const char *const *fields)
{
    for (; *fields; fields += 2) {
        if (!probe_text(probe, fields[0])[0])
            continue;
        buf_addf(out, "<dt>%s</dt>", fields[1]);
        add_element(out, "<dd><pre>", probe_text(probe, fields[0]), "</pre></dd>");
    }
}

static void add_details(struct buf *out, const cJSON *records, const cJSON *row)
{
    add_element(out, "<details><summary><code>", probe_text(row, "id"), "</code> ");
    add_element(out, "", probe_text(row, "claim"), "</summary><dl>");
    add_fields(out, row,
               STR_LIST("arrange", "Arrange", "act", "Act", "during", "Meanwhile", "drive",
                        "Launch", "witness", "Witness"));
    buf_adds(out, "</dl>");
    EACH_RECORD (record, records) {
        const cJSON *probe = report_find(record, probe_text(row, "id"));
        if (!probe)
            continue;
        AUTO_FREE char *title = report_title(records, record);
        add_element(out, "<h4>", title, ": ");
        add_element(out, "", probe_text(probe, "verdict"), "</h4><dl>");
        add_fields(out, probe,
                   STR_LIST("reason", "Reason", "control", "Unfenced", "output", "Output",
                            "witnessed", "Witnessed", "rerun", "Rerun"));
        buf_adds(out, "</dl>");
    }
    buf_adds(out, "</details>");
}

static void add_row(struct buf *out, const cJSON *records, const cJSON *row)
{
    buf_adds(out, "<tr class=\"probe\"><th scope=\"row\">");
    add_details(out, records, row);
    buf_adds(out, "</th>");
    EACH_RECORD (record, records) {
        const cJSON *probe = report_find(record, probe_text(row, "id"));
        enum verdict verdict = probe ? probe_verdict(probe) : VERDICT_SKIP;
        buf_addf(out, "<td class=\"%s\">", verdict_names[verdict]);
        add_element(out, "<span>", probe_outcome(probe), "</span>");
        if (verdict == VERDICT_FAIL || verdict == VERDICT_LIMIT)
            buf_addf(out, " <b>%s</b>", verdict_names[verdict]);
        buf_adds(out, "</td>");
    }
    buf_adds(out, "</tr>\n");
}

static void add_table(struct buf *out, const cJSON *records)
{
    buf_adds(out, "<table>\n<thead><tr><th scope=\"col\">Claim</th>");
    EACH_RECORD (record, records) {
        AUTO_FREE char *title = report_title(records, record);
        add_element(out, "<th scope=\"col\">", title, "</th>");
    }
    buf_adds(out, "</tr></thead>\n");
    AUTO_JSON cJSON *rows = records_rows(records);
    const char *topic = NULL;
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        if (!str_eq(topic, probe_text(row, "topic"))) {
            topic = probe_text(row, "topic");
            buf_addf(out, "<tbody><tr class=\"topic\"><th scope=\"rowgroup\" colspan=\"%d\">",
                     cJSON_GetArraySize(records) + 1);
            add_element(out, "<h3>", topic, "</h3> ");
            add_element(out, "", probe_text(row, "why"), "</th></tr>\n");
        }
        add_row(out, records, row);
    }
    buf_adds(out, "</table>\n");
}

void report_html(const cJSON *records, struct buf *out)
{
    AUTO_FREE char *nonce = os_random_hex(16);
    buf_addf(out,
             "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "style-src 'unsafe-inline'; script-src 'nonce-%s'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<title>Fence evidence</title>\n<style>\n%s</style>\n<h1>Fence evidence</h1>\n"
             "<p>Each row is a claim about a fence, tried by abcd-probe and judged from outside. "
             "Open a row for its act, witness and output. A limit is a documented gap; a skip is "
             "not a pass.</p>\n<ul class=\"fences\">\n",
             nonce, (const char *)report_page_css);
    EACH_RECORD (record, records) {
        AUTO_FREE char *title = report_title(records, record);
        add_fence(out, record, title);
    }
    buf_adds(out, "</ul>\n");
    add_filters(out, records);
    add_table(out, records);
    buf_addf(out, "<script type=\"module\" nonce=\"%s\">\n%s</script>\n</html>\n", nonce,
             (const char *)report_page_js);
}
