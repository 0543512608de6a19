#include "inspect/inspect.h"

#include <fcntl.h>
#include <stdlib.h>

#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"
#include "inspect/commits.h"
#include "inspect/import.h"
#include "inspect/loose.h"
#include "inspect/nested.h"
#include "inspect/origin.h"
#include "inspect/repair.h"
#include "inspect/scrub.h"

enum {
    DOUBTED_MAX = 10000
};

void snapshot_free(struct snapshot *snapshot)
{
    free(snapshot->head);
    strv_free(&snapshot->writable_refs);
    strv_free(&snapshot->nested);
    strv_free(&snapshot->placeholders);
    strv_free(&snapshot->refs);
    strv_free(&snapshot->loose);
    strv_free(&snapshot->git_files);
    *snapshot = (struct snapshot){0};
}

int snapshot_refs(struct snapshot *snapshot, const struct worktree *tree, struct error *err)
{
    if (refs_read(tree->repo, tree->repo->git_dir, "refs", &snapshot->refs, err) < 0)
        return -1;
    snapshot->head = str_dup(refs_find(&snapshot->refs, tree->ref));
    STRV_EACH (entry, &snapshot->refs)
        if (path_within(entry, tree->ref_folder))
            strv_push(&snapshot->writable_refs, entry);
    return 0;
}

void snapshot_files(struct snapshot *snapshot, const struct worktree *tree)
{
    scrub_restore_access(AT_FDCWD, tree->path);
    scrub_stamp(tree, &snapshot->git_files);
    nested_stamp(tree, &snapshot->nested, NULL);
}

static int inspect_commits(const struct inspection *inspection, const struct snapshot *before,
                           const char *head, struct findings *findings, struct error *err)
{
    const struct worktree *tree = inspection->tree;
    bool others_moved = findings->refs_moved || !before->refs.len;
    AUTO_STRV struct strv after = {0};
    AUTO_STRV struct strv old = {0};
    AUTO_STRV struct strv ids = {0};
    AUTO_STRV struct strv on_branch = {0};
    if (!others_moved && str_eq(head, before->head))
        return 0;
    strv_extend(&old, STR_LIST(inspection->base, before->head));
    if ((others_moved && refs_read(tree->repo, tree->repo->git_dir, "refs", &after, err) < 0) ||
        origin_of_launch(tree, head, &old, &before->refs, &after, &ids, err) < 0 ||
        commits_inspect(tree->repo, head, &old, &ids, inspection->concerns, findings, err) < 0)
        return -1;
    LIST_EACH (commit, findings->commits)
        strv_push(&on_branch, commit->id);
    strv_sort(&on_branch);
    if (ids.len - on_branch.len > DOUBTED_MAX) {
        findings_block(findings, "inspection", "refs",
                       "while it ran your refs gained more than %d commits that no reflog accounts "
                       "for, and some may be the launch's",
                       DOUBTED_MAX);
        return 0;
    }
    STRV_EACH (id, &ids)
        if (!strv_search(&on_branch, id))
            strv_push(&findings->doubted, id);
    return 0;
}

static int inspect_git(const struct inspection *inspection, const struct snapshot *before,
                       struct findings *findings, struct error *err)
{
    const struct worktree *tree = inspection->tree;
    const char *known = before->head;
    const struct strv *refs = before->refs.len ? &before->refs : &before->writable_refs;
    const char *ref_scope = before->refs.len ? "refs" : tree->ref_folder;
    AUTO_STRV struct strv changed = {0};
    bool dirty = false;
    if (scrub_run(tree, &before->git_files, &changed, &dirty, findings, err) < 0 ||
        (tree->private
             ? import_branch(tree, known, inspection->scratch, findings, err)
             : loose_verify(tree, inspection->scratch, &before->loose, findings, err)) < 0 ||
        repair_head(tree, known, findings, err) < 0 ||
        repair_refs(tree, refs, ref_scope, known, findings, err) < 0)
        return -1;
    AUTO_FREE char *head = worktree_head(tree);
    if (!git_is_id(head))
        return error_set(err, "%s is gone", tree->branch);
    if (!tree->private && dirty &&
        (repair_git_files(tree, &changed, head, findings, err) < 0 ||
         repair_finished(tree, err) < 0))
        return -1;
    if (inspect_commits(inspection, before, head, findings, err) < 0)
        return -1;
    findings->head = STEAL(head);
    return 0;
}

void inspect_launch(const struct inspection *inspection, const struct snapshot *before,
                    struct findings *findings)
{
    AUTO_ERROR struct error failure = {0};
    str_take(&findings->head_before, str_dup(before->head));
    if (inspect_git(inspection, before, findings, &failure) < 0)
        findings_block(findings, "inspection", "git", "the lane could not be checked: %s",
                       failure.message);
    scrub_restore_access(AT_FDCWD, inspection->tree->path);
    if (nested_check(inspection->tree, &before->nested, findings, &failure) < 0)
        findings_block(findings, "inspection", "worktree",
                       "the worktree could not be searched for nested repositories: %s",
                       failure.message);
}
