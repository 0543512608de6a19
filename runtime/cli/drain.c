/* One run for each brief, each in a process of its own, so that none can stop another. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/render.h"
#include "cli/running.h"
#include "lane/refs.h"

struct job {
    struct buf prompt;
    pid_t pid; /* while it runs */
    int status;
};

struct drain {
    struct session session;
    struct run_request request;
    struct strv names;
    struct job *jobs; /* one for each name */
};

static void drain_free(struct drain *drain)
{
    for (size_t i = 0; i < drain->names.len; i++)
        buf_free(&drain->jobs[i].prompt);
    free(drain->jobs);
    strv_free(&drain->names);
    session_free(&drain->session);
}

static struct run run_for(struct drain *drain, size_t index)
{
    struct run run = {.session = &drain->session, .request = drain->request};
    run.request.wish.name = drain->names.items[index];
    run.request.prompt = &drain->jobs[index].prompt;
    return run;
}

static int read_briefs(struct drain *drain, const struct strv *briefs, struct error *err)
{
    drain->jobs = mem_alloc(briefs->len * sizeof *drain->jobs);
    STRV_EACH (path, briefs) {
        AUTO_FREE char *stem = str_dup(path_name(path));
        if (strrchr(stem, '.') > stem)
            *strrchr(stem, '.') = '\0';
        struct job *job = &drain->jobs[drain->names.len];
        job->status = -1;
        strv_take(&drain->names, lane_free_name(&drain->session.repo, stem, &drain->names));
        if (cli_read_brief(path, &job->prompt, err) < 0)
            return -1;
    }
    return 0;
}

/* What would refuse every lane refuses the drain, once, before any is made. */
static int rehearse(struct drain *drain, struct error *err)
{
    AUTO_RUN struct run run = run_for(drain, 0);
    if (run_plan(&run, err) < 0 || (run.launches && cli_check(run.session, err) < 0) ||
        run_admit(&run, err) < 0)
        return -1;
    if (run.launches)
        cli_announce(run.session);
    return 0;
}

static int work(struct drain *drain, size_t index)
{
    AUTO_RUN struct run run = run_for(drain, index);
    AUTO_ERROR struct error err = {0};
    /* No lane may ask a question at the terminal. */
    AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    int status = signals_catch(&err) < 0 ? EXIT_FAILED : cli_carry_out(&run, false, &err);
    if (err.message) {
        error_wrap(&err, "%s", drain->names.items[index]);
        cli_report(&err);
    }
    if (run.host_brief)
        cli_say("%s: the %s is routed to the host; its brief is %s", run.lane.name, *run.roles_left,
                run.host_brief);
    return status >= 0 ? status : cli_run_status(&run);
}

static void start(struct drain *drain, size_t index)
{
    pid_t parent = getpid();
    fflush(NULL);
    drain->jobs[index].pid = fork();
    if (drain->jobs[index].pid == 0) {
        os_die_with(parent, SIGTERM);
        _exit(work(drain, index));
    }
    if (drain->jobs[index].pid < 0)
        cli_say("%s: cannot start a process", drain->names.items[index]);
}

static void work_through(struct drain *drain, size_t limit)
{
    size_t total = drain->names.len, started = 0, ended = 0;
    while (ended < started || (started < total && !signals_stop())) {
        while (started < total && started - ended < limit && !signals_stop()) {
            start(drain, started);
            ended += drain->jobs[started++].pid < 0;
        }
        int stop = signals_wait(200);
        for (size_t i = 0; i < started; i++) {
            struct job *job = &drain->jobs[i];
            if (job->pid > 0 && stop)
                kill(job->pid, SIGTERM);
            if (job->pid <= 0 || !proc_ended(job->pid))
                continue;
            job->status = proc_wait(job->pid);
            job->pid = 0;
            cli_say("%s: %s (%zu of %zu)", drain->names.items[i], job->status ? "failed" : "done",
                    ++ended, total);
        }
    }
}

static int summarise(struct drain *drain)
{
    const struct repo *repo = &drain->session.repo;
    bool all_done = true;
    session_recover(&drain->session);
    cli_print(RENDER_ROW, "LANE", "STATE", "OUTCOME", "COMMITS", "REFUSED");
    for (size_t i = 0; i < drain->names.len; i++) {
        AUTO_LANE struct lane lane = {0};
        const char *name = drain->names.items[i];
        all_done = all_done && drain->jobs[i].status == 0;
        if (lane_find(&lane, repo, name, NULL) <= 0) {
            cli_print(RENDER_ROW, name, "not started", "-", "-", "-");
            continue;
        }
        AUTO_FREE char *head = refs_get(repo, repo->git_dir, lane.ref);
        render_row(&lane, head, cli_print);
    }
    return signals_stop() ? EXIT_SIGNAL + signals_stop() : all_done ? EXIT_DONE : EXIT_FAILED;
}

static int drain_briefs(const char *const *argv, struct error *err)
{
    AUTO(drain_free) struct drain drain = {0};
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
    if (cli_check_request("drain", request, timeout, err) < 0 ||
        cli_enter(&drain.session, NULL, err) < 0 || read_briefs(&drain, &briefs, err) < 0 ||
        rehearse(&drain, err) < 0 || signals_catch(err) < 0)
        return cli_refused();
    work_through(&drain, (size_t)limit);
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
