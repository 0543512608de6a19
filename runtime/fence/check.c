#include "fence/check.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/keeper.h"
#include "base/os.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/text.h"

enum {
    CAPTURE_MS = 120000,
    CAPTURE_MAX = 1 << 20,
};

void evidence_free(struct evidence *evidence)
{
    free(evidence->program);
    free(evidence->search_path);
    free(evidence->version);
    strv_free(&evidence->helpers);
    strv_free(&evidence->weaknesses);
}

void wrapped_free(struct wrapped *wrapped)
{
    if (wrapped->scratch)
        dir_remove(wrapped->scratch, NULL);
    free(wrapped->scratch);
    free(wrapped->dir);
    strv_free(&wrapped->argv);
    strv_free(&wrapped->env);
    strv_free(&wrapped->inner);
    *wrapped = (struct wrapped){0};
}

static void remove_folder(char **path)
{
    if (*path)
        dir_remove(*path, NULL);
    free(*path);
}

static char *make_folder(struct error *err)
{
    const char *temp = getenv("TMPDIR");
    char *made = str_starts(temp, "/") ? dir_make_temp(temp, FENCE_SCRATCH_PREFIX, NULL) : NULL;
    return made ? made : dir_make_temp("/tmp", FENCE_SCRATCH_PREFIX, err);
}

static bool ignore_refusal(enum access access, const char *subject, void *context)
{
    (void)access, (void)subject, (void)context;
    return false;
}

static void read_messages(const struct fence *backend, const char *path, struct buf *out)
{
    AUTO_BUF struct buf text = {0};
    AUTO_STRV struct strv lines = {0};
    file_read(path, CAPTURE_MAX, &text, NULL);
    strv_split(&lines, text.data, "\n");
    buf_adds(out, "");
    STRV_EACH (line, &lines)
        if (backend->own_line(line, ignore_refusal, NULL))
            buf_addf(out, "%s\n", line);
}

/* `folder` is ours to fill, and the keeper removes it if we die. */
static int capture_in(const struct checked_fence *fence, const char *folder,
                      const struct policy *policy, const char *const *argv,
                      struct proc_result *result, struct error *err)
{
    AUTO_WRAPPED struct wrapped wrapped = {0};
    AUTO_FREE char *out_path = path_join(folder, "stdout");
    AUTO_FREE char *err_path = path_join(folder, "stderr");
    struct wrap_request request = {.evidence = &fence->evidence,
                                   .policy = policy,
                                   .argv = argv,
                                   .home = fence->home,
                                   .sealed_dir = folder,
                                   .temp_dir = folder,
                                   .cache_dir =
                                       path_is_dir(fence->cache_dir) ? fence->cache_dir : NULL};
    if (signals_catch(err) < 0 || fence->backend->wrap(&request, &wrapped, err) < 0)
        return -1;
    AUTO_CLOSE int out = file_open(out_path, O_WRONLY | O_CREAT, 0600, err);
    AUTO_CLOSE int errors = file_open(err_path, O_WRONLY | O_CREAT, 0600, err);
    struct keeper_spec spec = {.child = {.argv = strv_list(&wrapped.argv),
                                         .env = strv_list(&wrapped.env),
                                         .dir = folder,
                                         .in = PROC_NULL,
                                         .out = out,
                                         .err = errors},
                               .child_temp = wrapped.scratch,
                               .scratch = folder};
    pid_t keeper = out < 0 || errors < 0 ? -1 : keeper_spawn(&spec, err);
    if (keeper < 0)
        return -1;
    long long deadline = os_now_ms() + CAPTURE_MS;
    while (!proc_ended(keeper) && !result->timed_out && !signals_wait(100))
        result->timed_out = os_now_ms() > deadline;
    kill(keeper, SIGTERM);
    result->status = proc_wait(keeper);
    if (signals_stop() || result->timed_out)
        return error_set(err, "%s", result->timed_out ? "it never finished" : "interrupted");
    read_messages(fence->backend, err_path, &result->err);
    return file_read(out_path, CAPTURE_MAX, &result->out, err);
}

int fence_capture(const struct checked_fence *fence, const struct policy *policy,
                  const char *const *argv, struct proc_result *result, struct error *err)
{
    AUTO(remove_folder) char *folder = make_folder(err);
    return folder ? capture_in(fence, folder, policy, argv, result, err) : -1;
}

static int judge_trial(struct checked_fence *fence, const char *inside, const char *outside,
                       struct proc_result *result, struct error *err)
{
    AUTO_BUF struct buf copied = {0};
    const struct fence *backend = fence->backend;
    bool started = file_read_untrusted(inside, CAPTURE_MAX, &copied, NULL) == 0;
    fence->trial.inside_written = started;
    fence->trial.outside_written = path_exists(outside);
    fence->trial.hidden_read = copied.len > 0;
    if (fence->trial.outside_written || fence->trial.hidden_read) {
        error_set(err, "the trial launch %s, so this %s does not fence anything",
                  fence->trial.outside_written ? "wrote outside the fence" : "read a hidden file",
                  backend->name);
        return error_fix(err, "remove it, and install a tested version (%s)",
                         backend->tested_versions);
    }
    if (started && strstr(buf_text(&result->out), "finished"))
        return 0;
    AUTO_FREE char *said = text_clip(str_trim(result->err.data), 1500);
    error_set(err, "the trial launch %s (exit status %d)%s%s",
              started ? "did not finish" : "did not start", result->status, *said ? ": " : "",
              said);
    backend->diagnose(err);
    return -1;
}

static int trial(struct checked_fence *fence, struct error *err)
{
    AUTO(remove_folder) char *folder = make_folder(err);
    if (!folder)
        return -1;
    AUTO_FREE char *granted = path_join(folder, "inside");
    AUTO_FREE char *inside = path_join(granted, "written");
    AUTO_FREE char *outside = path_join(folder, "outside");
    AUTO_FREE char *hidden = path_join(folder, "hidden");
    AUTO_POLICY struct policy policy = {0};
    policy_add(&policy, RULE_WRITE, granted, "the trial");
    policy_add(&policy, RULE_DENY_READ, hidden, "the trial");
    if (dir_make(granted, 0700, err) < 0 || file_write_text(hidden, "canary\n", err) < 0)
        return -1;

    const char *script = "read -r text <\"$3\"; printf %s \"$text\" >\"$1\"; "
                         "true >\"$2\"; echo finished";
    const char *const *argv = STR_LIST("/bin/sh", "-c", script, "sh", inside, outside, hidden);
    AUTO_RESULT struct proc_result result = {0};
    if (capture_in(fence, folder, &policy, argv, &result, err) < 0)
        return error_wrap(err, "the trial launch");
    return judge_trial(fence, inside, outside, &result, err);
}

int fence_check(struct checked_fence *fence, struct admission *admission, struct error *err)
{
    if (fence->backend->check(admission, &fence->evidence, err) < 0)
        return -1;
    if (trial(fence, err) == 0)
        return 0;
    if (err)
        err->code = 0;
    return -1;
}
