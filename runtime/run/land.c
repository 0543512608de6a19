#include "run/land.h"

#include "base/os.h"
#include "git/git.h"
#include "git/refs.h"
#include "lane/push.h"
#include "lane/sign.h"
#include "record/judge.h"
#include "record/store.h"

/* All that launches made, and that no landing has pushed. */
static char *sign(const struct record *record, const char *head, size_t *count, struct error *err)
{
    AUTO_STRV struct strv made_inside = {0};
    AUTO_STRV struct strv fixed = {0};
    LIST_EACH (entry, record->launches)
        LIST_EACH (commit, entry->findings.commits)
            strv_push(&made_inside, str_or(commit->id, ""));
    strv_sort(&made_inside);
    strv_push(&fixed, record->lane.base);
    LIST_EACH (landing, record->landings)
        if (landing->remote && git_is_id(landing->head))
            strv_push(&fixed, landing->head);
    return sign_commits(record->lane.repo, head, &fixed, &made_inside, count, err);
}

static int move_branch(const struct worktree *tree, const char *judged,
                       const struct landing *landing, struct error *err)
{
    if (!str_eq(judged, landing->head) &&
        refs_update(tree->repo, tree->ref, landing->head, judged, err) < 0)
        return -1;
    AUTO_FREE char *own = tree->private ? refs_get(tree->repo, tree->git_dir, tree->ref) : NULL;
    return str_eq(own, landing->unsigned_head) ? worktree_set_branch(tree, landing->head, err) : 0;
}

int land(struct session *session, struct record *record, const struct land_request *request,
         struct error *err)
{
    const struct repo *repo = &session->repo;
    const struct worktree *tree = &record->lane.worktree;
    if (record->lane.adopted)
        session_distrust(session, tree->path);
    AUTO_FREE char *judged = worktree_head(tree);
    AUTO_FREE char *remote = NULL;
    if (judge_landing(record, judged, request->accepted, err) < 0 ||
        (request->push && !(remote = push_find_remote(repo, request->remote, err))))
        return -1;
    size_t count = 0;
    char *head = repo_config_true(repo, "commit.gpgsign") ? sign(record, judged, &count, err)
                                                          : str_dup(judged);
    if (!head)
        return -1;

    /* The record comes first, so that either head counts as the judged one after a crash. */
    struct landing begun = {os_timestamp(OS_RFC3339), str_dup(judge_unsigned(record, judged)),
                            head};
    struct landing *landing = LIST_ADD(record->landings);
    *landing = begun;
    if (store_save(record, err) < 0 || move_branch(tree, judged, landing, err) < 0 ||
        (remote && push_branch(tree, remote, head, err) < 0))
        return -1;
    if (count)
        session->say("signed %zu commit%s", count, count == 1 ? "" : "s");

    landing->done = true;
    landing->remote = STEAL(remote);
    landing->accepted = record->blockers;
    record->blockers = (blocker_list){0};
    return store_save(record, err);
}
