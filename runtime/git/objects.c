#include "git/objects.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

enum {
    DENSE_MIN = 64 << 10,
    SEARCHED_OBJECT_MAX = 1 << 20,
    SEARCHED_TOTAL_MAX = 32 << 20,
};

enum effort {
    EFFORT_NONE, /* it does not compress */
    EFFORT_LOW,
    EFFORT_USUAL, /* git gc looks for no deltas within one pack, so small objects get theirs now */
    EFFORTS,
};

static const char *const effort_options[EFFORTS][2] = {
    [EFFORT_NONE] = {"--window=0", "--compression=0"},
    [EFFORT_LOW] = {"--window=0", "--compression=1"},
};

/* `answer` is "<size> <size on disk> <id> <path>", or "<id> missing". */
static void sort_object(const char *answer, size_t *searched, struct buf groups[EFFORTS])
{
    if (strcspn(answer, " ") == GIT_ID_LEN) {
        buf_addf(&groups[EFFORT_USUAL], "%.*s\n", GIT_ID_LEN, answer);
        return;
    }
    char *rest;
    unsigned long long size = strtoull(answer, &rest, 10);
    unsigned long long stored = strtoull(rest, &rest, 10);
    enum effort effort = size >= DENSE_MIN && stored > size / 3 * 2 ? EFFORT_NONE
                         : size > SEARCHED_OBJECT_MAX || *searched > SEARCHED_TOTAL_MAX
                             ? EFFORT_LOW
                             : EFFORT_USUAL;
    *searched += effort == EFFORT_USUAL ? size : 0;
    buf_addf(&groups[effort], "%s\n", rest + strspn(rest, " "));
}

static int copy_group(const struct repo *repo, const struct buf *objects, enum effort effort,
                      const char *borrowing, const char *scratch, struct error *err)
{
    AUTO_FREE char *path = path_join(scratch, "pack");
    AUTO_CLOSE int file = file_open(path, O_RDWR | O_CREAT | O_TRUNC, 0600, err);
    unlink(path);
    struct git_call pack = {.args = STR_LIST(OBJECTS_FRUGAL, "-c", "core.multiPackIndex=false",
                                             "pack-objects", "--stdout", "--quiet", "--non-empty",
                                             "--no-use-bitmap-index",
                                             borrowing ? "--missing=allow-any" : "--incremental",
                                             effort_options[effort][0], effort_options[effort][1]),
                            .env = STR_LIST(borrowing),
                            .input = objects,
                            .out = file};
    if (file < 0 || git_call(repo, &pack, NULL, err) < 0)
        return -1;
    if (lseek(file, 0, SEEK_END) == 0)
        return 0;
    lseek(file, 0, SEEK_SET);
    struct git_call store = {.args = STR_LIST(OBJECTS_FRUGAL, "index-pack", "--stdin",
                                              borrowing ? "--fsck-objects" : NULL),
                             .in = file};
    return git_call(repo, &store, NULL, err);
}

int objects_copy(const struct repo *repo, const struct buf *objects, const char *borrowing,
                 const char *scratch, struct error *err)
{
    AUTO_STRV struct strv answers = {0};
    struct git_call measure = {
        .args = STR_LIST("-c", "core.multiPackIndex=false", "cat-file", "--buffer",
                         "--batch-check=%(objectsize) %(objectsize:disk) %(objectname) %(rest)"),
        .env = STR_LIST(borrowing),
        .input = objects};
    if (objects->len && git_records(repo, &measure, '\n', &answers, err) < 0)
        return -1;
    struct buf groups[EFFORTS] = {0};
    size_t searched = 0;
    STRV_EACH (answer, &answers)
        sort_object(answer, &searched, groups);
    int result = 0;
    for (enum effort effort = 0; effort < EFFORTS; effort++) {
        if (result == 0 && groups[effort].len)
            result = copy_group(repo, &groups[effort], effort, borrowing, scratch, err);
        buf_free(&groups[effort]);
    }
    return result;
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
