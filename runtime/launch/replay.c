#include "launch/replay.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

enum {
    CHUNK = 1 << 16
};

static void give_lines(struct buf *held, bool last, event_sink *sink, void *context)
{
    for (size_t done = 0;;) {
        char *start = held->data + done;
        char *end = memchr(start, '\n', held->len - done);
        if (!end && (done == held->len || (!last && held->len - done < CHUNK))) {
            buf_consume(held, done);
            return;
        }
        size_t len = end ? (size_t)(end - start) : held->len - done;
        for (size_t i = 0; i < len; i++)
            start[i] = (char)(start[i] ? start[i] : ' ');
        start[len] = '\0';
        sink(&(struct event){EVENT_TEXT, .text = start}, context);
        done += len + (end != NULL);
    }
}

void replay_log(const char *path, const struct harness *harness, event_sink *sink, void *context)
{
    AUTO_CLOSE int fd = file_open(path, O_RDONLY, 0, NULL);
    AUTO_BUF struct buf held = {0};
    AUTO_FREE char *detail = NULL;
    struct transcript *transcript = harness ? transcript_open(harness, sink, context) : NULL;
    char chunk[CHUNK];
    for (ssize_t got = 1; fd >= 0 && got > 0;) {
        got = read(fd, chunk, sizeof chunk);
        size_t len = got > 0 ? (size_t)got : 0;
        if (transcript) {
            transcript_feed(transcript, chunk, len);
        } else {
            buf_add(&held, chunk, len);
            give_lines(&held, len == 0, sink, context);
        }
    }
    if (transcript)
        transcript_close(transcript, &detail);
}
