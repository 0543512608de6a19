#include "inspect/repair.h"

#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/objects.h"
#include "git/refs.h"
#include "inspect/scrub.h"

enum {
    CHECKS_MAX = 100, /* files judged one by one; past that they are set aside unread */
    MOVES_MAX = 100,  /* moves listed */
};

static void list_move(struct findings *findings, const char *name, const char *old, const char *new,
                      bool writable)
{
    findings->refs_moved++;
    if (findings->moves.len < (size_t)MOVES_MAX * (writable ? 2 : 1))
        *LIST_ADD(findings->moves) =
            (struct ref_move){str_dup(name), str_dup(old), str_dup(new), writable};
}

/* Sets aside a loose ref, and gives it back its old value, if it had one. */
static int restore_ref(const struct worktree *tree, const char *name, const char *old,
                       struct findings *findings, struct error *err)
{
    AUTO_FREE char *path = path_join(tree->repo->git_dir, name);
    AUTO_FREE char *log = str_format("%s/logs/%s", tree->repo->git_dir, name);
    if (path_exists(path) &&
        scrub_set_aside(tree, "git-folder", path, "not a whole commit", findings, err) < 0)
        return -1;
    if (path_is_dir(log) && dir_remove(log, err) < 0)
        return -1;
    return git_is_id(old) ? refs_update(tree->repo, name, old, NULL, err) : 0;
}

static int judge_writable(const struct worktree *tree, const char *name, const char *old,
                          const char *new, const char *known, bool affordable,
                          struct findings *findings, struct error *err)
{
    bool own = str_eq(name, tree->ref);
    bool whole = (own || affordable) && objects_whole_commit(tree->repo, new, known);
    if (own && !whole)
        findings_block(findings, "branch", NULL, "the launch left %s at %s; it is back at %s",
                       tree->branch, str_or(new, "nothing"), known);
    if (!own)
        findings_block(findings, "ref", name,
                       "%s is not the lane's branch, and moved from %s to %s", name,
                       str_or(old, "nothing"), str_or(new, "nothing"));
    return whole || (!own && !new) ? 0 : restore_ref(tree, name, own ? known : old, findings, err);
}

int repair_refs(const struct worktree *tree, const struct strv *before, const char *scope,
                const char *known, struct findings *findings, struct error *err)
{
    AUTO_STRV struct strv after = {0};
    AUTO_STRV struct strv moved = {0};
    AUTO_BUF struct buf others = {0};
    if (refs_read(tree->repo, tree->repo->git_dir, scope, &after, err) < 0)
        return -1;
    refs_diff(before, &after, &moved);
    int checks = 0;
    STRV_EACH (name, &moved) {
        const char *old = refs_find(before, name);
        const char *new = refs_find(&after, name);
        bool writable = !tree->private && path_within(name, tree->ref_folder);
        if (!str_eq(name, tree->ref))
            list_move(findings, name, old, new, writable);
        if (writable &&
            judge_writable(tree, name, old, new, known, ++checks <= CHECKS_MAX, findings, err) < 0)
            return -1;
        /* A sibling lane answers for its own branch. */
        if (git_is_id(new) && !str_starts(name, "refs/heads/build/"))
            buf_addf(&others, "%s\n^%s\n", new, known);
    }
    if (!tree->private && others.len && !objects_connected(tree->repo, &others))
        findings_block(
            findings, "objects", NULL,
            "objects that were written outside the lane while the launch ran are missing; "
            "git fsck names them");
    return 0;
}

int repair_head(const struct worktree *tree, const char *known, struct findings *findings,
                struct error *err)
{
    AUTO_FREE char *path = path_join(tree->git_dir, "HEAD");
    AUTO_FREE char *found = refs_read_file(path);
    AUTO_FREE char *expected = str_format("ref: %s", tree->ref);
    if (str_eq(found, expected))
        return 0;
    /* A detached HEAD may be a rebase to go on with, and a private lane's refs are its own. */
    bool harmless = tree->private ? found && !str_eq(found, REF_GARBAGE)
                                  : objects_whole_commit(tree->repo, found, known);
    findings_block(findings, "head", NULL, "the launch left HEAD at %s, not on %s%s",
                   str_or(found, "nothing"), tree->branch, harmless ? "" : "; it was put back");
    AUTO_FREE char *line = str_format("%s\n", expected);
    if (harmless)
        return 0;
    return path_is_dir(path) && dir_remove(path, err) < 0 ? -1 : file_write_text(path, line, err);
}

