#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/opening.h"
#include "cli/render.h"
#include "launch/observe.h"

enum {
    CHUNK = 1 << 16
};

/* Every line gets our own lead, so that an agent's text cannot pass for a heading. */
static void print_led(const char *lead, const char *text)
{
    for (const char *at = text; *at; lead = "    ") {
        size_t len = strcspn(at, "\n");
        AUTO_FREE char *line = str_ndup(at, len);
        AUTO_FREE char *safe = text_escape_lines(line);
        printf("%s%s\n", lead, safe);
        at += len + (at[len] == '\n');
    }
}

static void print_event(const struct event *event, void *context)
{
    (void)context;
    AUTO_FREE char *tool = text_escape(str_or(event->tool, "tool"));
    AUTO_FREE char *call = str_format("  %s: ", tool);
    const char *const leads[] = {"  says: ", call, event->failed ? "    failed: " : "    ",
                                 "    denied: "};
    print_led(leads[event->kind], event->text);
}

static void print_plain(struct buf *held, bool last, const char *lead)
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
        print_led(lead, start);
        done += len + (end != NULL);
    }
}

static void print_stream(const char *path, const struct harness *harness, const char *lead)
{
    AUTO_CLOSE int fd = file_open(path, O_RDONLY, 0, NULL);
    AUTO_BUF struct buf held = {0};
    AUTO_FREE char *detail = NULL;
    struct transcript *transcript = harness ? transcript_open(harness, print_event, NULL) : NULL;
    char chunk[CHUNK];
    for (ssize_t got = 1; fd >= 0 && got > 0 && !ferror(stdout);) {
        got = read(fd, chunk, sizeof chunk);
        size_t len = got > 0 ? (size_t)got : 0;
        if (transcript) {
            transcript_feed(transcript, chunk, len);
        } else {
            buf_add(&held, chunk, len);
            print_plain(&held, len == 0, lead);
        }
    }
    if (transcript)
        transcript_close(transcript, &detail);
}

static int show_log(const char *const *argv, struct error *err)
{
    AUTO_SESSION struct session session = {0};
    AUTO_LANE struct lane lane = {0};
    AUTO_STRV struct strv operands = {0};
    bool raw = false;
    if (cli_parse("log", argv, (struct args_option[]){{"--raw", .flag = &raw}, {0}}, &operands,
                  NULL, err) < 0)
        return EXIT_REFUSED;
    if (operands.len != 1)
        return cli_usage("log", err, "log takes one lane");
    if (cli_enter(&session, NULL, err) < 0 ||
        cli_find_lane(&session, operands.items[0], &lane, err) < 0)
        return EXIT_REFUSED;
    const cJSON *launches = json_get(lane.record, "launches");
    const cJSON *entry;
    int number = 0;
    cJSON_ArrayForEach (entry, launches) {
        const char *runner = str_or(json_string(entry, "runner"), "");
        const char *outcome = str_or(json_string(entry, "outcome"), "");
        AUTO_FREE char *out = observe_log_path(&lane, ++number, STREAM_OUT);
        AUTO_FREE char *errors = observe_log_path(&lane, number, STREAM_ERR);
        cli_print("launch %d, %s (%s): %s", number, str_or(json_string(entry, "role"), ""),
                  str_or(json_string(entry, "command"), runner), outcome);
        print_stream(out, raw || str_eq(outcome, "unparsable") ? NULL : harness_find(runner), "  ");
        print_stream(errors, NULL, "  stderr: ");
        render_detail(entry, cli_print);
    }
    return EXIT_DONE;
}

const struct verb verb_log = {
    "log",
    "Print what a lane's launches said and did",
    "Usage: abcd-fence log [--raw] LANE\n\n"
    "Prints each launch's transcript and stderr, with control characters escaped.\n\n"
    "Options:\n"
    "  --raw  print the harness's own lines, not a reading of them\n\n"
    "Example:\n"
    "  abcd-fence log fix | less\n",
    show_log,
};
