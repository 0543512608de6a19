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

void replay_read(struct replay *replay)
{
    AUTO_CLOSE int fd = file_open(replay->path, O_RDONLY, 0, NULL);
    char chunk[CHUNK];
    if (replay->harness && !replay->transcript)
        replay->transcript = transcript_open(replay->harness, replay->sink, replay->context);
    for (ssize_t got; fd >= 0 && (got = pread(fd, chunk, CHUNK, replay->offset)) > 0;) {
        replay->offset += got;
        if (replay->transcript) {
            transcript_feed(replay->transcript, chunk, (size_t)got);
        } else {
            buf_add(&replay->held, chunk, (size_t)got);
            give_lines(&replay->held, false, replay->sink, replay->context);
        }
    }
}

void replay_finish(struct replay *replay)
{
    AUTO_FREE char *detail = NULL;
    replay_read(replay);
    if (replay->transcript)
        transcript_close(STEAL(replay->transcript), &detail);
    if (replay->held.len)
        give_lines(&replay->held, true, replay->sink, replay->context);
    buf_free(&replay->held);
}
