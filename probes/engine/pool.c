#include "engine/pool.h"

#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os.h"
#include "base/proc.h"
#include "base/signals.h"
#include "engine/children.h"

enum {
    RESULT_MAX = 64 << 20,
    IDLE_MS = 50,
};

struct slot {
    pid_t pid; /* 0 when free */
    size_t job;
};

static char *result_path(const struct pool *pool, size_t job)
{
    return str_format("%s/result.%zu", pool->folder, job);
}

/* A session of its own keeps the terminal, and its Ctrl-C, away from all that the job starts. */
static _Noreturn void work(const struct pool *pool, size_t job, pid_t parent)
{
    setsid();
    if (children_watch(NULL) < 0)
        _exit(1);
    os_die_with(parent, SIGTERM);
    char *path = result_path(pool, job);
    char *text = json_print_line(pool->work(job, pool->context));
    _exit(signals_stop() || file_write_text(path, text, NULL) < 0);
}

static bool collect(const struct pool *pool, struct slot *slot, bool wanted)
{
    kill(-slot->pid, SIGKILL);
    proc_wait(slot->pid);
    slot->pid = 0;
    if (!wanted || signals_stop())
        return false;
    AUTO_FREE char *path = result_path(pool, slot->job);
    AUTO_JSON cJSON *result = json_read(path, RESULT_MAX, NULL);
    return pool->done(slot->job, result, pool->context);
}

int pool_run(const struct pool *pool, struct error *err)
{
    AUTO_FREE struct slot *slots = mem_alloc((size_t)pool->width * sizeof *slots);
    pid_t self = getpid();
    size_t next = 0;
    int result = 0;
    for (bool going = true;; signals_wait(IDLE_MS)) {
        int busy = 0;
        for (struct slot *slot = slots; slot < slots + pool->width; slot++)
            if (slot->pid && proc_ended(slot->pid))
                going = collect(pool, slot, going);
        going = going && !signals_stop();
        for (struct slot *slot = slots; slot < slots + pool->width; slot++) {
            if (going && !slot->pid && next < pool->count) {
                *slot = (struct slot){.pid = fork(), .job = next++};
                if (slot->pid == 0)
                    work(pool, slot->job, self);
            }
            if (slot->pid < 0) {
                result = error_errno(err, "cannot start a worker");
                going = false;
                slot->pid = 0;
            }
            if (slot->pid && !going)
                kill(slot->pid, SIGTERM);
            busy += slot->pid != 0;
        }
        if (!busy)
            return result;
    }
}
