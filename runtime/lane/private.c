#include "lane/private.h"

#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/config.h"
#include "git/git.h"
#include "git/refs.h"

enum {
    COPY_MAX = 64 << 20
};

static int carry_over(const struct worktree *tree, const char *from, const char *name,
                      struct error *err)
{
    AUTO_FREE char *source = path_join(from, name);
    AUTO_BUF struct buf text = {0};
    if (!path_exists(source))
        return 0;
    return file_read(source, COPY_MAX, &text, err) < 0 ? -1
                                                       : worktree_put(tree, name, text.data, err);
}

static int write_config(const struct worktree *tree, struct error *err)
{
    const struct repo *repo = tree->repo;
    AUTO_STRV struct strv settings = {0};
    if (repo->token_file)
        git_config_flatten(repo, true, &settings);
    else
        strv_pushf(&settings, "include.path\n%s/config", repo->git_dir);
    strv_pushf(&settings, "core.hookspath\n%s/hooks", repo->git_dir);
    /* Repeated here because an includeIf on the checkout's path does not match the lane's. */
    const char *const *repeated = STR_LIST("user.", "author.", "committer.", "filter.",
                                           "core.hookspath", "core.sparsecheckout");
    STRV_EACH (entry, &repo->config)
        for (const char *const *prefix = repeated; *prefix; prefix++)
            if (str_starts(entry, *prefix))
                git_config_add_clean(&settings, entry);
    strv_extend(&settings,
                STR_LIST("core.repositoryformatversion\n0", "core.bare\nfalse",
                         "core.logallrefupdates\ntrue", "lfs.repositoryformatversion\n0"));
    /* git gc would write both into objects/info, which is denied. */
    strv_extend(&settings,
                STR_LIST("gc.writecommitgraph\nfalse", "repack.updateserverinfo\nfalse"));
    strv_pushf(&settings, "lfs.storage\n%s/lfs", tree->git_dir);
    AUTO_FREE char *config = git_config_text(&settings);
    return worktree_put(tree, "config", config, err);
}

/* Keeps the packed refs that only the lane has, as long as their objects are still there. */
static int keep_own_refs(const struct worktree *tree, const struct strv *theirs, struct strv *all,
                         struct error *err)
{
    AUTO_STRV struct strv packed = {0};
    AUTO_STRV struct strv answers = {0};
    AUTO_BUF struct buf questions = {0};
    refs_read_packed(tree->git_dir, "refs", &packed, NULL);
    STRV_EACH (entry, &packed) {
        AUTO_FREE char *name = refs_name(entry);
        const char *id = entry + strlen(name) + 1;
        if (git_is_id(id) && (str_eq(name, tree->ref) || !refs_find(theirs, name)))
            buf_addf(&questions, "%s %s\n", id, name);
    }
    AUTO_FREE char *borrow = worktree_borrowing(tree);
    struct git_call ask = {.args = STR_LIST("cat-file", "--batch-check=%(rest) %(objectname)"),
                           .env = STR_LIST(borrow),
                           .input = &questions};
    if (questions.len && git_records(tree->repo, &ask, '\n', &answers, err) < 0)
        return -1;
    STRV_EACH (answer, &answers)
        if (str_starts(answer, "refs/"))
            strv_push(all, answer);
    return 0;
}

static int write_refs(const struct worktree *tree, struct error *err)
{
    AUTO_STRV struct strv theirs = {0};
    AUTO_STRV struct strv all = {0};
    if (refs_read(tree->repo, tree->repo->git_dir, "refs", &theirs, err) < 0 ||
        keep_own_refs(tree, &theirs, &all, err) < 0)
        return -1;
    STRV_EACH (entry, &theirs)
        if (git_is_id(strchr(entry, ' ') + 1) && !str_starts(entry, "refs/heads/build/") &&
            (str_starts(entry, "refs/heads/") || str_starts(entry, "refs/tags/") ||
             str_starts(entry, "refs/remotes/")))
            strv_push(&all, entry);
    strv_sort(&all);
    AUTO_BUF struct buf text = {0};
    buf_adds(&text, "# pack-refs with: sorted \n");
    STRV_EACH (entry, &all) {
        int name_len = (int)strcspn(entry, " ");
        buf_addf(&text, "%s %.*s\n", entry + name_len + 1, name_len, entry);
    }
    return worktree_put(tree, "packed-refs", text.data, err);
}

int private_refresh(const struct worktree *tree, struct error *err)
{
    const char *from = tree->repo->git_dir;
    if (write_config(tree, err) < 0 || write_refs(tree, err) < 0)
        return -1;
    for (const char *const *name = STR_LIST("shallow", "info/exclude", "info/attributes"); *name;
         name++)
        if (carry_over(tree, from, *name, err) < 0)
            return -1;
    return 0;
}

int private_create(const struct worktree *tree, const char *base, struct error *err)
{
    AUTO_FREE char *dot_git = path_join(tree->path, ".git");
    AUTO_FREE char *pointer = str_format("gitdir: %s\n", tree->git_dir);
    AUTO_FREE char *head = str_format("ref: %s\n", tree->ref);
    AUTO_FREE char *alternates = str_format("%s/objects\n", tree->repo->git_dir);
    AUTO_FREE char *hooks = path_join(tree->git_dir, "hooks");
    /* commondir is there only so that it can be denied: "." is what its absence means. */
    if (dir_make(tree->path, 0777, err) < 0 || file_write_text(dot_git, pointer, err) < 0 ||
        worktree_put(tree, "HEAD", head, err) < 0 ||
        worktree_put(tree, "commondir", ".\n", err) < 0 || dir_make(hooks, 0777, err) < 0 ||
        worktree_put(tree, "objects/info/alternates", alternates, err) < 0 ||
        carry_over(tree, tree->repo->git_dir, "info/sparse-checkout", err) < 0 ||
        worktree_set_branch(tree, base, err) < 0)
        return -1;
    return private_refresh(tree, err);
}

int private_unshare(const struct worktree *tree, struct error *err)
{
    AUTO_FREE char *lfs = path_join(tree->git_dir, "lfs");
    return dir_remove(lfs, err);
}

int private_follow(const struct worktree *tree, const char *head, bool as_left,
                   const char *unsigned_head, struct error *err)
{
    AUTO_FREE char *own = refs_get(tree->repo, tree->git_dir, tree->ref);
    if (str_eq(own, head))
        return 0;
    if (!as_left) {
        error_set(err, "%s was moved in the checkout, and the private lane would overwrite that",
                  tree->branch);
        return error_fix(err,
                         "go on from there in a new lane: --lane NAME --base %s\n"
                         "or move it back (git reflog %s), and run git reset in the lane with exec",
                         tree->branch, tree->branch);
    }
    return str_eq(own, unsigned_head) ? worktree_set_branch(tree, head, err) : 0;
}
