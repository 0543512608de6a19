#include "gate/relay.h"

#include <signal.h>
#include <stdlib.h>

#include "base/dir.h"
#include "base/os.h"
#include "base/path.h"
#include "base/proc.h"
#include "gate/request.h"

enum {
    GRACE_MS = 2000
};

struct gate_relay {
    char *dir;
    char *executable;
    char *served; /* the last request that got a waiter */
    pid_t waiter; /* at most one, whatever the launch writes; -1 for none */
};

struct gate_relay *gate_relay_open(const char *dir, const char *executable, struct error *err)
{
    AUTO_FREE char *requests = path_join(dir, GATE_REQUESTS);
    if (dir_make(requests, 0700, err) < 0)
        return NULL;
    struct gate_relay *relay = mem_alloc(sizeof *relay);
    *relay = (struct gate_relay){str_dup(dir), str_dup(executable), NULL, -1};
    return relay;
}

/* Answers for a waiter that did not, so that the fenced side is not left waiting. */
static void refuse(const struct gate_relay *relay, const char *reason)
{
    AUTO_VERDICT struct gate_verdict verdict = {0};
    if (gate_answer_read(relay->dir, relay->served, &verdict) > GATE_WAITING)
        return;
    str_take(&verdict.shut, str_dup(reason));
    gate_answer_write(relay->dir, relay->served, GATE_REFUSED, &verdict, NULL);
}

void gate_relay_tick(struct gate_relay *relay)
{
    if (relay->waiter > 0) {
        if (!proc_ended(relay->waiter))
            return;
        if (proc_wait(relay->waiter) != 0)
            refuse(relay, "its waiter ended without an answer");
        relay->waiter = -1;
    }
    AUTO_FREE char *id = gate_request_standing(relay->dir);
    if (!id || str_eq(id, relay->served))
        return;
    str_take(&relay->served, STEAL(id));
    struct proc_spec spec = {
        .argv = STR_LIST(relay->executable, "load", "--wait", "--gate", relay->dir),
        .dir = "/",
        .in = PROC_NULL,
        .out = PROC_NULL,
        .err = PROC_NULL,
        .death_signal = SIGTERM,
    };
    AUTO_ERROR struct error err = {0};
    relay->waiter = proc_spawn(&spec, &err);
    if (relay->waiter < 0)
        refuse(relay, err.message);
}

void gate_relay_close(struct gate_relay *relay)
{
    if (!relay)
        return;
    if (relay->waiter > 0) {
        kill(relay->waiter, SIGTERM);
        for (long long end = os_now_ms() + GRACE_MS;
             !proc_ended(relay->waiter) && os_now_ms() < end;)
            os_sleep_ms(5);
        kill(relay->waiter, SIGKILL);
        proc_wait(relay->waiter);
    }
    free(relay->dir);
    free(relay->executable);
    free(relay->served);
    free(relay);
}
