#include "git/neighbours.h"

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"

enum {
    POINTER_MAX = 1 << 20
};

/* No launch can write either pointer. */
static char *common_dir(const char *worktree, const char *store)
{
    AUTO_FREE char *own = file_read_pointer(worktree, ".git", "gitdir: ");
    AUTO_FREE char *inside = !own ? NULL
                             : path_within(own, store)
                                 ? file_read_pointer(own, "objects/info/alternates", "")
                                 : path_parent(own);
    bool sound = str_ends(inside, "/objects") || str_ends(inside, "/worktrees");
    return sound ? path_parent(inside) : NULL;
}

int neighbours_repositories(const char *store, struct strv *git_dirs, struct error *err)
{
    AUTO_STRV struct strv groups = {0};
    if (dir_list(store, &groups, err) < 0)
        return -1;
    STRV_EACH (group, &groups) {
        AUTO_FREE char *folder = path_join(store, group);
        AUTO_STRV struct strv names = {0};
        if (path_is_dir(folder) && dir_list(folder, &names, err) < 0)
            return -1;
        STRV_EACH (name, &names) {
            AUTO_FREE char *worktree = path_join(folder, name);
            /* A private lane's git folder is the launch's to write, and is no worktree. */
            AUTO_FREE char *git_dir = str_ends(name, ".git") ? NULL : common_dir(worktree, store);
            if (git_dir && path_is_dir(git_dir))
                strv_add(git_dirs, git_dir);
        }
    }
    return 0;
}

static int list_worktrees(const char *git_dir, const char *head_prefix, struct strv *worktrees,
                          struct error *err)
{
    AUTO_FREE char *folder = path_join(git_dir, "worktrees");
    AUTO_STRV struct strv names = {0};
    if (path_is_dir(folder) && dir_list(folder, &names, err) < 0)
        return -1;
    STRV_EACH (name, &names) {
        AUTO_FREE char *own = path_join(folder, name);
        AUTO_FREE char *head_path = path_join(own, "HEAD");
        AUTO_FREE char *pointer = file_read_pointer(own, "gitdir", "");
        AUTO_BUF struct buf head = {0};
        if (*head_prefix)
            file_read_untrusted(head_path, POINTER_MAX, &head, NULL);
        if (pointer && str_starts(buf_text(&head), head_prefix))
            strv_take(worktrees, path_parent(pointer));
    }
    return 0;
}

int neighbours_lanes(const char *git_dir, struct strv *worktrees, struct error *err)
{
    return list_worktrees(git_dir, "ref: refs/heads/build/", worktrees, err);
}

int neighbours_worktrees(const char *git_dir, struct strv *worktrees, struct error *err)
{
    return list_worktrees(git_dir, "", worktrees, err);
}

static bool below_worktree(const char *path)
{
    AUTO_FREE char *at = path_clean(path);
    for (; !str_eq(at, "/"); str_take(&at, path_parent(at))) {
        AUTO_FREE char *real = path_resolve(at);
        AUTO_FREE char *own = file_read_pointer(real, ".git", "gitdir: ");
        AUTO_FREE char *folder = own ? path_parent(own) : NULL;
        if (str_ends(folder, "/worktrees"))
            return true;
    }
    return false;
}

bool neighbours_in_worktree(const char *path)
{
    AUTO_FREE char *real = path_resolve(path);
    return below_worktree(path) || (!str_eq(real, path) && below_worktree(real));
}

int neighbours_alternates(const char *git_dir, struct strv *folders, struct error *err)
{
    AUTO_STRV struct strv seen = {0};
    strv_take(&seen, path_join(git_dir, "objects"));
    for (size_t i = 0; i < seen.len; i++) {
        AUTO_FREE char *path = path_join(seen.items[i], "info/alternates");
        AUTO_BUF struct buf text = {0};
        AUTO_STRV struct strv lines = {0};
        if (path_exists(path) && file_read(path, POINTER_MAX, &text, err) < 0)
            return -1;
        strv_split(&lines, text.data, "\n");
        STRV_EACH (line, &lines) {
            AUTO_FREE char *named = path_join(seen.items[i], line);
            AUTO_FREE char *real = path_resolve(named);
            strv_add(&seen, real);
            strv_add(folders, named);
        }
    }
    return 0;
}
