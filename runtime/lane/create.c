#include "lane/create.h"

#include <string.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "git/git.h"
#include "git/refs.h"
#include "lane/private.h"

enum {
    SUBMODULE_DEPTH_MAX = 8,
    ADD_TRIES = 5,
};

static int add_worktree(const struct worktree *tree, struct error *err)
{
    /* git reads every other worktree's folder, and fails on one that is half made. */
    AUTO_FREE char *turn = path_join(tree->repo->locks, ".worktrees");
    AUTO_CLOSE int lock = file_lock(turn, true, err);
    struct git_call add = {
        .args = STR_LIST("worktree", "add", "--quiet", "--no-checkout", tree->path, tree->branch),
        .mode = GIT_POPULATE};
    /* The person's git gc may prune the worktrees folder between two of git's steps. */
    for (int tries = 1; lock >= 0 && git_call(tree->repo, &add, NULL, err) < 0; tries++) {
        if (tries == ADD_TRIES || dir_remove(tree->path, NULL) < 0 ||
            dir_remove(tree->git_dir, NULL) < 0)
            return -1;
        os_sleep_ms(20);
    }
    if (lock >= 0 && err)
        error_clear(err);
    return lock < 0 ? -1 : 0;
}

/*
 * Each submodule that the checkout has is cloned from the checkout's copy. By file:// and not by
 * path: that would share files by hard link, and a launch could write through them.
 */
static int add_submodules(const struct repo *repo, const char *worktree, const char *source,
                          const char *git_dir, int depth, struct error *err)
{
    AUTO_FREE char *manifest = path_join(worktree, ".gitmodules");
    AUTO_STRV struct strv entries = {0};
    struct git_call list = {.args = STR_LIST("config", "-z", "--file", manifest, "--get-regexp",
                                             "^submodule\\..*\\.path$")};
    if (depth < SUBMODULE_DEPTH_MAX && path_is_file(manifest))
        git_records(repo, &list, '\0', &entries, NULL);
    STRV_EACH (entry, &entries) {
        const char *path = strstr(entry, ".path\n");
        if (!path)
            continue;
        const char *start = entry + strlen("submodule.");
        AUTO_FREE char *name = str_ndup(start, (size_t)(path - start));
        path += strlen(".path\n");
        AUTO_FREE char *from = str_format("%s/modules/%s", source, name);
        AUTO_FREE char *to = str_format("%s/modules/%s", git_dir, name);
        if (strstr(name, "..") || strstr(path, "..") || path[0] == '/' || !path_is_dir(from))
            continue;
        AUTO_FREE char *escaped = text_url_path(from);
        AUTO_FREE char *url = str_format("submodule.%s.url=file://%s", name, escaped);
        AUTO_FREE char *active = str_format("submodule.%s.active=true", name);
        AUTO_FREE char *inner = path_join(worktree, path);
        struct git_call update = {.args = STR_LIST("-c", url, "-c", active, "submodule", "update",
                                                   "--checkout", "--", path),
                                  .env = STR_LIST("GIT_ALLOW_PROTOCOL=file", "GIT_TEMPLATE_DIR=",
                                                  "GIT_DEFAULT_REF_FORMAT=files"),
                                  .mode = GIT_POPULATE,
                                  .dir = worktree};
        if (git_call(repo, &update, NULL, err) < 0) {
            error_wrap(err, "cannot set up the submodule %s", path);
            return error_fix(err, "in the checkout: git submodule update --init --recursive");
        }
        if (add_submodules(repo, inner, from, to, depth + 1, err) < 0)
            return -1;
    }
    return 0;
}

int lane_check_out(const struct worktree *tree, const char *base, struct error *err)
{
    const struct repo *repo = tree->repo;
    struct git_call populate = {
        .args = STR_LIST("reset", "--hard", "--quiet", "--no-recurse-submodules"),
        .mode = GIT_POPULATE,
        .dir = tree->path};
    if (dir_make_parent(tree->path, 0700, err) < 0 ||
        (tree->private ? private_create(tree, base, err) : add_worktree(tree, err)) < 0 ||
        git_call(repo, &populate, NULL, err) < 0 ||
        add_submodules(repo, tree->path, repo->git_dir, tree->git_dir, 0, err) < 0)
        return -1;
    return tree->private ? private_unshare(tree, err) : 0;
}

int lane_create(const struct lane *lane, struct error *err)
{
    if (refs_update(lane->repo, lane->worktree.ref, lane->base, "", err) < 0)
        return -1;
    return lane_check_out(&lane->worktree, lane->base, err);
}

static int remove_branch(const struct worktree *tree, struct error *err)
{
    AUTO_FREE char *head = worktree_head(tree);
    const char *const *args =
        STR_LIST("-c", "core.packedRefsTimeout=10000", "update-ref", "--no-deref", "-d", tree->ref);
    if (head && git_run(tree->repo, args, err) < 0)
        return -1;
    AUTO_FREE char *refs = path_join(tree->repo->git_dir, tree->ref_folder);
    AUTO_FREE char *logs = str_format("%s/logs/%s", tree->repo->git_dir, tree->ref_folder);
    rmdir(refs);
    rmdir(logs);
    return 0;
}

int lane_remove(const struct lane *lane, bool keep_branch, struct error *err)
{
    const struct worktree *tree = &lane->worktree;
    AUTO_FREE char *parent = path_parent(tree->path);
    /* Without this file git passes over the folder, and does not fail on half of one. */
    AUTO_FREE char *registration = path_join(tree->git_dir, "gitdir");
    if (dir_remove(registration, err) < 0 || dir_remove(tree->git_dir, err) < 0 ||
        dir_remove(tree->path, err) < 0 || (!keep_branch && remove_branch(tree, err) < 0))
        return -1;
    rmdir(parent);
    return 0;
}
