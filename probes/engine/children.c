#include "engine/children.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os.h"

enum {
    CHILDREN_MAX = 256,
    GRACE_MS = 8000,
    TICK_MS = 20,
};

static volatile sig_atomic_t stop_signal;
static int wakeup[2] = {-1, -1};

static void note(int number)
{
    int saved = errno;
    if (number != SIGCHLD)
        stop_signal = number;
    (void)!write(wakeup[1], "", 1);
    errno = saved;
}

void children_watch(void)
{
    fd_close(&wakeup[0]);
    fd_close(&wakeup[1]);
    if (fd_pipe(wakeup, NULL) == 0)
        for (int i = 0; i < 2; i++)
            fcntl(wakeup[i], F_SETFL, O_NONBLOCK);
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaction(numbers[i], &action, NULL);
    children_adopt();
}

int children_stop_signal(void)
{
    return stop_signal;
}

void children_doze(int ms)
{
    char drained[256];
    struct pollfd woken = {.fd = wakeup[0], .events = POLLIN};
    if (poll(&woken, 1, ms) != 0)
        (void)!read(wakeup[0], drained, sizeof drained);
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
    for (long long deadline = os_now_ms() + GRACE_MS;; children_doze(TICK_MS)) {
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
