#include "git/objects.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

int objects_receive(const struct repo *repo, struct git_call pack, bool strict, const char *scratch,
                    struct error *err)
{
    AUTO_FREE char *path = path_join(scratch, "pack");
    AUTO_CLOSE int file = file_open(path, O_RDWR | O_CREAT | O_TRUNC, 0600, err);
    unlink(path);
    pack.out = file;
    if (file < 0 || git_call(repo, &pack, NULL, err) < 0)
        return -1;
    if (lseek(file, 0, SEEK_END) == 0)
        return 0;
    lseek(file, 0, SEEK_SET);
    struct git_call store = {
        .args = STR_LIST("index-pack", "--stdin", strict ? "--fsck-objects" : NULL), .in = file};
    return git_call(repo, &store, NULL, err);
}

/* In a partial clone an object that the remote has promised is not missing. */
static const char *missing_policy(const struct repo *repo)
{
    bool partial = repo_config(repo, "extensions.partialclone");
    STRV_EACH (entry, &repo->config)
        partial = partial || (str_starts(entry, "remote.") && strstr(entry, ".promisor\ntrue"));
    return partial ? "--missing=allow-promisor" : "--missing=error";
}

/* Twice, since a git gc can move an object from under one look. */
static bool passes(const struct repo *repo, const struct git_call *check)
{
    for (int tries = 0; tries < 2; tries++)
        if (git_call(repo, check, NULL, NULL) == 0)
            return true;
    return false;
}

bool objects_connected(const struct repo *repo, const struct buf *revisions)
{
    return passes(repo, &(struct git_call){.args = STR_LIST("rev-list", "--objects", "--quiet",
                                                            missing_policy(repo), "--stdin"),
                                           .input = revisions});
}

bool objects_whole_commit(const struct repo *repo, const char *id, const char *known)
{
    if (!git_is_id(id))
        return false;
    AUTO_BUF struct buf range = {0};
    buf_addf(&range, "%s\n^%s\n", id, known);
    AUTO_FREE char *type =
        git_line(repo, &(struct git_call){.args = STR_LIST("cat-file", "-t", id)}, NULL);
    return str_eq(type, "commit") && objects_connected(repo, &range);
}

bool objects_whole_index(const struct repo *repo, const char *index)
{
    AUTO_FREE char *variable = str_format("GIT_INDEX_FILE=%s", index);
    return passes(repo,
                  &(struct git_call){.args = STR_LIST("rev-list", "--objects", "--quiet",
                                                      missing_policy(repo), "--single-worktree",
                                                      "--indexed-objects"),
                                     .env = STR_LIST(variable)});
}
