#include "lane/land.h"

#include <stdlib.h>

#include "base/os.h"
#include "base/path.h"
#include "lane/git.h"
#include "lane/judge.h"
#include "lane/private.h"
#include "lane/refs.h"

void landing_free(struct landing *landing)
{
    strv_free(&landing->accepted);
    free(landing->head);
    free(landing->pushed_to);
}

static char *find_remote(const struct repo *repo, const char *wanted, struct error *err)
{
    AUTO_STRV struct strv remotes = {0};
    if (git_records(repo, &(struct git_call){.args = STR_LIST("remote")}, '\n', &remotes, err) < 0)
        return NULL;
    const char *usual = remotes.len == 1 ? remotes.items[0] : "origin";
    const char *name = str_or(wanted, str_or(repo_config(repo, "remote.pushdefault"), usual));
    if (strv_has(&remotes, name))
        return str_dup(name);
    AUTO_FREE char *known = strv_join(&remotes, ", ");
    error_set(err, "the repository has no remote named %s (it has %s)", name,
              str_or(known, "none"));
    error_fix(err, "name one with --remote, or use --no-push");
    return NULL;
}

static cJSON *record_landing(struct lane *lane, const char *unsigned_head, const char *head)
{
    cJSON *entry = json_push(json_array(lane->record, "landings"));
    AUTO_FREE char *now = os_timestamp(OS_RFC3339);
    json_set_string(entry, "at", now);
    json_set_string(entry, "unsigned_head", unsigned_head);
    json_set_string(entry, "head", head);
    json_set_bool(entry, "done", false);
    return entry;
}

/* The person's pre-push hook runs from the checkout, where a relative hooks path is their own. */
static int push(const struct lane *lane, const char *remote, const char *head, struct error *err)
{
    AUTO_FREE char *hooks = repo_config_path(lane->repo, "core.hookspath");
    AUTO_FREE char *refspec = str_format("%s:%s", head, lane->ref);
    bool editable = path_within(hooks, lane->worktree) || path_within(hooks, lane->repo->store);
    struct git_call call = {.args = STR_LIST("push", "--quiet", "--no-follow-tags",
                                             "--recurse-submodules=no", "--", remote, refspec),
                            .mode = editable ? GIT_POPULATE : GIT_PERSONAL};
    if (git_call(lane->repo, &call, NULL, err) == 0)
        return 0;
    return error_fix(err,
                     "nothing is lost: the work is on %s. Mend that, then land again; a push "
                     "is never forced",
                     lane->branch);
}

int land(struct lane *lane, struct landing *landing, struct error *err)
{
    const struct repo *repo = lane->repo;
    AUTO_FREE char *judged = lane->ref ? refs_get(repo, repo->git_dir, lane->ref) : NULL;
    if (judge_landing(lane, judged, &landing->accepted, err) < 0 ||
        (landing->push && !(landing->pushed_to = find_remote(repo, landing->remote, err))))
        return -1;
    landing->head = repo_config_true(repo, "commit.gpgsign")
                        ? land_sign(lane, judged, &landing->signed_count, err)
                        : str_dup(judged);
    if (!landing->head)
        return -1;

    /* The record comes first, so that either head counts as the judged one after a crash. */
    cJSON *entry = record_landing(lane, judge_unsigned(lane, judged), landing->head);
    if (lane_save(lane, err) < 0 ||
        (landing->signed_count && refs_update(repo, lane->ref, landing->head, judged, err) < 0))
        return -1;
    AUTO_FREE char *own = refs_get(repo, lane->git_dir, lane->ref);
    if (lane->kind == LANE_PRIVATE && str_eq(own, judge_unsigned(lane, judged)) &&
        private_set_branch(lane, landing->head, err) < 0)
        return -1;
    if (landing->push && push(lane, landing->pushed_to, landing->head, err) < 0)
        return -1;

    json_set_bool(entry, "done", true);
    json_set_string(entry, "remote", landing->pushed_to);
    json_set(entry, "accepted", cJSON_Duplicate(json_array(lane->record, "blockers"), true));
    json_set(lane->record, "blockers", cJSON_CreateArray());
    return lane_save(lane, err);
}
