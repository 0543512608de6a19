#include "launch/run.h"

#include <errno.h>
#include <stdlib.h>

#include "base/dir.h"
#include "base/path.h"
#include "base/signals.h"
#include "lane/git.h"
#include "lane/judge.h"
#include "launch/interview.h"
#include "launch/receipt.h"

enum {
    NAME_TRIES = 50
};

static const char *route(const struct run *run, const char *role)
{
    return str_or(run->request.runner, config_runner(&run->session->config, role));
}

static struct agent *find_agent(const struct run *run, const char *name)
{
    for (size_t i = 0; i < run->agent_count; i++)
        if (str_eq(run->agents[i].harness->name, name))
            return &run->agents[i];
    return NULL;
}

static void add_agent(struct run *run, const char *name)
{
    const struct harness *harness = name ? harness_find(name) : NULL;
    if (harness && !find_agent(run, name))
        APPEND(run->agents, run->agent_count)->harness = harness;
}

static int check_policy(struct run *run, const struct harness *harness, struct error *err)
{
    AUTO_SETTING struct setting setting = {0};
    if (setting_derive(&setting, &run->site, harness, err) < 0)
        return -1;
    STRV_EACH (note, &setting.policy.notes)
        strv_add(&run->notes, note);
    return session_admit_self(run->session, &setting.policy, err);
}

/* Better said now than found after an hour of work that could not be committed. */
static void note_identity(struct run *run)
{
    if (git_run(&run->session->repo, STR_LIST("var", "GIT_COMMITTER_IDENT"), NULL) < 0)
        strv_push(&run->notes, "git does not know who you are, so the agent cannot commit; set "
                               "user.name and user.email with git config --global");
}

int run_plan(struct run *run, struct error *err)
{
    struct run_request *request = &run->request;
    struct session *session = run->session;
    request->wish.prefer_private = session->config.private_git;
    if ((request->record &&
         !(run->interview_folder = interview_folder(session, request->record, err))) ||
        lane_plan(&run->lane, &session->repo, &request->wish, err) < 0)
        return -1;
    run->site = (struct site){
        .session = session, .lane = &run->lane, .interview_folder = run->interview_folder};

    for (const char *const *role = request->roles; role && *role; role++)
        add_agent(run, route(run, *role));
    if (run->agent_count)
        add_agent(run, session->config.fallback);
    run->launches = request->command || run->agent_count;
    if (!run->launches)
        return 0;
    if (site_survey(&run->site, err) < 0)
        return -1;
    if (request->command)
        return check_policy(run, request->runner ? harness_find(request->runner) : NULL, err);
    if (!request->record)
        note_identity(run);
    for (size_t i = 0; i < run->agent_count; i++)
        if (check_policy(run, run->agents[i].harness, err) < 0)
            return -1;
    return 0;
}

/* The agent that takes over from `agent`, or NULL. */
static struct agent *fallback_for(const struct run *run, const struct agent *agent)
{
    struct agent *fallback = find_agent(run, run->session->config.fallback);
    return fallback == agent ? NULL : fallback;
}

int run_admit(struct run *run, struct error *err)
{
    for (size_t i = 0; i < run->agent_count; i++)
        if (agent_admit(&run->agents[i], run->session, err) < 0)
            return -1;
    for (const char *const *role = run->request.roles; role && *role; role++) {
        struct agent *agent = find_agent(run, route(run, *role));
        const struct agent *fallback = agent ? fallback_for(run, agent) : NULL;
        if (agent && agent->unready.message && (!fallback || fallback->unready.message))
            return error_move(err, &agent->unready);
    }
    return 0;
}

/* Returns 1 where the lane that was to be new has meanwhile become another command's. */
static int take_lane(struct run *run, struct error *err)
{
    AUTO_LANE struct lane taken = {0};
    AUTO_ERROR struct error failure = {0};
    bool unnamed = !run->request.wish.name && !run->request.wish.dir;
    int found = session_take_lane(run->session, run->lane.name, !unnamed, &taken, &failure);
    if (unnamed && (found > 0 || failure.code == EWOULDBLOCK))
        return 1;
    if (found < 0)
        return error_move(err, &failure);
    if (found > 0 && (run->lane.planned ? !run->request.wish.dir && taken.kind == run->lane.kind &&
                                              str_eq(taken.base, run->lane.base)
                                        : str_eq(taken.run_id, run->lane.run_id))) {
        lane_free(&run->lane);
        run->lane = taken;
        taken = (struct lane){0};
        return 0;
    }
    if (found > 0 || !run->lane.planned) {
        error_set(err, "another command has just made or removed the lane %s", run->lane.name);
        return error_fix(err, "run this again");
    }
    run->lane.lock = fd_steal(&taken.lock);
    run->lane.lock_path = STEAL(taken.lock_path);
    return 0;
}

