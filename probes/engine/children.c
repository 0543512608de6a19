#include "engine/children.h"

#include <signal.h>
#include <sys/wait.h>

#include "base/os.h"
#include "base/signals.h"

enum {
    CHILDREN_MAX = 256,
    GRACE_MS = 8000,
    TICK_MS = 20,
};

int children_watch(struct error *err)
{
    os_adopt_orphans();
    return signals_catch(err);
}

bool children_reap(pid_t pid, int *status)
{
    bool found = false;
    int raw;
    for (pid_t ended; (ended = waitpid(-1, &raw, WNOHANG)) > 0;)
        if (ended == pid) {
            *status = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
            found = true;
        }
    return found;
}

static bool among(pid_t pid, const pid_t *pids, size_t count)
{
    while (count > 0 && pids[count - 1] != pid)
        count--;
    return count > 0;
}

/* Each generation becomes ours as the one above it ends, and is asked once. */
void children_end(void)
{
    pid_t asked[CHILDREN_MAX];
    size_t asked_count = 0;
    for (long long deadline = os_now_ms() + GRACE_MS;; signals_wait(TICK_MS)) {
        int unused;
        pid_t pids[CHILDREN_MAX];
        children_reap(0, &unused);
        size_t count = children_list(pids, COUNT(pids));
        if (count == 0 || os_now_ms() > deadline + GRACE_MS)
            return;
        for (size_t i = 0; i < count; i++)
            if (os_now_ms() > deadline || asked_count == COUNT(asked))
                kill(pids[i], SIGKILL);
            else if (!among(pids[i], asked, asked_count))
                kill(asked[asked_count++] = pids[i], SIGTERM);
    }
}
