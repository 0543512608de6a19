/* What a launch printed: whatever it claims, only a bounded list of valid JSON is recorded. */
#include "launch/refusals.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_BUF struct buf text = fuzz_text(data, size);
    AUTO_POLICY struct policy policy = {0};
    policy_add(&policy, RULE_WRITE, "/home/a/lane", "");
    policy_add(&policy, RULE_DENY_WRITE, "/home/a/lane/.git", "");
    policy_add(&policy, RULE_DENY_READ, "/home/a/.ssh", "");
    policy_add(&policy, RULE_HOST, "*.example.test", "");
    AUTO_JSON cJSON *block = cJSON_CreateObject();
    struct refusals refusals = {fence_find(NULL, NULL), &policy, "/home/a/lane", "/home/a", block};
    refusals_read_own_line(&refusals, text.data);
    refusals_read_result(&refusals, "Bash", &(struct event){EVENT_RESULT, .text = text.data});

    const cJSON *list = json_get(block, "refusals"), *refusal;
    REQUIRE(cJSON_GetArraySize(list) <= REFUSALS_MAX);
    cJSON_ArrayForEach (refusal, list)
        REQUIRE(json_string(refusal, "host") || str_starts(json_string(refusal, "path"), "/"));
    AUTO_FREE char *printed = json_print_line(block);
    AUTO_JSON cJSON *again = json_parse(printed, strlen(printed), NULL);
    REQUIRE(again);
    return 0;
}
