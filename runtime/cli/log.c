#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/cli.h"
#include "cli/render.h"
#include "cli/session.h"
#include "launch/replay.h"
#include "record/store.h"
#include "run/lanes.h"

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

static void print_line(const struct event *event, void *lead)
{
    print_led(lead, event->text);
}

static void print_launch(const struct record *record, const struct entry *entry, bool raw)
{
    const char *runner = str_or(entry->runner, "");
    const struct harness *harness =
        raw || entry->result.outcome == OUTCOME_UNPARSABLE ? NULL : harness_find(runner);
    AUTO_FREE char *out = store_launch_path(record, entry->number, "out");
    AUTO_FREE char *errors = store_launch_path(record, entry->number, "err");
    cli_print("launch %d, %s (%s): %s", entry->number, str_or(entry->role, ""),
              str_or(entry->command, runner), outcome_names[entry->result.outcome]);
    replay_log(out, harness, harness ? print_event : print_line, "  ");
    replay_log(errors, NULL, print_line, "  stderr: ");
    render_detail(&entry->result, cli_print);
}

static int show_log(const char *const *argv, struct error *err)
{
    AUTO_SESSION struct session session = {0};
    AUTO_RECORD struct record record = {0};
    AUTO_STRV struct strv operands = {0};
    bool raw = false;
    if (cli_parse("log", argv, (struct args_option[]){{"--raw", .flag = &raw}, {0}}, &operands,
                  NULL, err) < 0)
        return EXIT_REFUSED;
    if (operands.len != 1)
        return cli_usage("log", err, "log takes one lane");
    if (cli_enter(&session, NULL, err) < 0 ||
        lanes_find(&session, operands.items[0], &record, err) < 0)
        return EXIT_REFUSED;
    LIST_EACH (entry, record.launches)
        if (!ferror(stdout))
            print_launch(&record, entry, raw);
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
