/* A message to the approver: any answer is one line of JSON-RPC, with a result or an error. */
#include "guard/rpc.h"
#include "base/json.h"
#include "world.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_BUF struct buf message = fuzz_text(data, size);
    AUTO_FREE char *answer = rpc_answer(fuzz_guard(), message.data, message.len);
    if (!answer)
        return 0;
    AUTO_JSON cJSON *json = json_parse(answer, strlen(answer), NULL);
    REQUIRE(strchr(answer, '\n') == answer + strlen(answer) - 1);
    REQUIRE(json_get(json, "id") && !json_get(json, "result") != !json_get(json, "error"));
    return 0;
}
