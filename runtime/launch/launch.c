#include "launch/launch.h"

#include <errno.h>
#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "lane/git.h"
#include "lane/placeholders.h"
#include "lane/watch.h"
#include "launch/agent.h"
#include "launch/interview.h"
#include "launch/observe.h"
#include "launch/receipt.h"

enum {
    DETAIL_MAX = 2000
};

struct launch {
    const struct site *site;
    const struct launch_request *request;
    cJSON *entry;
    struct setting setting;
    struct watch watch;
    bool watching;
    struct strv folder_before; /* an interview's */
    struct strv argv;
    struct strv env;
    struct buf brief;
    struct stage stage;
    struct gate_relay *gate;
    struct wrapped wrapped;
    struct observer observer;
    struct ending_report report;
};

static void launch_free(struct launch *launch)
{
    gate_relay_close(launch->gate);
    stage_close(&launch->stage);
    observer_free(&launch->observer);
    wrapped_free(&launch->wrapped);
    if (launch->setting.dir)
        dir_remove(launch->setting.dir, NULL);
    setting_free(&launch->setting);
    watch_free(&launch->watch);
    strv_free(&launch->folder_before);
    strv_free(&launch->argv);
    strv_free(&launch->env);
    buf_free(&launch->brief);
}

static void set_time(cJSON *entry, const char *key)
{
    AUTO_FREE char *now = os_timestamp(OS_RFC3339);
    json_set_string(entry, key, now);
}

static void set_outcome(cJSON *entry, const char *outcome, const char *detail)
{
    AUTO_FREE char *clipped = detail ? text_clip(detail, DETAIL_MAX) : NULL;
    json_set_string(entry, "outcome", outcome);
    json_set_string(entry, "detail", clipped ? str_trim(clipped) : NULL);
}

static int describe_fence(const struct launch *launch, struct error *err)
{
    const struct session *session = launch->site->session;
    const struct evidence *evidence = &session->fence.evidence;
    const struct policy *policy = &launch->setting.policy;
    cJSON *block = json_object(launch->entry, "fence");
    json_set_string(block, "mechanism",
                    session->config.off ? "none" : session->fence.backend->name);
    if (!session->config.off) {
        AUTO_BUF struct buf text = {0};
        AUTO_STRV struct strv hosts = {0};
        policy_text(policy, &text);
        struct git_call hash = {.args = STR_LIST("hash-object", "--stdin"), .input = &text};
        AUTO_FREE char *digest = git_line(&session->repo, &hash, err);
        if (!digest)
            return -1;
        POLICY_EACH (rule, policy, RULE_HOST)
            strv_push(&hosts, rule->value);
        json_set_string(block, "version", evidence->version);
        json_set_bool(block, "tested", evidence->tested);
        json_set_strings(block, "weaknesses", strv_list(&evidence->weaknesses));
        json_set_string(block, "policy_digest", digest);
        json_set_strings(block, "hosts", strv_list(&hosts));
        json_set_strings(block, "own_writes", session->fence.backend->own_writes);
    }
    json_array(block, "refusals");
    return 0;
}

static cJSON *add_entry(const struct site *site, const struct launch_request *request)
{
    cJSON *launches = json_array(site->lane->record, "launches");
    cJSON *entry = json_push(launches);
    json_set_number(entry, "number", cJSON_GetArraySize(launches));
    json_set_string(entry, "role", str_or(request->role, "exec"));
    json_set_string(entry, "runner", request->role ? request->harness->name : "exec");
    json_set_string(entry, "instead_of", request->instead_of);
    if (request->command) {
        AUTO_FREE char *line = text_shell_line(request->command);
        AUTO_FREE char *clipped = text_clip(line, DETAIL_MAX);
        json_set_string(entry, "command", clipped);
    }
    set_time(entry, "started");
    json_set_string(entry, "outcome", "running");
    json_set(entry, "exit_code", cJSON_CreateNull());
    json_array(entry, "commits");
    return entry;
}

