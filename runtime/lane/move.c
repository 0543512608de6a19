#include "lane/move.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

/* The folder `levels` above `path`. */
static char *above(const char *path, int levels)
{
    char *folder = str_dup(path);
    while (levels-- > 0)
        str_take(&folder, path_parent(folder));
    return folder;
}

/* Where `path`, which lay in `from`, is now that `from` has become `to`; if it is there. */
static void follow(char **path, const char *from, const char *to)
{
    if (str_eq(from, to) || !path_within(*path, from))
        return;
    AUTO_FREE char *moved = str_format("%s%s", to, *path + strlen(from));
    if (path_exists(moved) && !path_exists(*path))
        str_take(path, STEAL(moved));
}

void lane_follow_move(struct lane *lane, const struct repo *repo)
{
    struct worktree *tree = &lane->worktree;
    if (!tree->path || !tree->git_dir)
        return;
    AUTO_FREE char *old_store = above(tree->path, 2);
    AUTO_FREE char *old_checkout = above(tree->git_dir, 3);
    if (lane->adopted)
        follow(&tree->path, old_checkout, repo->checkout);
    else
        follow(&tree->path, old_store, repo->store);
    if (lane->kind == LANE_PRIVATE)
        follow(&tree->git_dir, old_store, repo->store);
    else
        str_take(&tree->git_dir,
                 str_format("%s/worktrees/%s", repo->git_dir, path_name(tree->git_dir)));
}

static bool leads_to(const char *path, const char *real)
{
    AUTO_FREE char *resolved = str_eq(path, real) ? NULL : path_resolve(path);
    return !resolved || str_eq(resolved, real);
}

char *lane_other_repository(const struct lane *lane, bool *live)
{
    const struct worktree *tree = &lane->worktree;
    *live = false;
    if (lane->kind == LANE_INTERVIEW)
        return NULL;
    AUTO_FREE char *objects = path_join(lane->repo->git_dir, "objects");
    const char *ours = tree->private ? objects : tree->git_dir;
    AUTO_FREE char *named = tree->private
                                ? file_read_pointer(tree->git_dir, "objects/info/alternates", "")
                                : file_read_pointer(tree->path, ".git", "gitdir: ");
    if (!named || leads_to(ours, named))
        return NULL;
    *live = !tree->private && path_exists(named);
    return above(named, tree->private ? 1 : 2);
}

/* No launch can write a pointer, so one that differs was left by a move. */
static int mend(const char *dir, const char *name, const char *prefix, const char *target,
                struct error *err)
{
    AUTO_FREE char *named = file_read_pointer(dir, name, prefix);
    if (!named || leads_to(target, named) || access(target, F_OK) < 0)
        return 0;
    AUTO_FREE char *path = path_join(dir, name);
    AUTO_FREE char *line = str_format("%s%s\n", prefix, target);
    return file_write_text(path, line, err);
}

int lane_repoint(const struct lane *lane, struct error *err)
{
    const struct worktree *tree = &lane->worktree;
    if (lane->kind == LANE_INTERVIEW)
        return 0;
    AUTO_FREE char *objects = path_join(lane->repo->git_dir, "objects");
    AUTO_FREE char *pointer = path_join(tree->path, ".git");
    if (mend(tree->path, ".git", "gitdir: ", tree->git_dir, err) < 0)
        return -1;
    return tree->private ? mend(tree->git_dir, "objects/info/alternates", "", objects, err)
                         : mend(tree->git_dir, "gitdir", "", pointer, err);
}
