#include "launch/receipt.h"

#include <fcntl.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "lane/commits.h"
#include "lane/git.h"
#include "lane/judge.h"
#include "lane/scrub.h"

struct field {
    const char *name;
    cJSON_bool (*is)(const cJSON *value);
    const char *type;
    bool required;
};

static const struct field receipt_fields[] = {
    {"schema_version", cJSON_IsNumber, "a number", true},
    {"run_id", cJSON_IsString, "a string", true},
    {"lane", cJSON_IsString, "a string", true},
    {"branch", cJSON_IsString, "a string", true},
    {"commits", cJSON_IsArray, "a list", true},
    {"definition_of_done", cJSON_IsObject, "an object"},
    {"report", cJSON_IsString, "a string"},
    {"verdict", cJSON_IsString, "a string"},
    {0},
};

static const struct field done_fields[] = {
    {"command", cJSON_IsString, "a string", true},
    {"exit_code", cJSON_IsNumber, "a number", true},
    {"output", cJSON_IsString, "a string"},
    {0},
};

static int check_fields(const cJSON *object, const struct field *fields, struct error *err)
{
    if (!cJSON_IsObject(object))
        return error_set(err, "it is not a JSON object");
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        const struct field *field = fields;
        while (field->name && !str_eq(field->name, member->string))
            field++;
        if (!field->name)
            return error_set(err, "\"%.60s\" is not one of its keys", member->string);
        if (!field->is(member))
            return error_set(err, "%s must be %s", field->name, field->type);
    }
    for (; fields->name; fields++)
        if (fields->required && !json_get(object, fields->name))
            return error_set(err, "it has no %s", fields->name);
    return 0;
}

static int check_values(const struct lane *lane, const char *role, const cJSON *receipt,
                        struct error *err)
{
    const char *const expected[][2] = {
        {"run_id", lane->run_id}, {"lane", lane->name}, {"branch", str_or(lane->branch, "")}};
    if (json_number(receipt, "schema_version", 0) != 1)
        return error_set(err, "schema_version must be 1");
    for (size_t i = 0; i < COUNT(expected); i++)
        if (!str_eq(json_string(receipt, expected[i][0]), expected[i][1]))
            return error_set(err, "%s must be \"%s\"", expected[i][0], expected[i][1]);
    if (judge_is_review(role) &&
        !str_in(json_string(receipt, "verdict"), STR_LIST("approve", "reject")))
        return error_set(err, "verdict must be \"approve\" or \"reject\"");
    const cJSON *commits = json_get(receipt, "commits");
    const cJSON *commit;
    cJSON_ArrayForEach (commit, commits) {
        const char *id = str_or(cJSON_GetStringValue(commit), "");
        size_t len = strspn(id, "0123456789abcdef");
        if (id[len] || len < 7 || len > GIT_ID_LEN)
            return error_set(err, "commits must list commit ids");
    }
    return 0;
}

cJSON *receipt_parse(const struct lane *lane, const char *role, const struct buf *text,
                     struct error *err)
{
    AUTO_JSON cJSON *receipt = json_parse(buf_text(text), text->len, err);
    const cJSON *done = json_get(receipt, "definition_of_done");
    if (!receipt || check_fields(receipt, receipt_fields, err) < 0 ||
        (done && check_fields(done, done_fields, err) < 0) ||
        check_values(lane, role, receipt, err) < 0)
        return NULL;
    return STEAL(receipt);
}

int receipt_collect(const struct lane *lane, cJSON *entry, struct error *err)
{
    AUTO_FREE char *path = path_join(lane->receipt_dir, "receipt.json");
    AUTO_BUF struct buf text = {0};
    AUTO_STRV struct strv ids = {0};
    const char *role = json_string(entry, "role");
    scrub_restore_access(AT_FDCWD, lane->receipt_dir);
    json_set_string(entry, "receipt", path_exists(path) ? "invalid" : "missing");
    if (!path_exists(path))
        return 0;
    AUTO_JSON cJSON *receipt = file_read_untrusted(path, RECEIPT_MAX, &text, err) < 0
                                   ? NULL
                                   : receipt_parse(lane, role, &text, err);
    if (!receipt)
        return error_wrap(err, "the receipt");
    json_strings(json_get(receipt, "commits"), &ids);
    if (!commits_in_history(lane->repo, &ids, str_or(json_string(entry, "head"), lane->base)))
        return error_set(err, "the receipt names a commit that is not on the lane's branch");

    const cJSON *done = json_get(receipt, "definition_of_done");
    json_set_string(entry, "receipt", "valid");
    json_set_string(entry, "report", json_string(receipt, "report"));
    if (done)
        json_set(entry, "definition_of_done", cJSON_Duplicate(done, true));
    if (judge_is_review(role))
        json_set_string(entry, "verdict", json_string(receipt, "verdict"));
    return 0;
}
