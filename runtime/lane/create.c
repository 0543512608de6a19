/* A lane's beginning and its end. */
#include <string.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "lane/git.h"
#include "lane/plan.h"
#include "lane/private.h"
#include "lane/refs.h"

enum {
    SUBMODULE_DEPTH_MAX = 8,
    ADD_TRIES = 5,
};

static int add_worktree(const struct lane *lane, struct error *err)
{
    /* git reads every other worktree's folder, and fails on one that is half made. */
    AUTO_FREE char *turn = path_join(lane->repo->locks, ".worktrees");
    AUTO_CLOSE int lock = file_lock(turn, true, err);
    struct git_call add = {.args = STR_LIST("worktree", "add", "--quiet", "--no-checkout",
                                            lane->worktree, lane->branch),
                           .mode = GIT_POPULATE};
    /* The person's git gc may prune the worktrees folder between two of git's steps. */
    for (int tries = 1; lock >= 0 && git_call(lane->repo, &add, NULL, err) < 0; tries++) {
        if (tries == ADD_TRIES || dir_remove(lane->worktree, NULL) < 0 ||
            dir_remove(lane->git_dir, NULL) < 0)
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
                                  .env = STR_LIST("GIT_ALLOW_PROTOCOL=file", "GIT_TEMPLATE_DIR="),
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

static int build(struct lane *lane, struct error *err)
{
    const struct repo *repo = lane->repo;
    struct git_call populate = {
        .args = STR_LIST("reset", "--hard", "--quiet", "--no-recurse-submodules"),
        .mode = GIT_POPULATE,
        .dir = lane->worktree};
    if (refs_update(repo, lane->ref, lane->base, "", err) < 0 ||
        dir_make_parent(lane->worktree, 0700, err) < 0 ||
        (lane->kind == LANE_PRIVATE ? private_create(lane, err) : add_worktree(lane, err)) < 0 ||
        git_call(repo, &populate, NULL, err) < 0 ||
        add_submodules(repo, lane->worktree, repo->git_dir, lane->git_dir, 0, err) < 0)
        return -1;
    return lane->kind == LANE_PRIVATE ? private_unshare(lane, err) : 0;
}

int lane_create(struct lane *lane, struct error *err)
{
    if (lane->adopted || lane->kind == LANE_INTERVIEW)
        return lane_save(lane, err);
    json_set_bool(lane->record, "partial", true);
    if (lane_save(lane, err) == 0 && build(lane, err) == 0) {
        cJSON_DeleteItemFromObject(lane->record, "partial");
        if (lane_save(lane, err) == 0)
            return 0;
    }
    lane_remove(lane, NULL);
    return error_wrap(err, "cannot create the lane %s", lane->name);
}

static int remove_branch(const struct lane *lane, struct error *err)
{
    AUTO_FREE char *head = refs_get(lane->repo, lane->repo->git_dir, lane->ref);
    const char *const *args =
        STR_LIST("-c", "core.packedRefsTimeout=10000", "update-ref", "--no-deref", "-d", lane->ref);
    if (head && git_run(lane->repo, args, err) < 0)
        return -1;
    AUTO_FREE char *refs = path_join(lane->repo->git_dir, lane->ref_folder);
    AUTO_FREE char *logs = str_format("%s/logs/%s", lane->repo->git_dir, lane->ref_folder);
    rmdir(refs);
    rmdir(logs);
    return 0;
}

int lane_remove(struct lane *lane, struct error *err)
{
    if (lane->worktree && !lane->adopted) {
        json_set_bool(lane->record, "partial", true);
        if (!lane->planned)
            lane_save(lane, NULL);
        AUTO_FREE char *parent = path_parent(lane->worktree);
        /* Without this file git passes over the folder, and does not fail on half of one. */
        AUTO_FREE char *registration = path_join(lane->git_dir, "gitdir");
        if (dir_remove(registration, err) < 0 || dir_remove(lane->git_dir, err) < 0 ||
            dir_remove(lane->worktree, err) < 0 ||
            (!lane->planned && !json_true(lane->record, "keep_branch") &&
             remove_branch(lane, err) < 0))
            return -1;
        rmdir(parent);
    }
    if (dir_remove(lane->receipt_dir, err) < 0 || dir_remove(lane->record_path, err) < 0 ||
        dir_remove(lane->run_dir, err) < 0)
        return -1;
    lane->planned = true;
    return 0;
}