int run_start(struct run *run, struct error *err)
{
    int clash;
    for (int tries = 0; (clash = take_lane(run, err)) > 0; tries++) {
        lane_free(&run->lane);
        if (tries == NAME_TRIES)
            return error_set(err, "cannot find a free name for the lane");
        if (lane_plan(&run->lane, &run->session->repo, &run->request.wish, err) < 0)
            return -1;
    }
    run->first_launch = cJSON_GetArraySize(json_get(run->lane.record, "launches"));
    if (clash < 0 || signals_catch(err) < 0)
        return -1;
    return run->lane.planned ? lane_create(&run->lane, err) : 0;
}

bool run_passed(const cJSON *entry)
{
    return str_eq(json_string(entry, "outcome"), "ok") &&
           (!judge_is_review(json_string(entry, "role")) ||
            str_eq(json_string(entry, "verdict"), "approve"));
}

static int launch_role(struct run *run, const char *role, struct agent *agent,
                       const char *instead_of, struct error *err)
{
    struct launch_request request = {
        .harness = agent->harness,
        .role = role,
        .prompt = run->request.prompt,
        .record = run->request.record,
        .program = agent->program,
        .sign_in = &agent->sign_in,
        .unready = agent->unready.message ? &agent->unready : NULL,
        .instead_of = instead_of,
        .seed_cache = !agent->launched,
        .timeout_ms = run->request.timeout_ms,
    };
    agent->launched = true;
    run->session->say("%s: starting the %s (%s%s%s)", run->lane.name, role, agent->harness->name,
                      instead_of ? ", in place of " : "", str_or(instead_of, ""));
    return (run->last = launch(&run->site, &request, err)) ? 0 : -1;
}

/* Another runner would meet the same fence, and a rate limit is to be waited out. */
static bool may_fall_back(const cJSON *entry)
{
    return !json_true(entry, "strayed") && !signals_stop() &&
           !str_in(json_string(entry, "outcome"),
                   STR_LIST("ok", "fenced", "rate-limited", "interrupted"));
}

static int hand_to_host(struct run *run, const char *role, struct error *err)
{
    AUTO_BUF struct buf brief = {0};
    run->host_brief = path_join(run->lane.receipt_dir, "brief.md");
    return brief_write(&run->lane, role, run->request.record, run->request.prompt, &brief, err);
}

int run_perform(struct run *run, struct error *err)
{
    const struct run_request *request = &run->request;
    if (request->command) {
        struct launch_request plain = {.harness =
                                           request->runner ? harness_find(request->runner) : NULL,
                                       .command = request->command,
                                       .timeout_ms = request->timeout_ms};
        return (run->last = launch(&run->site, &plain, err)) ? 0 : -1;
    }
    for (run->roles_left = request->roles; *run->roles_left && !signals_stop(); run->roles_left++) {
        const char *role = *run->roles_left;
        struct agent *agent = find_agent(run, route(run, role));
        if (!agent)
            return hand_to_host(run, role, err);
        struct agent *fallback = fallback_for(run, agent);
        if (launch_role(run, role, agent, NULL, err) < 0 ||
            (fallback && may_fall_back(run->last) &&
             launch_role(run, role, fallback, agent->harness->name, err) < 0))
            return -1;
        if (!run_passed(run->last))
            break;
    }
    return 0;
}

void run_free(struct run *run)
{
    if (run->lane.lock > 0 && run->lane.run_id) {
        AUTO_FREE char *run_dir = path_join(run->session->fences, run->lane.run_id);
        AUTO_ERROR struct error failure = {0};
        if (dir_remove(run_dir, &failure) < 0)
            run->session->say("%s", failure.message);
    }
    lane_free(&run->lane);
    golang_free(&run->site.go);
    for (size_t i = 0; i < run->agent_count; i++)
        agent_free(&run->agents[i]);
    free(run->agents);
    free(run->interview_folder);
    free(run->host_brief);
    strv_free(&run->notes);
}
