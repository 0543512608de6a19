/* A receipt: one that is accepted is this lane's own, and names commits by hex digits alone. */
#include "launch/receipt.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct lane lane = {.run_id = "1", .name = "fix", .branch = "build/fix/work"};
    AUTO_BUF struct buf text = fuzz_text(data, size);
    for (const char *const *role = STR_LIST("implementer", "reviewer"); *role; role++) {
        AUTO_ERROR struct error err = {0};
        AUTO_JSON cJSON *receipt = receipt_parse(&lane, *role, &text, &err);
        REQUIRE(receipt || err.message);
        REQUIRE(!receipt || str_eq(json_string(receipt, "branch"), lane.branch));
        const cJSON *commit;
        cJSON_ArrayForEach (commit, json_get(receipt, "commits")) {
            const char *id = cJSON_GetStringValue(commit);
            REQUIRE(id && *id && !id[strspn(id, "0123456789abcdef")]);
        }
    }
    return 0;
}
