/* .abcd/guard.json: it loads or says why not, and what counts as no weaker denies no less. */
#include "fuzz.h"
#include "guard/hazards.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct registry bundled;
    if (!bundled.entries)
        registry_load(&bundled, NULL, NULL);
    AUTO_BUF struct buf text = fuzz_text(data, size);
    AUTO_ERROR struct error err = {0};
    AUTO(registry_free) struct registry registry = {0};
    if (registry_load(&registry, &text, &err) < 0) {
        REQUIRE(str_starts(err.message, REGISTRY_FILE ": "));
        return 0;
    }
    REQUIRE(hazards_covered(&registry, &registry, NULL) == 0);

    AUTO(pool_free) struct pool pool = {0};
    struct word forced[] = {word_of("push"), word_of("origin"), word_of("-f")};
    bool denies = hazards_match(&registry, &pool, "git", (struct words){forced, COUNT(forced)});
    REQUIRE(denies || hazards_covered(&registry, &bundled, NULL) < 0);
    return 0;
}
