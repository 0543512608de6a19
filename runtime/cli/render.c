#include "cli/render.h"

#include "base/path.h"
#include "base/text.h"
#include "lane/judge.h"

enum {
    REPORT_SHOWN = 600
};

static const char *text_of(const cJSON *object, const char *key)
{
    return str_or(json_string(object, key), "");
}

static void print_lines(line_printer *print, const char *label, const char *text)
{
    AUTO_STRV struct strv lines = {0};
    strv_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.len; i++)
        print("  %-8s %s", i ? "" : label, lines.items[i]);
}

static void print_list(line_printer *print, const char *label, const cJSON *list)
{
    AUTO_STRV struct strv items = {0};
    json_strings(list, &items);
    AUTO_FREE char *joined = strv_join(&items, ", ");
    print("  %-8s %s", label, str_or(joined, "none"));
}

void render_refusals(const cJSON *entry, const char *home, line_printer *print)
{
    const cJSON *fence = json_get(entry, "fence");
    const cJSON *refusals = json_get(fence, "refusals");
    const cJSON *item;
    cJSON_ArrayForEach (item, refusals) {
        AUTO_FREE char *what =
            json_get(item, "host")
                ? str_format("%s:%g", text_of(item, "host"), json_number(item, "port", 0))
                : path_abbreviate(text_of(item, "path"), home);
        AUTO_BUF struct buf more = {0};
        if (json_string(item, "tool"))
            buf_addf(&more, " (%s)", text_of(item, "tool"));
        if (json_number(item, "count", 1) > 1)
            buf_addf(&more, ", %.0f times", json_number(item, "count", 1));
        if (str_ends(what, "/packed-refs.lock"))
            buf_adds(&more, "; harmless, git tries this at a commit");
        print("  refused  %s %s%s", text_of(item, "kind"), what, buf_text(&more));
        if (json_string(item, "allow"))
            print("           to allow it, in ~/.abcd.noindex/config.json: %s",
                  text_of(item, "allow"));
    }
    if (json_get(fence, "refusals_unlisted"))
        print("  refused  %.0f more, not listed", json_number(fence, "refusals_unlisted", 0));
    const cJSON *denials = json_get(entry, "denials");
    cJSON_ArrayForEach (item, denials)
        print("  denied   [%s] %s", text_of(item, "rule"), text_of(item, "command"));
}

void render_detail(const cJSON *entry, line_printer *print)
{
    print_lines(print, "why", json_string(entry, "detail"));
    print_lines(print, "fix", json_string(entry, "fix"));
}

static void render_fence(const cJSON *entry, line_printer *print)
{
    const cJSON *fence = json_get(entry, "fence");
    const cJSON *item;
    if (str_eq(json_string(fence, "mechanism"), "none"))
        print("  fence    none: runner.sandbox.off was set");
    if (json_get(fence, "version")) {
        print("  fence    %s %s (%s), policy %.12s", text_of(fence, "mechanism"),
              text_of(fence, "version"), json_true(fence, "tested") ? "tested" : "untested",
              text_of(fence, "policy_digest"));
        print_list(print, "hosts", json_get(fence, "hosts"));
        print_list(print, "devices", json_get(fence, "own_writes"));
    }
    const cJSON *weaknesses = json_get(fence, "weaknesses");
    cJSON_ArrayForEach (item, weaknesses)
        print_lines(print, "weakness", cJSON_GetStringValue(item));
    const cJSON *moves = json_get(entry, "ref_moves");
    cJSON_ArrayForEach (item, moves)
        if (!json_true(item, "writable"))
            print("  moved    %s, by someone else meanwhile", text_of(item, "ref"));
}