/* The record says what is pending before anything in the lane is touched that needs undoing. */
static int guard_lane(struct launch *launch, struct error *err)
{
    struct lane *lane = launch->site->lane;
    cJSON *pending = json_object(lane->record, "pending");
    if (launch->request->record) {
        if (interview_stamp(launch->request->record, &launch->folder_before, err) < 0)
            return -1;
    } else {
        launch->watch.protected_names = launch->site->session->fence.backend->protected_names;
        launch->watch.scratch = launch->setting.sealed_dir;
        if (watch_begin(lane, &launch->watch, pending, err) < 0)
            return -1;
        launch->watching = true;
    }
    AUTO_FREE char *excludes = placeholders_excludes(lane->repo, &launch->watch.placeholders);
    AUTO_FREE char *path = path_join(launch->setting.sealed_dir, SETTING_EXCLUDES);
    if (file_write_text(path, excludes, err) < 0 || lane_save(lane, err) < 0)
        return -1;
    return launch->watching ? watch_arm(lane, &launch->watch, err) : 0;
}

static int prepare(struct launch *launch, struct error *err)
{
    const struct launch_request *request = launch->request;
    const struct site *site = launch->site;
    const struct setting *setting = &launch->setting;
    AUTO_FREE char *gate_dir = path_join(setting->dir, "gate");
    if (setting_create(setting, site, err) < 0 || guard_lane(launch, err) < 0)
        return -1;
    setting_environment(setting, site, request->role, &launch->env);
    if (request->command)
        strv_extend(&launch->argv, request->command);
    else if (brief_write(site->lane, request->role, request->record, request->prompt,
                         &launch->brief, err) < 0 ||
             agent_prepare(site, setting, request, &launch->argv, &launch->env, err) < 0)
        return -1;
    launch->observer.program =
        request->command ? path_name(request->command[0]) : request->harness->name;
    if (observer_open(&launch->observer, setting, request->command ? NULL : request->harness, err) <
            0 ||
        !(launch->gate = gate_relay_open(gate_dir, site->session->executable, err)))
        return -1;
    return stage_open(&launch->stage, setting->dir, strv_list(&launch->argv), err);
}

static int wrap(struct launch *launch, struct error *err)
{
    const struct session *session = launch->site->session;
    const char *const *stage = STR_LIST(session->executable, STAGE_VERB, launch->setting.dir);
    struct wrap_request request = {
        .evidence = &session->fence.evidence,
        .policy = &launch->setting.policy,
        .argv = stage,
        .home = session->config.home,
        .sealed_dir = launch->setting.sealed_dir,
        .temp_dir = env_get(strv_list(&launch->env), "TMPDIR"),
    };
    if (session->config.off) {
        strv_extend(&launch->wrapped.argv, stage);
    } else {
        if (dir_make(session->cache_dir, 0700, NULL) == 0)
            request.cache_dir = session->cache_dir;
        if (session->fence.backend->wrap(&request, &launch->wrapped, err) < 0)
            return -1;
    }
    stage_carry(&launch->wrapped.env, strv_list(&launch->env));
    stage_carry(&launch->wrapped.env, strv_list(&launch->wrapped.inner));
    return 0;
}

static int perform(struct launch *launch, struct error *err)
{

    struct supervision supervision = {
        .argv = strv_list(&launch->wrapped.argv),
        .env = strv_list(&launch->wrapped.env),
        .dir = launch->setting.workdir,
        .alive_lock = launch->site->lane->alive_path,
        .scratch = launch->wrapped.scratch,
        .stage = &launch->stage,
        .gate = launch->gate,
        .timeout_ms = launch->request->timeout_ms,
        .input = launch->request->command ? NULL : &launch->brief,
        .on_output = observer_feed,
        .context = &launch->observer,
    };
    int result = supervise(&supervision, &launch->report, err);
    gate_relay_close(STEAL(launch->gate));
    return result;
}

static void fail(cJSON *entry, const char *outcome, const struct error *why)
{
    set_outcome(entry, outcome, why->message);
    json_set_string(entry, "fix", why->fix);
}

