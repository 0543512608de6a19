#include "lane/prepare.h"

#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/git.h"
#include "inspect/loose.h"
#include "inspect/repair.h"
#include "inspect/scrub.h"
#include "lane/placeholders.h"
#include "lane/private.h"

enum {
    KEEP_TRIES = 10
};

/* It has to exist to be denied. git reads it only where extensions.worktreeConfig is on. */
static int seal_worktree_config(const struct worktree *tree, struct error *err)
{
    static const char seal[] = "[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n";
    AUTO_FREE char *path = path_join(tree->git_dir, "config.worktree");
    AUTO_BUF struct buf text = {0};
    if (file_touch(path, err) < 0 || file_read_untrusted(path, 1 << 20, &text, err) < 0)
        return -1;
    if (!repo_config_true(tree->repo, "extensions.worktreeconfig") || strstr(text.data, seal))
        return 0;
    buf_addf(&text, "\n%s", seal);
    return file_write_text(path, text.data, err);
}

static int prepare_linked(const struct worktree *tree, const char *scratch, struct strv *loose,
                          struct findings *findings, struct error *err)
{
    for (const char *const *name = STR_LIST("objects/pack", "objects/info"); *name; name++) {
        AUTO_FREE char *folder = path_join(tree->repo->git_dir, *name);
        if (dir_make(folder, 0777, err) < 0)
            return -1;
    }
    if (seal_worktree_config(tree, err) < 0 || repair_finished(tree, err) < 0)
        return -1;
    return loose_shield(tree, scratch, loose, findings, err);
}

int lane_prepare(const struct lane *lane, const char *const *protected_names, const char *scratch,
                 struct snapshot *before, struct findings *findings, struct error *err)
{
    const struct worktree *tree = &lane->worktree;
    if (snapshot_refs(before, tree, err) < 0)
        return -1;
    if (!git_is_id(before->head)) {
        error_set(err, "the lane's branch, %s, is gone", tree->branch);
        return error_fix(err, "put it back with git branch, or run abcd-fence rm %s", lane->name);
    }
    if (tree->private && worktree_check_unshared(tree, err) < 0)
        return -1;
    if ((tree->private ? private_refresh(tree, err)
                       : prepare_linked(tree, scratch, &before->loose, findings, err)) < 0)
        return -1;
    snapshot_files(before, tree);
    placeholders_missing(tree, protected_names, &before->placeholders);
    return 0;
}

/* git gc removes an empty folder of refs, even one that is granted. It passes over a *.lock. */
static void list_keep_files(const struct lane *lane, struct strv *paths)
{
    AUTO_STRV struct strv folders = {0};
    scrub_folders(&lane->worktree, &folders);
    STRV_EACH (folder, &folders)
        if (!str_eq(folder, lane->worktree.git_dir))
            strv_pushf(paths, "%s/" SCRUB_KEEP_PREFIX "%s.lock", folder, lane->run_id);
}

int lane_arm(const struct lane *lane, const struct snapshot *before, struct error *err)
{
    AUTO_STRV struct strv keep_files = {0};
    list_keep_files(lane, &keep_files);
    STRV_EACH (path, &keep_files) {
        AUTO_ERROR struct error failure = {0};
        for (int tries = 1;
             dir_make_parent(path, 0777, &failure) < 0 || file_touch(path, &failure) < 0; tries++)
            if (tries == KEEP_TRIES)
                return error_move(err, &failure);
    }
    return placeholders_create(&lane->worktree, &before->placeholders, err);
}

void lane_disarm(const struct lane *lane, const struct snapshot *before,
                 const struct findings *findings)
{
    AUTO_STRV struct strv keep_files = {0};
    placeholders_sweep(&lane->worktree, &before->placeholders, &findings->committed_names);
    list_keep_files(lane, &keep_files);
    STRV_EACH (path, &keep_files)
        dir_remove(path, NULL);
}
