#include "inspect/unseen.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"

/* Appends, one a line, what HEAD and the refs of `git_dir` hold and none of its remotes does. */
static int list_unpushed(const struct repo *repo, const char *git_dir, struct buf *ids,
                         struct error *err)
{
    AUTO_STRV struct strv refs = {0};
    AUTO_STRV struct strv pushed = {0};
    AUTO_FREE char *head_file = path_join(git_dir, "HEAD");
    AUTO_FREE char *head = refs_read_file(head_file);
    if (refs_read(repo, git_dir, "refs", &refs, err) < 0)
        return -1;
    strv_pushf(&refs, "HEAD %s", str_or(head, REF_GARBAGE));
    STRV_EACH (entry, &refs)
        if (str_starts(entry, "refs/remotes/"))
            strv_push(&pushed, strchr(entry, ' ') + 1);
    strv_sort(&pushed);
    STRV_EACH (entry, &refs) {
        const char *value = strchr(entry, ' ') + 1;
        if (!str_starts(value, "ref: ") && !strv_search(&pushed, value))
            buf_addf(ids, "%s\n", value);
    }
    return 0;
}

/* `copy` is the checkout's own git folder of that repository, and need not exist. */
static int refuse_commits(const struct repo *repo, const char *git_dir, const char *copy,
                          const char *name, struct error *err)
{
    AUTO_BUF struct buf ids = {0};
    AUTO_BUF struct buf answers = {0};
    if (list_unpushed(repo, git_dir, &ids, err) < 0)
        return -1;
    if (!ids.len)
        return 0;
    AUTO_FREE char *variable = str_format("GIT_DIR=%s", copy);
    /* Its own work tree may be gone, and git would then stop. */
    struct git_call ask = {.args = STR_LIST("cat-file", "--batch-check"),
                           .env = STR_LIST(variable, "GIT_WORK_TREE=."),
                           .input = &ids};
    if (path_is_dir(copy) && git_call(repo, &ask, &answers, err) < 0)
        return -1;
    if (answers.len && !strstr(answers.data, " missing\n"))
        return 0;
    return error_set(err, "its submodule %s has commits that the checkout lacks", name);
}

static int visit_module(const struct dir_entry *entry, void *context, struct error *err)
{
    const struct worktree *tree = *(const struct worktree **)context;
    AUTO_FREE char *objects = path_join(entry->path, "objects");
    AUTO_FREE char *head = path_join(entry->path, "HEAD");
    if (entry->type != S_IFDIR || !path_is_dir(objects) || !path_is_file(head))
        return 0;
    AUTO_FREE char *copy = str_format("%s/modules/%s", tree->repo->git_dir, entry->relative);
    return refuse_commits(tree->repo, entry->path, copy, entry->relative, err);
}

static int refuse_change(const struct worktree *tree, const char *name, const char *id,
                         struct error *err)
{
    AUTO_FREE char *path = path_join(tree->path, name);
    if (!path_is_file(path))
        return 0;
    AUTO_CLOSE int file = file_open(path, O_RDONLY, 0, err);
    struct git_call hash = {.args = STR_LIST("hash-object", "--no-filters", "--stdin"), .in = file};
    AUTO_FREE char *now = file < 0 ? NULL : git_line(tree->repo, &hash, err);
    if (!now)
        return -1;
    return str_starts(id, now)
               ? 0
               : error_set(err, "%s has changed, and git was told to ignore that", name);
}

static int refuse_in_index(const struct worktree *tree, struct error *err)
{
    AUTO_FREE char *index = str_format("GIT_INDEX_FILE=%s/index", tree->git_dir);
    AUTO_FREE char *borrow = tree->private ? worktree_borrowing(tree) : NULL;
    AUTO_STRV struct strv entries = {0};
    struct git_call list = {.args = STR_LIST("-c", "sparse.expectFilesOutsideOfPatterns=true",
                                             "ls-files", "--stage", "-v", "-z", "--sparse"),
                            .env = STR_LIST(index, borrow)};
    if (git_records(tree->repo, &list, '\0', &entries, err) < 0)
        return -1;
    STRV_EACH (entry, &entries) {
        /* "<tag> <mode> <id> <stage>\t<path>", where H is the tag of an ordinary entry. */
        const char *name = strchr(entry, '\t') + 1;
        const char *mode = entry + strlen("H ");
        if (str_starts(mode, "160000")) {
            AUTO_FREE char *embedded = str_format("%s/%s/.git", tree->path, name);
            AUTO_FREE char *copy = str_format("%s/%s/.git", tree->repo->checkout, name);
            if (path_is_dir(embedded) && refuse_commits(tree->repo, embedded, copy, name, err) < 0)
                return -1;
        } else if (strchr("hsS", entry[0]) &&
                   refuse_change(tree, name, mode + strlen("100644 "), err) < 0) {
            return -1;
        }
    }
    return 0;
}

int unseen_refuse(const struct worktree *tree, struct error *err)
{
    AUTO_FREE char *modules = path_join(tree->git_dir, "modules");
    if (path_is_dir(modules) && dir_walk(modules, visit_module, (void *)&tree, err) < 0)
        return -1;
    return path_is_dir(tree->path) ? refuse_in_index(tree, err) : 0;
}
