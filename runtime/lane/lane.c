#include "lane/lane.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"

enum {
    NAME_MAX_LEN = 64
};

const char *const lane_kinds[] = {"linked", "private", "interview", NULL};

int lane_check_name(const char *name, struct error *err)
{
    bool good = name && isalnum((unsigned char)name[0]) && strlen(name) <= NAME_MAX_LEN &&
                refs_component_ok(name) && !str_eq(name, "state.json") && !str_ends(name, ".git");
    for (const char *at = name; good && *at; at++)
        good = isalnum((unsigned char)*at) || strchr("._-", *at);
    if (good)
        return 0;
    error_set(err, "\"%s\" cannot name a lane", str_or(name, ""));
    return error_fix(err, "use up to %d letters, digits, dots, - and _, like fix-login",
                     NAME_MAX_LEN);
}

static bool is_clean_below(const char *path, const char *parent)
{
    AUTO_FREE char *clean = path ? path_clean(path) : NULL;
    return str_eq(clean, path) && path_within(path, parent) && !str_eq(path, parent);
}

/* Removing a lane removes what it names, so it must name only what a lane owns. */
static bool is_sound(const struct lane *lane)
{
    const struct worktree *tree = &lane->worktree;
    if (lane_check_name(lane->name, NULL) < 0 || lane_check_name(lane->run_id, NULL) < 0 ||
        !git_is_id(lane->base))
        return false;
    if (lane->kind == LANE_INTERVIEW)
        return !tree->path && !tree->git_dir && !tree->branch;
    if (!str_starts(tree->branch, "build/") || strstr(tree->branch, "..") || !tree->path)
        return false;
    AUTO_FREE char *admin = path_join(lane->repo->git_dir, "worktrees");
    if (lane->adopted)
        return lane->kind == LANE_LINKED && is_clean_below(tree->git_dir, admin);
    AUTO_FREE char *folder = str_format("%s-%s", lane->run_id, lane->name);
    AUTO_FREE char *branch = str_format("build/%s/work", lane->name);
    AUTO_FREE char *git_dir =
        lane->kind == LANE_PRIVATE ? str_format("%s.git", tree->path) : path_join(admin, folder);
    return is_clean_below(tree->path, lane->repo->store) && str_eq(path_name(tree->path), folder) &&
           str_eq(tree->git_dir, git_dir) && str_eq(tree->branch, branch);
}

int lane_settle(struct lane *lane, const struct repo *repo, struct error *err)
{
    struct worktree *tree = &lane->worktree;
    lane->repo = tree->repo = repo;
    if (!is_sound(lane)) {
        error_set(err, "it does not describe a lane of this checkout and this HOME");
        return error_fix(err, "use the HOME that made it; otherwise delete that record's folder");
    }
    tree->private = lane->kind == LANE_PRIVATE;
    if (tree->branch) {
        tree->ref = path_join("refs/heads", tree->branch);
        tree->ref_folder = path_parent(tree->ref);
    }
    lane->kept_dir = path_join(repo->kept, lane->run_id);
    lane->receipt_dir = path_join(lane->kept_dir, "receipt");
    return 0;
}

bool lane_owns_worktree(const struct lane *lane)
{
    return lane->kind != LANE_INTERVIEW && !lane->adopted;
}

const char *lane_workdir(const struct lane *lane)
{
    return str_or(lane->worktree.path, lane->repo->checkout);
}

void lane_free(struct lane *lane)
{
    free(lane->run_id);
    free(lane->name);
    free(lane->created);
    free(lane->base);
    worktree_free(&lane->worktree);
    strv_free(&lane->included);
    free(lane->kept_dir);
    free(lane->receipt_dir);
    free(lane->interview_folder);
    *lane = (struct lane){0};
}
