/*
 * trip STEP COMMAND...
 *
 * Runs the command and gives it SIGKILL as it enters its STEPth system call that writes, starts or
 * waits for something; 0 never does. Counting calls, not time, spreads the kills over the work and
 * not over Node's start-up. Then it waits for every descendant, which it inherits.
 *
 * It prints "steps N" or "killed at step N" last. It exits 0, or 1 if a process survived.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/mem.h"

enum {
    REPEATS_MAX = 3, /* a long row of one call, as in removing a tree, counts this much */
    SURVIVAL_SECONDS = 30,
    SYSCALL_STOP = SIGTRAP | 0x80,
};

static bool matters(const struct __ptrace_syscall_info *call)
{
    static const unsigned long long numbers[] = {
        SYS_write,    SYS_fsync,     SYS_flock,  SYS_mkdirat, SYS_unlinkat, SYS_renameat2,
        SYS_renameat, SYS_symlinkat, SYS_linkat, SYS_clone,   SYS_kill,     SYS_ppoll,
#ifdef SYS_poll
        SYS_poll,     SYS_mkdir,     SYS_unlink, SYS_rmdir,   SYS_rename,   SYS_vfork,
#endif
    };
    if (call->entry.nr == SYS_openat)
        return call->entry.args[2] & O_CREAT;
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (call->entry.nr == numbers[i])
            return true;
    return false;
}

static bool is_step(pid_t pid)
{
    static unsigned long long last, repeats;
    struct __ptrace_syscall_info call;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof call, &call) <= 0 ||
        call.op != PTRACE_SYSCALL_INFO_ENTRY || !matters(&call))
        return false;
    repeats = call.entry.nr == last ? repeats + 1 : 0;
    last = call.entry.nr;
    return repeats < REPEATS_MAX;
}

/* Returns the number of steps taken, which is `fatal` if it was killed. */
static long follow(pid_t pid, long fatal)
{
    long steps = 0, pending = 0;
    int status;
    waitpid(pid, &status, 0);
    ptrace(PTRACE_SETOPTIONS, pid, 0L, (long)PTRACE_O_TRACESYSGOOD);
    while (ptrace(PTRACE_SYSCALL, pid, 0L, pending) == 0 && waitpid(pid, &status, 0) == pid &&
           WIFSTOPPED(status)) {
        pending = WSTOPSIG(status) == SYSCALL_STOP ? 0 : WSTOPSIG(status);
        if (!pending && is_step(pid) && ++steps == fatal) {
            kill(pid, SIGKILL);
            break;
        }
    }
    return steps;
}

static void on_alarm(int number)
{
    (void)number;
}

/* Names and kills our remaining children. Their own come to us next. */
static void kill_children(void)
{
    char path[64], word[16], line[256];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    FILE *children = fopen(path, "re");
    while (children && fscanf(children, "%15s", word) == 1) {
        snprintf(path, sizeof path, "/proc/%s/stat", word);
        FILE *stat = fopen(path, "re");
        printf("survived: %.60s\n", stat && fgets(line, sizeof line, stat) ? line : word);
        if (stat)
            fclose(stat);
        kill((pid_t)strtol(word, NULL, 10), SIGKILL);
    }
    if (children)
        fclose(children);
}

static bool all_end(void)
{
    bool survived = false;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    alarm(SURVIVAL_SECONDS);
    for (pid_t pid; (pid = wait(NULL)) > 0 || errno == EINTR;) {
        survived = survived || pid < 0;
        if (survived)
            kill_children();
    }
    return !survived;
}

int main(int argc, char **argv)
{
    if (argc < 3 || prctl(PR_SET_CHILD_SUBREAPER, 1) < 0)
        return 2;
    long fatal = strtol(argv[1], NULL, 10);
    pid_t pid = fork();
    if (pid < 0)
        return 2;
    if (pid == 0) {
        if (ptrace(PTRACE_TRACEME, 0, 0L, 0L) == 0)
            execvp(argv[2], argv + 2);
        perror("trip");
        _exit(2);
    }
    long steps = follow(pid, fatal);
    bool ended = all_end();
    printf(fatal && steps == fatal ? "killed at step %ld\n" : "steps %ld\n", steps);
    return !ended;
}
