#include "inspect/import.h"

#include <string.h>
#include <sys/stat.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "git/objects.h"
#include "git/refs.h"

enum {
    LFS_ID_LEN = 64
};

static bool has_commit(const struct worktree *tree, const char *id)
{
    AUTO_FREE char *borrow = worktree_borrowing(tree);
    struct git_call ask = {.args = STR_LIST("cat-file", "-t", id), .env = STR_LIST(borrow)};
    AUTO_FREE char *type = git_is_id(id) ? git_line(tree->repo, &ask, NULL) : NULL;
    return str_eq(type, "commit");
}

static int import_objects(const struct worktree *tree, const char *head, const char *known,
                          const char *scratch, struct error *err)
{
    AUTO_FREE char *borrow = worktree_borrowing(tree);
    AUTO_BUF struct buf range = {0};
    buf_addf(&range, "%s\n^%s\n", head, known);
    AUTO_BUF struct buf objects = {0};
    struct git_call list = {.args = STR_LIST("-c", "core.multiPackIndex=false", "rev-list",
                                             "--objects", "--missing=allow-any", "--stdin"),
                            .env = STR_LIST(borrow),
                            .input = &range};
    if (git_call(tree->repo, &list, &objects, err) < 0)
        return -1;
    return objects_copy(tree->repo, &objects, borrow, scratch, err);
}

struct lfs_import {
    const struct worktree *tree;
    struct findings *findings;
};

/* The copy is what is hashed, so the launch's file cannot change between the two. */
static int import_lfs_object(const struct dir_entry *entry, void *context, struct error *err)
{
    const struct lfs_import *import = context;
    const struct worktree *tree = import->tree;
    const char *id = entry->name;
    if (entry->type != S_IFREG || !str_is_hex(id, LFS_ID_LEN))
        return 0;
    AUTO_FREE char *named =
        path_join(tree->repo->git_dir, str_or(repo_config(tree->repo, "lfs.storage"), "lfs"));
    AUTO_FREE char *storage = path_resolve(named);
    AUTO_FREE char *target = str_format("%s/objects/%.2s/%.2s/%s", storage, id, id + 2, id);
    AUTO_FREE char *draft = str_format("%s/tmp/%s-%s", storage, path_name(tree->path), id);
    if (path_exists(target))
        return 0;
    if (dir_make_parent(draft, 0777, err) < 0 || dir_remove(draft, err) < 0)
        return -1;
    if (os_copy_file(entry->path, draft) < 0)
        return error_errno(err, "cannot copy %s", entry->path);
    struct git_call hash = {.args = STR_LIST("lfs", "pointer", "--file", draft)};
    AUTO_FREE char *pointer = git_line(tree->repo, &hash, err);
    AUTO_FREE char *expected = str_format("\noid sha256:%s\n", id);
    if (pointer && strstr(pointer, expected))
        return dir_make_parent(target, 0777, err) < 0 ? -1 : file_move(draft, target, err);
    if (pointer)
        findings_block(import->findings, "objects", id,
                       "this LFS object does not match its name, and was not imported");
    return dir_remove(draft, NULL) < 0 || !pointer ? -1 : 0;
}

static int import_lfs(const struct worktree *tree, struct findings *findings, struct error *err)
{
    AUTO_FREE char *objects = path_join(tree->git_dir, "lfs/objects");
    return path_is_dir(objects)
               ? dir_walk(objects, import_lfs_object, &(struct lfs_import){tree, findings}, err)
               : 0;
}

int import_branch(const struct worktree *tree, const char *known, const char *scratch,
                  struct findings *findings, struct error *err)
{
    AUTO_ERROR struct error failure = {0};
    AUTO_FREE char *head = refs_get(tree->repo, tree->git_dir, tree->ref);
    AUTO_FREE char *imported = refs_get(tree->repo, tree->repo->git_dir, tree->ref);
    if (str_eq(head, imported))
        return 0;
    if (!str_eq(imported, known))
        return error_set(err, "%s was moved in the checkout meanwhile; the lane keeps its commits",
                         tree->branch);
    if (worktree_check_unshared(tree, &failure) < 0) {
        findings_block(findings, "branch", IMPORT_WAITS,
                       "%s, so the lane keeps its commits; switch away there, and its next launch "
                       "brings them in",
                       failure.message);
        return 0;
    }
    if (import_lfs(tree, findings, err) < 0)
        return -1;
    bool commit = has_commit(tree, head);
    if (commit && import_objects(tree, head, known, scratch, &failure) == 0 &&
        objects_whole_commit(tree->repo, head, known))
        return refs_update(tree->repo, tree->ref, head, known, err);
    findings_block(findings, "branch", NULL, "the launch left %s at %s, which was not imported: %s",
                   tree->branch, str_or(head, "nothing"),
                   str_or(failure.message, "it is not a whole commit"));
    /* The lane keeps a commit that failed to import: the fault may be a full disk. */
    return commit && failure.message ? 0 : worktree_set_branch(tree, known, err);
}
