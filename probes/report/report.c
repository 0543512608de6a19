/* The formats, and reading records for them. */
#include <stdlib.h>

#include "report/records.h"

enum {
    RECORD_MAX = 64 << 20,
    SHARDS_MAX = 1000,
};

const struct report_format report_formats[] = {
    {"text", report_summary, report_summary_in_colour},
    {"md", report_markdown},
    {"matrix", report_matrix},
    {"html", report_html},
    {"tap", report_tap},
    {"junit", report_junit},
    {0},
};

static int check_record(const cJSON *record, struct error *err)
{
    double schema = json_number(record, "schema", 0);
    if (schema > 1) {
        error_set(err, "it has schema %g, and this abcd-probe reads schema 1", schema);
        return error_fix(err, "use the abcd-probe that wrote it");
    }
    if (schema != 1 || !cJSON_IsArray(json_get(record, "probes"))) {
        error_set(err, "it is not an evidence record");
        return error_fix(err, "name a file that abcd-probe run --out wrote");
    }
    size_t number = 0;
    EACH_PROBE (probe, record) {
        const char *id = probe_text(probe, "id");
        number++;
        if (!id[0])
            return error_set(err, "probe number %zu has no id", number);
        if (probe_verdict(probe) == VERDICT_COUNT)
            return error_set(err, "the probe %s has no known verdict", id);
        if (report_find(record, id) != probe)
            return error_set(err, "the probe %s is there twice", id);
    }
    return 0;
}

/* How many shards the record's run had, or 0 where it is whole. `index` may be NULL. */
static long shard_count(const cJSON *record, long *index)
{
    char *end;
    long first = strtol(probe_text(record, "shard"), &end, 10);
    long count = *end == '/' ? strtol(end + 1, NULL, 10) : 0;
    if (index)
        *index = first;
    return first >= 1 && first <= count && count <= SHARDS_MAX ? count : 0;
}

static bool same_run(const cJSON *a, const cJSON *b)
{
    static const char *const traits[][2] = {
        {"fence", "kind"}, {"fence", "label"},  {"fence", "command"},        {"versions", "srt"},
        {"machine", "os"}, {"machine", "user"}, {"machine", "distribution"},
    };
    for (size_t i = 0; i < COUNT(traits); i++)
        if (!str_eq(probe_text(json_get(a, traits[i][0]), traits[i][1]),
                    probe_text(json_get(b, traits[i][0]), traits[i][1])))
            return false;
    return shard_count(a, NULL) == shard_count(b, NULL);
}

/* Moves shard `index` of the run of `like` out of `loose`. */
static cJSON *take_shard(cJSON *loose, const cJSON *like, long index)
{
    cJSON *record;
    cJSON_ArrayForEach (record, loose) {
        long own;
        if (same_run(record, like) && shard_count(record, &own) && own == index)
            return cJSON_DetachItemViaPointer(loose, record);
    }
    return NULL;
}

/* Adds the other shards of its run to `whole`. A part must never pass for the whole. */
static int merge_shards(cJSON *whole, cJSON *loose, struct error *err)
{
    long own, count = shard_count(whole, &own);
    for (long index = 1; index <= count; index++) {
        if (index == own)
            continue;
        AUTO_JSON cJSON *shard = take_shard(loose, whole, index);
        if (!shard) {
            error_set(err, "shard %ld/%ld of the run of %s is missing", index, count,
                      probe_text(json_get(whole, "fence"), "label"));
            return error_fix(err, "name every shard of the run, each once");
        }
        for (cJSON *probe; (probe = cJSON_DetachItemFromArray(json_get(shard, "probes"), 0));)
            cJSON_AddItemToArray(json_get(whole, "probes"), probe);
        for (const char *const *key = STR_LIST("seconds", "launches"); *key; key++)
            json_set_number(whole, *key, json_number(whole, *key, 0) + json_number(shard, *key, 0));
    }
    json_set_string(whole, "shard", NULL);
    return check_record(whole, err) < 0 ? error_wrap(err, "the shards do not fit together") : 0;
}

cJSON *report_load(const struct strv *paths, struct error *err)
{
    AUTO_JSON cJSON *loose = cJSON_CreateArray();
    STRV_EACH (path, paths) {
        cJSON *record = json_read(path, RECORD_MAX, err);
        if (!cJSON_AddItemToArray(loose, record))
            return NULL;
        if (check_record(record, err) < 0) {
            error_wrap(err, "%s", path);
            return NULL;
        }
    }
    /* A shard by itself can be looked at, and keeps its mark. */
    if (cJSON_GetArraySize(loose) == 1)
        return STEAL(loose);

    AUTO_JSON cJSON *records = cJSON_CreateArray();
    for (cJSON *record; (record = cJSON_DetachItemFromArray(loose, 0));) {
        cJSON_AddItemToArray(records, record);
        if (shard_count(record, NULL) && merge_shards(record, loose, err) < 0)
            return NULL;
    }
    return STEAL(records);
}