static void fail_fenced(const struct launch *launch, struct error *why)
{
    str_take(&why->fix, session_with_off_switch(launch->site->session, why->fix));
    fail(launch->entry, "fenced", why);
}

static void judge_unstarted(const struct launch *launch)
{
    const struct session *session = launch->site->session;
    AUTO_ERROR struct error why = {0};
    error_set(&why, "the fence did not start (exit status %d): %s", launch->report.fence_status,
              str_or(launch->observer.fence_said.data, "it gave no reason"));
    session->fence.backend->diagnose(&why);
    fail_fenced(launch, &why);
}

/* No exit status can make a launch ok by itself: the stage and the transcript must both agree. */
static void judge_ending(struct launch *launch)
{
    const struct ending_report *report = &launch->report;
    AUTO_FREE char *told = NULL;
    enum ending ending = observer_finish(&launch->observer, &told);
    const char *last_error = launch->request->command ? NULL : launch->observer.last_error;
    cJSON *entry = launch->entry;
    if (report->status >= 0)
        json_set_number(entry, "exit_code", report->status);
    if (report->signal)
        json_set_number(entry, "signal", report->signal);

    if (report->timed_out)
        set_outcome(entry, "timeout", "it was stopped at its time limit");
    else if (report->signal)
        set_outcome(entry, "interrupted", strsignal(report->signal));
    else if (!report->started)
        judge_unstarted(launch);
    else if (report->absent)
        set_outcome(entry, "absent", last_error);
    else if (report->status < 0)
        set_outcome(entry, "failed", "it was killed, or its fence was, before it ended");
    else if (ending == ENDING_RATE_LIMIT)
        set_outcome(entry, "rate-limited", told);
    else if (report->status != 0 || ending == ENDING_FAILED)
        set_outcome(entry, "failed", ending == ENDING_FAILED ? told : str_or(last_error, told));
    else
        set_outcome(entry, ending == ENDING_FINISHED ? "ok" : "unparsable", told);
}

static void inspect(struct launch *launch)
{
    const struct launch_request *request = launch->request;
    struct lane *lane = launch->site->lane;
    AUTO_ERROR struct error fault = {0};
    if (launch->watching)
        watch_end(lane, &launch->watch, launch->entry);
    bool ok = str_eq(json_string(launch->entry, "outcome"), "ok");
    if (request->record && launch->report.started &&
        interview_check(request->record, &launch->folder_before, &fault) < 0) {
        AUTO_FREE char *outcome = str_dup(ok ? "failed" : json_string(launch->entry, "outcome"));
        set_outcome(launch->entry, outcome, fault.message);
        json_set_bool(launch->entry, "strayed", true);
    } else if (ok && request->role && receipt_collect(lane, launch->entry, &fault) < 0) {
        set_outcome(launch->entry, "invalid", fault.message);
    }
}

cJSON *launch(const struct site *site, const struct launch_request *request, struct error *err)
{
    AUTO(launch_free)
    struct launch launch = {.site = site,
                            .request = request,
                            .stage = STAGE_CLOSED,
                            .observer = {.site = site, .logs = {-1, -1}},
                            .report = {.status = -1}};
    AUTO_ERROR struct error why = {0};
    int derived = setting_derive(&launch.setting, site, request->harness, &why);
    launch.entry = launch.observer.entry = add_entry(site, request);

    if (derived < 0 || describe_fence(&launch, &why) < 0)
        fail(launch.entry, "fenced", &why);
    else if (request->unready)
        fail(launch.entry, request->unready->code == ENOENT ? "absent" : "failed",
             request->unready);
    else if (prepare(&launch, &why) < 0)
        fail(launch.entry, "failed", &why);
    else if (wrap(&launch, &why) < 0 || perform(&launch, &why) < 0)
        fail_fenced(&launch, &why);
    else
        judge_ending(&launch);

    inspect(&launch);
    set_time(launch.entry, "ended");
    cJSON_DeleteItemFromObject(site->lane->record, "pending");
    if (lane_save(site->lane, err) == 0)
        return launch.entry;
    error_wrap(err, "the launch ended, but is not recorded yet; the next command does that");
    return NULL;
}
