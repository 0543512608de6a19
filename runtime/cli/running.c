#include "cli/running.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/signals.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/render.h"
#include "lane/refs.h"

enum {
    BRIEF_MAX = 128 << 20
};

int cli_check_request(const char *verb, struct run_request *request, const char *timeout,
                      struct error *err)
{
    const struct lane_wish *wish = &request->wish;
    if (wish->name && wish->dir) {
        cli_usage(verb, err, "give --lane or --dir, not both");
        return -1;
    }
    if (wish->dir && !*wish->dir) {
        cli_usage(verb, err, "--dir is empty");
        return -1;
    }
    if ((wish->name && lane_check_name(wish->name, err) < 0) ||
        (timeout && text_duration(timeout, &request->timeout_ms, err) < 0))
        return -1;
    AUTO_STRV struct strv runners = {0};
    strv_extend(&runners, config_runners);
    strv_push(&runners, request->command ? "none" : RUNNER_HOST);
    if (request->runner && config_choice("--runner", request->runner, strv_list(&runners), err) < 0)
        return -1;
    for (const char *const *role = request->roles; role && *role; role++) {
        if (config_choice("--role", *role, config_roles, err) < 0)
            return -1;
        if (str_eq(*role, "interviewer") && !request->record) {
            error_set(err, "the interviewer works in the checkout, not in a lane");
            return error_fix(err, "abcd-fence interview RECORD");
        }
    }
    return 0;
}

int cli_read_brief(const char *path, struct buf *text, struct error *err)
{
    bool piped = str_eq(path, "-");
    if (piped && fd_read_all(0, BRIEF_MAX, text) < 0)
        return error_errno(err, "cannot read the brief from stdin");
    if (!piped && file_read(path, BRIEF_MAX, text, err) < 0)
        return err->code == EFBIG ? error_fix(err, "keep a brief under %d MiB", BRIEF_MAX >> 20)
                                  : error_fix(err, "name a text file that holds the task");
    /* Only a byte-order mark says how to decode. Anything else goes to the agent as it is. */
    bool marked = str_starts(text->data, "\xff\xfe") || str_starts(text->data, "\xfe\xff") ||
                  str_starts(text->data, "\xef\xbb\xbf");
    if ((marked || strlen(text->data) != text->len) && text_decode(text, err) < 0)
        return error_wrap(err, "%s", path);
    if (text->data[strspn(text->data, " \t\r\n")])
        return 0;
    error_set(err, "the brief %s is empty", path);
    return error_fix(err, "write the task in it");
}

int cli_carry_out(struct run *run, bool announce, struct error *err)
{
    if (run_plan(run, err) < 0 || (run->launches && cli_check(run->session, err) < 0) ||
        run_admit(run, err) < 0 || signals_stop() || run_start(run, err) < 0)
        return cli_refused();
    if (announce && run->launches)
        cli_announce(run->session);
    STRV_EACH (note, &run->notes)
        cli_say("note: %s", note);
    return run_perform(run, err) < 0 ? EXIT_FAILED : -1;
}

int cli_run_status(const struct run *run)
{
    if (signals_stop())
        return EXIT_SIGNAL + signals_stop();
    if (str_eq(json_string(run->last, "outcome"), "timeout"))
        return EXIT_TIMEOUT;
    return !run->last || run_passed(run->last) ? EXIT_DONE : EXIT_FAILED;
}

static void say_host_turn(const struct run *run)
{
    AUTO_BUF struct buf later = {0};
    for (const char *const *role = run->roles_left + 1; *role; role++)
        buf_addf(&later, " --role %s", *role);
    cli_say("%s: the %s is routed to the host, so nothing was launched for it; work in %s from "
            "this brief",
            run->lane.name, *run->roles_left, str_or(run->lane.worktree, run->lane.repo->checkout));
    cli_print("%s", run->host_brief);
    if (later.len)
        cli_say("afterwards: abcd-fence run --lane %s%s PROMPT", run->lane.name, later.data);
}

int cli_run_agents(struct run *run, struct error *err)
{
    int status = cli_carry_out(run, true, err);
    if (status >= 0)
        return status;
    const struct lane *lane = &run->lane;
    const cJSON *launches = json_get(lane->record, "launches");
    for (int i = run->first_launch; i < cJSON_GetArraySize(launches); i++)
        render_launch(cJSON_GetArrayItem(launches, i), run->session->config.home, false, cli_print);
    render_blockers(lane, cli_print);
    status = cli_run_status(run);
    AUTO_FREE char *head = lane->ref ? refs_get(lane->repo, lane->repo->git_dir, lane->ref) : NULL;
    AUTO_FREE char *next = render_next(lane, head);
    if (run->host_brief)
        say_host_turn(run);
    else
        cli_print("next: %s", next);
    return status;
}
