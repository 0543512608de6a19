#include "run/drain.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os.h"
#include "base/path.h"
#include "base/signals.h"
#include "record/store.h"
#include "run/brief.h"
#include "run/lanes.h"

void drain_free(struct drain *drain)
{
    LIST_EACH (job, drain->jobs) {
        free(job->lane);
        buf_free(&job->prompt);
    }
    free(drain->jobs.items);
}

static struct run run_for(const struct drain *drain, const struct job *job)
{
    struct run run = {.session = drain->session, .request = drain->request};
    run.request.wish.name = job->lane;
    run.request.prompt = &job->prompt;
    return run;
}

int drain_plan(struct drain *drain, const struct strv *briefs, struct error *err)
{
    const struct repo *repo = &drain->session->repo;
    AUTO_STRV struct strv taken = {0};
    if (store_names(repo, &taken, err) < 0)
        return -1;
    STRV_EACH (path, briefs) {
        AUTO_FREE char *stem = str_dup(path_name(path));
        if (strrchr(stem, '.') > stem)
            *strrchr(stem, '.') = '\0';
        struct job *job = LIST_ADD(drain->jobs);
        *job = (struct job){.lane = lane_free_name(repo, stem, &taken), .status = -1};
        strv_push(&taken, job->lane);
        if (brief_read_task(path, &job->prompt, err) < 0)
            return -1;
    }
    if (!drain->jobs.len)
        return 0;
    AUTO_RUN struct run first = run_for(drain, drain->jobs.items);
    if (run_vet(&first, err) < 0)
        return -1;
    if (first.launches)
        session_announce(drain->session);
    return signals_catch(err);
}

static int work(const struct drain *drain, const struct job *job)
{
    AUTO_RUN struct run run = run_for(drain, job);
    /* No lane may ask a question at the terminal. */
    AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    return drain->work(&run);
}

static void start(const struct drain *drain, struct job *job)
{
    pid_t parent = getpid();
    fflush(NULL);
    job->pid = fork();
    if (job->pid == 0) {
        os_die_with(parent, SIGTERM);
        _exit(work(drain, job));
    }
    if (job->pid < 0)
        drain->session->say("%s: cannot start a process", job->lane);
}

void drain_perform(struct drain *drain)
{
    size_t total = drain->jobs.len, started = 0, ended = 0;
    while (ended < started || (started < total && !signals_stop())) {
        while (started < total && started - ended < drain->limit && !signals_stop()) {
            struct job *job = &drain->jobs.items[started++];
            start(drain, job);
            ended += job->pid < 0;
        }
        int stop = signals_wait(200);
        LIST_EACH (job, drain->jobs) {
            if (job->pid > 0 && stop)
                kill(job->pid, SIGTERM);
            if (job->pid <= 0 || !proc_ended(job->pid))
                continue;
            job->status = proc_wait(job->pid);
            job->pid = 0;
            drain->session->say("%s: %s (%zu of %zu)", job->lane, job->status ? "failed" : "done",
                                ++ended, total);
        }
    }
    lanes_recover(drain->session);
}
