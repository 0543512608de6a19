#include "run/pipeline.h"

#include <errno.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "git/git.h"
#include "lane/placeholders.h"
#include "lane/prepare.h"
#include "lane/private.h"
#include "launch/launch.h"
#include "record/judge.h"
#include "record/store.h"
#include "run/brief.h"
#include "run/environment.h"
#include "run/interview.h"
#include "run/plan.h"
#include "run/receipt.h"

enum {
    COMMAND_SHOWN = 2000
};

static struct entry *add_entry(struct record *record, const struct launch_request *request)
{
    AUTO_FREE char *line = request->command ? text_shell_line(request->command) : NULL;
    struct entry *entry = LIST_ADD(record->launches);
    *entry = (struct entry){
        .number = (int)record->launches.len,
        .role = str_dup(str_or(request->role, "exec")),
        .runner = str_dup(request->agent ? request->harness->name : "exec"),
        .instead_of = str_dup(request->instead_of),
        .command = line ? text_clip(line, COMMAND_SHOWN) : NULL,
        .started = os_timestamp(OS_RFC3339),
        .result = {OUTCOME_RUNNING, .exit_code = -1},
    };
    return entry;
}

static int describe_fence(const struct repo *repo, const struct launch_plan *plan,
                          struct fence_block *block, struct error *err)
{
    const struct checked_fence *fence = plan->fence;
    block->mechanism = str_dup(fence ? fence->backend->name : "none");
    if (!fence)
        return 0;
    AUTO_BUF struct buf text = {0};
    policy_text(&plan->policy, &text);
    struct git_call hash = {.args = STR_LIST("hash-object", "--stdin"), .input = &text};
    if (!(block->policy_digest = git_line(repo, &hash, err)))
        return -1;
    block->version = str_dup(fence->evidence.version);
    block->tested = fence->evidence.tested;
    strv_extend(&block->weaknesses, strv_list(&fence->evidence.weaknesses));
    strv_extend(&block->weaknesses, strv_list(&plan->policy.weaknesses));
    block->broker = launch_plan_is_brokered(plan) ? str_dup(plan->sign_in.host) : NULL;
    strv_extend(&block->own_writes, fence->backend->own_writes);
    POLICY_EACH (rule, &plan->policy, RULE_HOST)
        strv_push(&block->hosts, rule->value);
    return 0;
}

static int take_snapshot(const struct session *session, struct record *record, const char *scratch,
                         struct error *err)
{
    const struct worktree *tree = &record->lane.worktree;
    AUTO_FREE char *head = tree->private ? worktree_head(tree) : NULL;
    if (git_is_id(head) && private_follow(tree, head, judge_is_as_left(record, head),
                                          judge_unsigned(record, head), err) < 0)
        return -1;
    if (lane_prepare(&record->lane, session->fence.backend->protected_names, scratch,
                     &record->pending, &record_running(record)->findings, err) == 0)
        return 0;
    snapshot_free(&record->pending);
    return -1;
}

/* The record says what is pending before anything in the lane is touched that needs undoing. */
static int prepare_lane(const struct session *session, struct record *record,
                        const struct launch_plan *plan, struct error *err)
{
    bool interview = record->lane.kind == LANE_INTERVIEW;
    if (plan_create_folders(plan, err) < 0 ||
        (!interview && take_snapshot(session, record, plan->sealed_dir, err) < 0))
        return -1;
    AUTO_FREE char *excludes = placeholders_excludes(&session->repo, &record->pending.placeholders);
    AUTO_FREE char *path = path_join(plan->sealed_dir, ENVIRONMENT_EXCLUDES);
    if (file_write_text(path, excludes, err) < 0 || store_save(record, err) < 0)
        return -1;
    return interview ? 0 : lane_arm(&record->lane, &record->pending, err);
}

