#include "run/leftovers.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"
#include "record/judge.h"
#include "run/fenced.h"
#include "run/merge.h"

/* Whether another branch, a tag or a remote has all of `head`. */
static bool is_kept_elsewhere(const struct record *record, const char *head)
{
    const struct lane *lane = &record->lane;
    if (str_eq(head, lane->base) || judge_pushed(record, head))
        return true;
    AUTO_FREE char *own = str_format("--exclude=%s", lane->worktree.branch);
    struct git_call only_here = {.args = STR_LIST("rev-list", "--max-count=1", head, "--not", own,
                                                  "--branches", "--tags", "--remotes", "--")};
    AUTO_FREE char *first = git_is_id(head) ? git_line(lane->repo, &only_here, NULL) : NULL;
    return str_eq(first, "");
}

static int refuse_commits(struct record *record, struct error *err)
{
    const struct lane *lane = &record->lane;
    AUTO_FREE char *head = worktree_head(&lane->worktree);
    bool only_here = head && !is_kept_elsewhere(record, head) && !merge_is_done(record, head);
    if (only_here && !judge_landed(record, head))
        return error_set(err, "%s has commits that were neither landed nor merged",
                         lane->worktree.branch);
    record->keep_branch = only_here;
    AUTO_FREE char *head_file = path_join(lane->worktree.git_dir, "HEAD");
    AUTO_FREE char *detached = refs_read_file(head_file);
    if (git_is_id(detached) && !str_eq(detached, head) && !is_kept_elsewhere(record, detached))
        return error_set(err, "its HEAD is detached at %.12s, which no branch has", detached);

    AUTO_STRV struct strv own = {0};
    if (lane->kind == LANE_PRIVATE)
        refs_read(lane->repo, lane->worktree.git_dir, "refs", &own, NULL);
    STRV_EACH (entry, &own) {
        AUTO_FREE char *name = refs_name(entry);
        const char *id = entry + strlen(name) + 1;
        if ((str_starts(name, "refs/heads/") || str_eq(name, "refs/stash")) && !str_eq(id, head) &&
            !is_kept_elsewhere(record, id))
            return error_set(
                err, "%s in its private git folder has commits that the checkout lacks", name);
    }
    return 0;
}

int leftovers_refuse(struct session *session, struct record *record, struct error *err)
{
    const struct lane *lane = &record->lane;
    if (!lane_owns_worktree(lane))
        return 0;
    if (refuse_commits(record, err) < 0)
        return -1;
    if (!path_is_dir(lane->worktree.path))
        return 0;
    AUTO_BUF struct buf changes = {0};
    if ((!session->config.off && session_check(session, err) < 0) ||
        fenced_git(session, &lane->worktree, NULL, STR_LIST("status", "--porcelain"), &changes,
                   err) < 0)
        return error_wrap(err, "cannot tell whether it has uncommitted changes");
    if (changes.len)
        return error_set(err, "its worktree has uncommitted changes:\n%.1000s", changes.data);
    return 0;
}
