#include "run/agent.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "git/git.h"

enum {
    INSTRUCTIONS_MAX = 1 << 20
};

void agent_free(struct agent *agent)
{
    free(agent->program);
    strv_free(&agent->sign_in);
    error_clear(&agent->unready);
}

int agent_admit(struct agent *agent, struct session *session, struct error *err)
{
    const char *name = agent->harness->name;
    agent->program =
        admit_program(&session->admission, name, session->search_path, &agent->unready);
    if (!agent->program)
        return agent->unready.code == ENOENT ? 0 : error_move(err, &agent->unready);
    struct harness_request request = {.home = session->config.home,
                                      .model = config_model(&session->config, name)};
    if (agent->harness->sign_in(&request, &agent->sign_in, &agent->unready) < 0)
        agent->unready.code = 0;
    return 0;
}

/* From the base commit, so that one role cannot instruct the next; else the checkout's own file. */
static char *read_instruction_file(const struct lane *lane, const char *name)
{
    AUTO_BUF struct buf question = {0};
    AUTO_BUF struct buf answer = {0};
    AUTO_BUF struct buf text = {0};
    buf_addf(&question, "%s:%s\n", lane->base, name);
    struct git_call show = {.args =
                                STR_LIST("cat-file", "--batch=%(objecttype)", "--follow-symlinks"),
                            .input = &question};
    if (lane->worktree.path && git_call(lane->repo, &show, &answer, NULL) == 0 &&
        str_starts(answer.data, "blob\n"))
        return str_ndup(str_after(answer.data, "blob\n"), INSTRUCTIONS_MAX);
    AUTO_FREE char *path = path_join(lane->repo->checkout, name);
    AUTO_FREE char *real = path_resolve(path);
    if (path_within(real, lane->repo->checkout) &&
        file_read_untrusted(real, INSTRUCTIONS_MAX, &text, NULL) == 0)
        return buf_steal(&text);
    return NULL;
}

int agent_prepare(const struct agent *agent, const struct config *config, const struct lane *lane,
                  struct launch_plan *plan, struct error *err)
{
    const struct harness *harness = plan->harness = agent->harness;
    AUTO_FREE char *instructions = NULL;
    for (const char *const *name = harness->instruction_files; *name && !instructions; name++)
        instructions = read_instruction_file(lane, *name);
    AUTO_FREE char *state_dir = path_join(plan->dir, "state");
    AUTO_FREE char *cache_dir = path_join(plan->cache_dir, "cache");
    struct harness_request asked = {
        .home = config->home,
        .model = config_model(config, harness->name),
        .workdir = plan->workdir,
        .receipt_dir = lane->receipt_dir,
        .state_dir = state_dir,
        .cache_dir = cache_dir,
        .sealed_dir = plan->sealed_dir,
        .instructions = instructions,
        .approver = STR_LIST(plan->executable, "guard", "approve", "--dir", plan->workdir, "--base",
                             lane->base, "--run-dir", lane->receipt_dir),
        .seed_cache = !agent->launched,
    };
    strv_push(&plan->argv, agent->program);
    env_merge(&plan->env, strv_list(&agent->sign_in));
    return harness->prepare(&asked, &plan->argv, &plan->env, err);
}
