#include "git/worktree.h"

#include <stdlib.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"

enum {
    HEAD_MAX = 1024
};

void worktree_free(struct worktree *tree)
{
    free(tree->path);
    free(tree->git_dir);
    free(tree->branch);
    free(tree->ref);
    free(tree->ref_folder);
    free(tree->aside_dir);
    *tree = (struct worktree){0};
}

char *worktree_head(const struct worktree *tree)
{
    return tree->ref ? refs_get(tree->repo, tree->repo->git_dir, tree->ref) : NULL;
}

static bool is_on(const struct repo *repo, const char *git_dir, const char *ref)
{
    for (const char *const *name =
             STR_LIST("HEAD", "rebase-merge/head-name", "rebase-apply/head-name");
         *name; name++) {
        AUTO_FREE char *path = path_join(git_dir, *name);
        AUTO_BUF struct buf text = {0};
        if (file_read_untrusted(path, HEAD_MAX, &text, NULL) == 0 && text.len &&
            str_eq(str_or(str_after(str_trim(text.data), "ref: "), text.data), ref))
            return true;
    }
    /* With reftable HEAD is in no file, and no launch can write in the checkout's git folder. */
    AUTO_FREE char *variable = str_format("GIT_DIR=%s", git_dir);
    struct git_call ask = {.args = STR_LIST("symbolic-ref", "HEAD"), .env = STR_LIST(variable)};
    AUTO_FREE char *head = repo->reftable ? git_line(repo, &ask, NULL) : NULL;
    return str_eq(head, ref);
}

int worktree_check_unshared(const struct worktree *tree, struct error *err)
{
    const struct repo *repo = tree->repo;
    AUTO_FREE char *folder = path_join(repo->git_dir, "worktrees");
    AUTO_STRV struct strv names = {0};
    AUTO_FREE char *user =
        !repo->bare && is_on(repo, repo->git_dir, tree->ref) ? str_dup(repo->checkout) : NULL;
    if (path_is_dir(folder) && dir_list(folder, &names, err) < 0)
        return -1;
    STRV_EACH (name, &names) {
        AUTO_FREE char *git_dir = path_join(folder, name);
        if (user || str_eq(git_dir, tree->git_dir) || !is_on(repo, git_dir, tree->ref))
            continue;
        AUTO_FREE char *pointer = file_read_pointer(git_dir, "gitdir", "");
        user = pointer ? path_parent(pointer) : NULL;
    }
    if (!user)
        return 0;
    error_set(err, "%s is checked out in %s", tree->branch, user);
    return error_fix(err, "leave it there first: git switch --detach");
}

int worktree_put(const struct worktree *tree, const char *name, const char *text, struct error *err)
{
    AUTO_FREE char *path = path_join(tree->git_dir, name);
    if (dir_make_parent(path, 0777, err) < 0 || (path_is_dir(path) && dir_remove(path, err) < 0))
        return -1;
    return file_write_text(path, text, err);
}

int worktree_set_branch(const struct worktree *tree, const char *id, struct error *err)
{
    AUTO_FREE char *line = str_format("%s\n", id);
    return worktree_put(tree, tree->ref, line, err);
}

char *worktree_borrowing(const struct worktree *tree)
{
    return str_format("GIT_ALTERNATE_OBJECT_DIRECTORIES=\"%s/objects\"", tree->git_dir);
}
