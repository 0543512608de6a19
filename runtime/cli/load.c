#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "cli/cli.h"
#include "gate/relay.h"
#include "gate/request.h"

enum {
    LOOK_MS = 500, /* between two looks at the machine */
    READ_MS = 50,  /* between two reads of a gate folder */
};

static volatile sig_atomic_t caught;
static volatile sig_atomic_t job;

static void on_signal(int number)
{
    caught = number;
    /* A terminal's interrupt reaches the job by itself. */
    if (job > 0 && number != SIGINT)
        kill(job, number);
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal}, before;
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
}

/* Sleeps, unless the wait is over: then it returns the exit status. */
static int rest(long long deadline, int ms)
{
    long long left = deadline - os_now_ms();
    if (!caught && left > 0)
        poll(NULL, 0, left < ms ? (int)left : ms);
    return caught ? EXIT_SIGNAL + caught : left > 0 ? EXIT_DONE : EXIT_TIMEOUT;
}

/* Says the warnings once, and the reason whenever it changes. */
static void narrate(const struct gate_verdict *verdict, char **last)
{
    if (!*last)
        STRV_EACH (warning, &verdict->warnings)
            cli_say("warning: %s", warning);
    if (verdict->shut && !str_eq(verdict->shut, *last))
        cli_say("waiting at the load gate: %s", verdict->shut);
    str_take(last, str_dup(str_or(verdict->shut, "")));
}

static int gave_up(int status, const struct gate_verdict *verdict, struct error *err)
{
    if (status == EXIT_TIMEOUT) {
        error_set(err, "the load gate did not open in time: %s",
                  str_or(verdict->shut, "no answer came from outside the fence"));
        error_fix(err, "try later, give a longer --timeout, or see ~/.abcd.noindex/load-limits");
    }
    return status;
}

static int run_job(const struct strv *command, struct error *err)
{
    if (command->len == 0)
        return EXIT_DONE;
    pid_t pid = proc_spawn(&(struct proc_spec){.argv = strv_list(command)}, err);
    if (pid < 0)
        return err->code == ENOENT ? 127 : 126;
    job = pid;
    if (caught)
        kill(pid, caught);
    int status = proc_wait(pid);
    job = 0;
    return status;
}

static int wait_here(const struct strv *command, long long deadline, struct error *err)
{
    AUTO_GATE struct gate gate = {0};
    AUTO_VERDICT struct gate_verdict verdict = {0};
    AUTO_FREE char *said = NULL;
    if (gate_init(&gate, command->len ? GATE_COMMAND : GATE_CALLER, err) < 0)
        return EXIT_REFUSED;
    for (int status = EXIT_DONE;; status = rest(deadline, LOOK_MS)) {
        if (status != EXIT_DONE)
            return gave_up(status, &verdict, err);
        if (gate_try(&gate, &verdict, err) < 0)
            return EXIT_REFUSED;
        narrate(&verdict, &said);
        if (!verdict.shut)
            return run_job(command, err);
    }
}

static int wait_fenced(const char *dir, const struct strv *command, long long deadline,
                       struct error *err)
{
    AUTO(gate_request_end) struct gate_request request = {0};
    AUTO_VERDICT struct gate_verdict verdict = {0};
    AUTO_FREE char *said = NULL;
    if (gate_request_make(&request, dir, err) < 0)
        return EXIT_REFUSED;
    for (int status = EXIT_DONE;; status = rest(deadline, READ_MS)) {
        if (status != EXIT_DONE)
            return gave_up(status, &verdict, err);
        enum gate_state state = gate_answer_read(request.dir, request.id, &verdict);
        if (state == GATE_TIMED_OUT)
            return gave_up(EXIT_TIMEOUT, &verdict, err);
        if (state == GATE_REFUSED) {
            error_set(err, "the load gate outside the fence refused: %s", str_or(verdict.shut, ""));
            return EXIT_REFUSED;
        }
        if (state != GATE_UNANSWERED)
            narrate(&verdict, &said);
        if (state == GATE_OPEN)
            return run_job(command, err);
    }
}

/* The parent is the launch's runtime. On macOS nothing else tells us of its death. */
static bool still_wanted(const char *dir, const char *id, pid_t parent)
{
    AUTO_FREE char *standing = gate_request_standing(dir);
    return !caught && getppid() == parent && str_eq(standing, id);
}

