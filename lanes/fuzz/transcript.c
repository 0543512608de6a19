/* A harness's output: the events are the same however the stream is cut into pieces. */
#include "harness/transcript.h"
#include "fuzz.h"

static void note(const struct event *event, void *context)
{
    REQUIRE(event->text);
    REQUIRE(event->usage.cost_usd >= 0 && event->usage.input_tokens >= 0 && event->pause_ms >= 0);
    buf_addf(context, "%d %d %s|%s|%s|%s\n", event->kind, event->failed, str_or(event->tool, ""),
             event->text, str_or(event->input, ""), str_or(event->failed_path, ""));
}

static char *read_in_pieces(const struct harness *harness, const char *bytes, size_t size,
                            size_t piece)
{
    struct buf seen = {0};
    struct transcript *transcript = transcript_open(harness, note, &seen);
    for (size_t at = 0; at < size; at += piece)
        transcript_feed(transcript, bytes + at, size - at < piece ? size - at : piece);
    AUTO_FREE char *detail = NULL;
    enum ending ending = transcript_close(transcript, &detail);
    buf_addf(&seen, "%d %s", ending, str_or(detail, ""));
    return buf_steal(&seen);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (const struct harness *const *harness = harnesses; *harness; harness++) {
        AUTO_FREE char *whole = read_in_pieces(*harness, (const char *)data, size, size);
        AUTO_FREE char *cut = read_in_pieces(*harness, (const char *)data, size, 1 + size % 61);
        REQUIRE(str_eq(whole, cut));
    }
    return 0;
}
