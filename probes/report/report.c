#include "report/report.h"

enum {
    RECORD_MAX = 64 << 20
};

const struct report_format report_formats[] = {
    {"md", report_markdown},
    {"text", report_summary},
    {0},
};

cJSON *report_load(const struct strv *paths, struct error *err)
{
    AUTO_JSON cJSON *records = cJSON_CreateArray();
    STRV_EACH (path, paths) {
        cJSON *record = json_read(path, RECORD_MAX, err);
        if (!record)
            return NULL;
        cJSON_AddItemToArray(records, record);
        if (json_number(record, "schema", 0) != 1 || !cJSON_IsArray(json_get(record, "probes"))) {
            error_set(err, "%s is not an evidence record of schema 1", path);
            error_fix(err, "name a file that abcd-probe run --out wrote");
            return NULL;
        }
    }
    return STEAL(records);
}

const cJSON *report_find(const cJSON *record, const char *id)
{
    const cJSON *probe;
    cJSON_ArrayForEach (probe, json_get(record, "probes"))
        if (str_eq(json_string(probe, "id"), id))
            return probe;
    return NULL;
}

int report_count(const cJSON *record, const char *verdict)
{
    int count = 0;
    const cJSON *probe;
    cJSON_ArrayForEach (probe, json_get(record, "probes"))
        count += str_eq(json_string(probe, "verdict"), verdict);
    return count;
}