void render_launch(const cJSON *entry, const char *home, bool whole, line_printer *print)
{
    AUTO_BUF struct buf more = {0};
    if (json_number(entry, "exit_code", 0) != 0)
        buf_addf(&more, ", exit status %g", json_number(entry, "exit_code", 0));
    if (json_string(entry, "verdict"))
        buf_addf(&more, ", verdict: %s", text_of(entry, "verdict"));
    if (str_eq(json_string(entry, "receipt"), "missing"))
        buf_adds(&more, ", but it wrote no receipt");
    AUTO_FREE char *what =
        text_clip(str_or(json_string(entry, "command"), text_of(entry, "runner")), 60);
    print("launch %g, %s (%s): %s%s", json_number(entry, "number", 0), text_of(entry, "role"), what,
          text_of(entry, "outcome"), buf_text(&more));
    render_detail(entry, print);
    AUTO_FREE char *report = text_clip(text_of(entry, "report"), REPORT_SHOWN);
    print_lines(print, "report", report);
    const cJSON *done = json_get(entry, "definition_of_done");
    if (json_number(done, "exit_code", 0) != 0)
        print("  check    its own check exited with %g: %.200s", json_number(done, "exit_code", 0),
              text_of(done, "command"));
    const cJSON *commits = json_get(entry, "commits");
    const cJSON *commit;
    cJSON_ArrayForEach (commit, commits)
        print("  commit   %.12s %s", text_of(commit, "id"), text_of(commit, "subject"));
    if (json_string(entry, "log_cut"))
        print("  log      incomplete: %s", text_of(entry, "log_cut"));
    if (whole)
        render_fence(entry, print);
    render_refusals(entry, home, print);
}

void render_blockers(const struct lane *lane, line_printer *print)
{
    const cJSON *blockers = json_get(lane->record, "blockers");
    const cJSON *blocker;
    cJSON_ArrayForEach (blocker, blockers) {
        print("blocker %s", text_of(blocker, "id"));
        print("  %s", text_of(blocker, "detail"));
    }
}

const cJSON *render_last_launch(const struct lane *lane)
{
    const cJSON *launches = json_get(lane->record, "launches");
    return cJSON_GetArrayItem(launches, cJSON_GetArraySize(launches) - 1);
}

const char *render_state(const struct lane *lane, const char *head)
{
    if (lane_unsettled(lane))
        return "running";
    if (lane->kind == LANE_INTERVIEW)
        return "interview";
    if (cJSON_GetArraySize(json_get(lane->record, "blockers")))
        return "blocked";
    if (judge_landed(lane, head))
        return "landed";
    const char *review = judge_review(lane, head);
    if (judge_landing(lane, head, NULL, NULL) == 0 || !str_eq(review, "unreviewed"))
        return review;
    return str_eq(head, lane->base) ? "empty" : "unjudged";
}

char *render_next(const struct lane *lane, const char *head)
{
    const char *state = render_state(lane, head);
    const cJSON *last = render_last_launch(lane);
    bool ok = !last || str_eq(json_string(last, "outcome"), "ok");
    const char *verb = "log";
    if (str_eq(state, "blocked"))
        verb = "status";
    else if (str_eq(state, "landed"))
        verb = "rm";
    else if (ok && str_eq(state, "interview"))
        return str_dup("git diff");
    else if (ok && str_in(state, STR_LIST("approved", "unreviewed")))
        verb = "land";
    return str_format("abcd-fence %s %s", verb, lane->name);
}

void render_row(const struct lane *lane, const char *head, line_printer *print)
{
    int commits = 0, refusals = 0;
    const cJSON *launches = json_get(lane->record, "launches");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, launches) {
        commits += cJSON_GetArraySize(json_get(entry, "commits"));
        refusals += cJSON_GetArraySize(json_get(json_get(entry, "fence"), "refusals"));
    }
    AUTO_FREE char *commit_count = str_format("%d", commits);
    AUTO_FREE char *refusal_count = str_format("%d", refusals);
    print(RENDER_ROW, lane->name, render_state(lane, head),
          str_or(json_string(render_last_launch(lane), "outcome"), "-"), commit_count,
          refusal_count);
}
