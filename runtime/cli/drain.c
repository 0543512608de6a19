#include "run/drain.h"
#include "base/signals.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "cli/render.h"
#include "cli/session.h"
#include "cli/summary.h"
#include "record/store.h"

static int work(struct run *run)
{
    const char *name = run->request.wish.name;
    AUTO_ERROR struct error err = {0};
    int status = signals_catch(&err) < 0 ? EXIT_FAILED : cli_carry_out(run, false, &err);
    if (err.message) {
        error_wrap(&err, "%s", name);
        cli_report(&err);
    }
    if (run->host_brief)
        cli_say("%s: the %s is routed to the host; its brief is %s", name, *run->roles_left,
                run->host_brief);
    return status >= 0 ? status : cli_run_status(run);
}

static int summarise(const struct drain *drain)
{
    bool all_done = true;
    cli_print(RENDER_ROW, "LANE", "STATE", "OUTCOME", "COMMITS", "REFUSED");
    LIST_EACH (job, drain->jobs) {
        AUTO_RECORD struct record record = {0};
        all_done = all_done && job->status == 0;
        if (store_find(&record, &drain->session->repo, job->lane, NULL) <= 0) {
            cli_print(RENDER_ROW, job->lane, "not started", "-", "-", "-");
            continue;
        }
        AUTO_FREE char *head = worktree_head(&record.lane.worktree);
        render_row(&record, head, cli_print);
    }
    return signals_stop() ? EXIT_SIGNAL + signals_stop() : all_done ? EXIT_DONE : EXIT_FAILED;
}

static int drain_briefs(const char *const *argv, struct error *err)
{
    AUTO_SESSION struct session session = {0};
    AUTO_DRAIN struct drain drain = {.session = &session, .work = work};
    AUTO_STRV struct strv briefs = {0};
    AUTO_STRV struct strv roles = {0};
    struct run_request *request = &drain.request;
    const char *jobs = NULL, *timeout = NULL;
    const struct args_option options[] = {
        {"--jobs", .value = &jobs},
        {"--role", .values = &roles},
        {"--runner", .value = &request->runner},
        {"--timeout", .value = &timeout},
        {"--base", .value = &request->wish.base},
        {"--private", .flag = &request->wish.private},
        {0},
    };
    long limit = 1;
    if (cli_parse("drain", argv, options, &briefs, NULL, err) < 0)
        return EXIT_REFUSED;
    if (!briefs.len)
        return cli_usage("drain", err, "drain takes at least one brief");
    if (jobs && text_number(jobs, 1, 256, &limit, NULL) < 0)
        return cli_usage("drain", err, "--jobs takes a number from 1 to 256, not \"%s\"", jobs);
    if (!roles.len)
        strv_push(&roles, "implementer");
    request->roles = strv_list(&roles);
    drain.limit = (size_t)limit;
    if (cli_check_request("drain", request, timeout, err) < 0 ||
        cli_enter(&session, NULL, err) < 0 || drain_plan(&drain, &briefs, err) < 0)
        return cli_refused();
    drain_perform(&drain);
    return summarise(&drain);
}

const struct verb verb_drain = {
    "drain",
    "Run several briefs, each in a lane of its own",
    "Usage: abcd-fence drain [--jobs N] [OPTION...] BRIEF...\n\n"
    "Runs each brief in a new lane named after its file, and ends with a table. The fence is "
    "checked\n"
    "at each lane's start. One lane's failure does not stop the others.\n\n"
    "Options:\n"
    "  --jobs N        how many lanes run at once (default 1)\n"
    "  --role ROLE     implementer (the default), reviewer or auditor; repeat it for several\n"
    "  --runner NAME   claude, opencode or host, for every role\n"
    "  --base REV      start the lanes from here, not from HEAD\n"
    "  --private       give each lane a git folder of its own\n" TIMEOUT_OPTION_HELP "\n"
    "Example:\n"
    "  abcd-fence drain --jobs 4 briefs/*.md\n",
    drain_briefs,
};