static int finish_plan(const struct session *session, const struct record *record,
                       const struct lane *lane, const struct launch_request *request,
                       struct launch_plan *plan, struct error *err)
{
    plan->timeout_ms = request->timeout_ms;
    plan->budget_usd = request->budget_usd;
    if (environment_build(session, lane, request->role, plan, err) < 0)
        return -1;
    if (request->command) {
        strv_extend(&plan->argv, request->command);
        return agent_lend_broker(session, plan, err);
    }
    if (brief_write(lane, request->role, request->draft, request->prompt, &plan->input, err) < 0 ||
        store_keep(record, "brief.md", &plan->input, err) < 0 ||
        store_keep(record, "receipt.json", NULL, err) < 0)
        return -1;
    return agent_prepare(request->agent, session, lane, request->resume, plan, err);
}

void pipeline_inspect(const struct session *session, struct record *record, const char *scratch)
{
    const struct lane *lane = &record->lane;
    struct entry *entry = LIST_LAST(record->launches);
    struct inspection inspection = {.tree = &lane->worktree,
                                    .base = lane->base,
                                    .protected_names = session->fence.backend->protected_names,
                                    .scratch = scratch};
    inspect_launch(&inspection, &record->pending, &entry->findings);
    lane_disarm(lane, &record->pending, &entry->findings);
}

/* Only a valid receipt is kept, and copied to the checkout. */
static int take_receipt(const struct record *record, const struct lane *lane, struct entry *entry,
                        struct error *err)
{
    AUTO_BUF struct buf text = {0};
    if (receipt_collect(lane, entry->role, entry->findings.head, &text, &entry->receipt, err) < 0)
        return -1;
    return text.len ? store_keep(record, "receipt.json", &text, err) : 0;
}

static void check_agent(const struct record *record, const struct lane *lane, const char *draft,
                        const struct strv *folder, struct entry *entry)
{
    AUTO_ERROR struct error fault = {0};
    struct launch_result *result = &entry->result;
    bool ok = result->outcome == OUTCOME_OK;
    entry->strayed = draft && result->started && interview_check(draft, folder, &fault) < 0;
    if (entry->strayed)
        result_set(result, ok ? OUTCOME_FAILED : result->outcome, fault.message);
    else if (ok && take_receipt(record, lane, entry, &fault) < 0)
        result_set(result, OUTCOME_INVALID, fault.message);
}

int pipeline_record(struct record *record, struct error *err)
{
    struct entry *entry = LIST_LAST(record->launches);
    blockers_move(&record->blockers, &entry->findings.blockers, entry->number);
    blockers_move(&record->notices, &entry->findings.notices, entry->number);
    snapshot_free(&record->pending);
    return store_save(record, err);
}

int pipeline_launch(const struct session *session, struct record *record,
                    const struct launch_request *request, struct error *err)
{
    AUTO_PLAN struct launch_plan plan = {0};
    AUTO_ERROR struct error why = {0};
    AUTO_STRV struct strv folder = {0}; /* an interview's, as it was */
    int derived =
        plan_derive(&plan, session, record, &record->lane, request->harness, request->role, &why);
    struct entry *entry = add_entry(record, request);
    struct launch_result *result = &entry->result;
    const struct error *unready = request->agent ? &request->agent->unready : &why;

    if (derived < 0 || describe_fence(&session->repo, &plan, &entry->fence, &why) < 0) {
        result_fail(result, OUTCOME_FENCED, &why);
    } else if (unready->message) {
        result_fail(result, unready->code == ENOENT ? OUTCOME_ABSENT : OUTCOME_FAILED, unready);
    } else if ((request->draft && interview_stamp(request->draft, &folder, &why) < 0) ||
               prepare_lane(session, record, &plan, &why) < 0 ||
               finish_plan(session, record, &record->lane, request, &plan, &why) < 0) {
        result_fail(result, OUTCOME_FAILED, &why);
    } else {
        launch(&plan, result);
        if (result->outcome == OUTCOME_FENCED)
            str_take(&result->fix, session_with_off_switch(session, result->fix));
    }

    if (record->pending.head)
        pipeline_inspect(session, record, plan.sealed_dir);
    if (request->agent)
        check_agent(record, &record->lane, request->draft, &folder, entry);
    entry->ended = os_timestamp(OS_RFC3339);
    int saved = pipeline_record(record, err);
    if (plan.dir)
        dir_remove(plan.dir, NULL);
    if (saved < 0)
        error_wrap(err, "the launch ended, but is not recorded yet; the next command does that");
    return saved;
}