static int wait_for_launch(const char *given, long long deadline, struct error *err)
{
    AUTO_GATE struct gate gate = {0};
    AUTO_VERDICT struct gate_verdict verdict = {0};
    AUTO_FREE char *dir = path_resolve(given);
    AUTO_FREE char *id = gate_request_standing(dir);
    pid_t parent = getppid();
    if (!id)
        return cli_usage("load", err, "no request stands in %s", dir);

    enum gate_state state = gate_init(&gate, GATE_LAUNCH, err) < 0 ? GATE_REFUSED : GATE_WAITING;
    do {
        if (state == GATE_REFUSED || gate_try(&gate, &verdict, err) < 0) {
            state = GATE_REFUSED;
            str_take(&verdict.shut, str_dup(err->message));
        } else if (!verdict.shut || os_now_ms() >= deadline) {
            state = verdict.shut ? GATE_TIMED_OUT : GATE_OPEN;
        }
        if (gate_answer_write(dir, id, state, &verdict, err) < 0 || state == GATE_REFUSED)
            return EXIT_REFUSED;
        if (state == GATE_TIMED_OUT)
            return gave_up(EXIT_TIMEOUT, &verdict, err);
        if (state == GATE_WAITING)
            rest(deadline, LOOK_MS);
    } while (state == GATE_WAITING && still_wanted(dir, id, parent));

    while (still_wanted(dir, id, parent))
        poll(NULL, 0, READ_MS);
    return caught ? EXIT_SIGNAL + caught : EXIT_DONE;
}

static int report(bool json, struct error *err)
{
    AUTO_GATE struct gate gate = {0};
    AUTO_VERDICT struct gate_verdict verdict = {0};
    if (gate_init(&gate, GATE_CALLER, err) < 0)
        return EXIT_REFUSED;
    if (gate_judge(&gate, &verdict, err) < 0)
        return EXIT_FAILED;
    if (!json) {
        STRV_EACH (warning, &verdict.warnings)
            cli_say("warning: %s", warning);
        cli_print("load %.2f on %d cores; the gate is %s%s", verdict.load, os_cores(),
                  verdict.shut ? "shut: " : "open", str_or(verdict.shut, ""));
        return EXIT_DONE;
    }
    AUTO_JSON cJSON *out = cJSON_CreateObject();
    json_set_number(out, "schema", 1);
    json_set_bool(out, "open", !verdict.shut);
    json_set_string(out, "reason", verdict.shut);
    json_set_number(out, "load", verdict.load);
    json_set_number(out, "cores", os_cores());
    cJSON *limits = json_object(out, "limits");
    json_set_number(limits, "wait_load", gate.limits.wait_load);
    json_set_number(limits, "extreme_load", gate.limits.extreme_load);
    json_set_number(limits, "stray_minutes", gate.limits.stray_minutes);
    json_set_strings(out, "warnings", strv_list(&verdict.warnings));
    cli_print_json(out);
    return EXIT_DONE;
}

static int run(const char *const *argv, struct error *err)
{
    bool wait = false, json = false;
    const char *serve = NULL, *timeout = NULL;
    AUTO_STRV struct strv command = {0};
    const struct args_option options[] = {
        {"--wait", .flag = &wait},
        {"--json", .flag = &json},
        {"--gate", .value = &serve},
        {"--timeout", .value = &timeout},
        {0},
    };
    long long ms = 0;
    if (cli_parse("load", argv, options, NULL, &command, err) < 0 ||
        text_duration(timeout ? timeout : "30m", &ms, err) < 0)
        return EXIT_REFUSED;
    wait = wait || command.len;
    if (!wait && (serve || timeout))
        return cli_usage("load", err, "%s needs --wait", serve ? "--gate" : "--timeout");
    if (wait && json)
        return cli_usage("load", err, "--json describes the gate, and does not wait at it");
    if (serve && command.len)
        return cli_usage("load", err, "--gate waits for a fenced command, and runs none itself");

    const char *fenced = str_or(getenv(GATE_VARIABLE), NULL);
    if (fenced && !wait) {
        error_set(err, "the machine cannot be judged from inside a fence");
        error_fix(err, "abcd-fence load --wait asks outside it");
        return EXIT_REFUSED;
    }
    if (!wait)
        return report(json, err);
    catch_signals();
    if (serve)
        return wait_for_launch(serve, os_now_ms() + ms, err);
    return fenced ? wait_fenced(fenced, &command, os_now_ms() + ms, err)
                  : wait_here(&command, os_now_ms() + ms, err);
}

const struct verb verb_load = {
    .name = "load",
    .summary = "wait until the machine is quiet enough for a heavy job",
    .help = "Usage: abcd-fence load [--json]\n"
            "       abcd-fence load --wait [--timeout DUR] [-- CMD...]\n"
            "       abcd-fence load --wait --gate DIR [--timeout DUR]\n\n"
            "Says whether the load gate is open, or waits until it is. It is open when the load\n"
            "average is below the limit in ~/.abcd.noindex/load-limits and no other job has its\n"
            "turn. Inside a fence, the wait is judged outside it.\n\n"
            "Options:\n"
            "  --wait         wait for a turn; with CMD, run it and hold the gate until it ends\n"
            "  --timeout DUR  give up waiting after DUR, with status 124 (default 30m)\n"
            "  --gate DIR     answer the request in a launch's gate folder; launches start this\n"
            "  --json         describe the gate as JSON\n\n"
            "Example:\n"
            "  abcd-fence load --wait -- make test\n",
    .run = run,
};