int repair_finished(const struct worktree *tree, struct error *err)
{
    /* These are plain files and folders, which git does remove when it has finished. */
    const char *const *name = STR_LIST("rebase-merge", "rebase-apply", "sequencer", "MERGE_MSG");
    for (; *name; name++) {
        AUTO_FREE char *path = path_join(tree->git_dir, *name);
        if (path_exists(path))
            return 0;
    }
    for (name = STR_LIST("CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "AUTO_MERGE"); *name;
         name++) {
        AUTO_FREE char *path = path_join(tree->git_dir, *name);
        if (dir_remove(path, err) < 0)
            return -1;
    }
    return 0;
}

static bool reflog_is_whole(const struct repo *repo, const char *path, const char *head)
{
    AUTO_BUF struct buf text = {0};
    AUTO_BUF struct buf revisions = {0};
    if (file_read_untrusted(path, REFLOG_MAX, &text, NULL) < 0 || strlen(text.data) != text.len)
        return !path_exists(path);
    AUTO_STRV struct strv lines = {0};
    strv_split(&lines, text.data, "\n");
    STRV_EACH (line, &lines) {
        for (size_t i = 0; i < 2; i++) {
            AUTO_FREE char *id = str_ndup(line, GIT_ID_LEN);
            if (!git_is_id(id) || line[GIT_ID_LEN] != ' ')
                return false;
            if (strspn(id, "0") < GIT_ID_LEN)
                buf_addf(&revisions, "%s\n", id);
            line += GIT_ID_LEN + 1;
        }
    }
    buf_addf(&revisions, "^%s\n", head);
    return objects_connected(repo, &revisions);
}

static int repair_index(const struct worktree *tree, const char *head, struct findings *findings,
                        struct error *err)
{
    AUTO_FREE char *index = path_join(tree->git_dir, "index");
    if (!path_exists(index) || objects_whole_index(tree->repo, index))
        return 0;
    AUTO_FREE char *variable = str_format("GIT_INDEX_FILE=%s", index);
    struct git_call rebuild = {
        .args = STR_LIST("-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", head),
        .env = STR_LIST(variable)};
    if (scrub_set_aside(tree, "git-folder", index, "corrupt, or names missing objects", findings,
                        err) < 0)
        return -1;
    return git_call(tree->repo, &rebuild, NULL, err);
}

/* Like ORIG_HEAD. git updates these through a symbolic ref, so one could move any branch. */
static bool is_root_ref(const struct worktree *tree, const char *path)
{
    const char *name = str_after(str_after(path, tree->git_dir), "/");
    return name && !strchr(name, '/') && (str_ends(name, "_HEAD") || str_eq(name, "AUTO_MERGE")) &&
           !str_in(name, STR_LIST("FETCH_HEAD", "MERGE_HEAD"));
}

int repair_git_files(const struct worktree *tree, const struct strv *changed, const char *head,
                     struct findings *findings, struct error *err)
{
    AUTO_FREE char *own_refs = path_join(tree->git_dir, "refs");
    AUTO_FREE char *own_logs = path_join(tree->git_dir, "logs");
    AUTO_FREE char *branch_logs = path_join(tree->repo->git_dir, "logs");
    int checks = 0;
    STRV_EACH (path, changed) {
        AUTO_FREE char *id = refs_read_file(path);
        bool whole = true;
        if (path_within(path, own_logs) || path_within(path, branch_logs))
            whole = ++checks <= CHECKS_MAX && reflog_is_whole(tree->repo, path, head);
        else if (path_within(path, own_refs))
            whole = ++checks <= CHECKS_MAX && objects_whole_commit(tree->repo, id, head);
        else if (is_root_ref(tree, path))
            whole = !id || git_is_id(id);
        if (!whole && scrub_set_aside(tree, "git-folder", path, "corrupt, or names missing objects",
                                      findings, err) < 0)
            return -1;
    }
    return repair_index(tree, head, findings, err);
}
