#include "git/worktree.h"

#include <stdlib.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/refs.h"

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
