/* A shell line, only ever judged: it comes back whole, or denied in one line of plain text. */
#include "base/text.h"
#include "world.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_BUF struct buf line = fuzz_text(data, size);
    AUTO(verdict_free) struct verdict verdict = guard_judge(fuzz_guard(), line.data);
    if (verdict.command) {
        AUTO_FREE char *group = str_format("' && {\n%s\n}", line.data);
        REQUIRE(str_starts(verdict.command, "cd -- '") && str_ends(verdict.command, group));
        return 0;
    }
    REQUIRE(verdict.rule && verdict.reason && verdict.advice);
    AUTO_FREE char *message = verdict_message(&verdict);
    REQUIRE(text_is_utf8(message, strlen(message)) && !strpbrk(message, "\n\r\033"));
    return 0;
}
