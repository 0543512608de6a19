#include "inspect/origin.h"

#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"

/* Reflog messages. With the first kind git made the commit; with the second it took in a history.
 */
static const char *const making[] = {
    "commit*",
    "cherry-pick: *",
    "revert: *",
    "am: *",
    "rebase*(pick): *",
    "rebase*(reword): *",
    "rebase*(squash): *",
    "rebase*(fixup): *",
    "rebase*(edit): *",
    "rebase*(continue): *",
    NULL,
};
static const char *const taking[] = {"merge *", "commit (merge): *", "pull*", "fetch*", NULL};

static bool matches(const char *message, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, message, 0) != 0)
        patterns++;
    return *patterns;
}

/* `entry` is one of a list of refs. */
static bool is_persons(const char *entry)
{
    return git_is_id(strchr(entry, ' ') + 1) && !str_starts(entry, "refs/heads/build/") &&
           (str_starts(entry, "refs/heads/") || str_starts(entry, "refs/tags/") ||
            str_starts(entry, "refs/remotes/"));
}

static void add_tips(const struct strv *refs, struct strv *tips)
{
    STRV_EACH (entry, refs)
        if (is_persons(entry))
            strv_push(tips, strchr(entry, ' ') + 1);
}

/* Appends the commits that `tips` reach and `stops` do not. */
static int reach(const struct repo *repo, const struct strv *tips, const struct strv *stops,
                 struct strv *ids, struct error *err)
{
    AUTO_BUF struct buf range = {0};
    git_range(&range, strv_list(tips), strv_list(stops));
    struct git_call list = {.args = STR_LIST("rev-list", "--ignore-missing", "--stdin"),
                            .input = &range};
    int result = git_records(repo, &list, '\n', ids, err);
    strv_sort(ids);
    return result;
}

void origin_claimed(const struct worktree *tree, struct strv *ids)
{
    AUTO_FREE char *path = path_join(tree->git_dir, "logs/HEAD");
    AUTO_BUF struct buf text = {0};
    AUTO_STRV struct strv lines = {0};
    file_read_untrusted(path, REFLOG_MAX, &text, NULL);
    strv_split(&lines, text.data, "\n");
    STRV_EACH (line, &lines) {
        /* "<old> <new> <who and when>\t<message>" */
        const char *tab = strchr(line, '\t');
        if (tab && tab - line > GIT_ID_LEN + 1 + GIT_ID_LEN && matches(tab + 1, making))
            strv_take(ids, str_ndup(line + GIT_ID_LEN + 1, GIT_ID_LEN));
    }
    strv_sort(ids);
}

static int read_reflogs(const struct worktree *tree, const struct strv *refs, struct strv *made,
                        struct strv *taken, struct error *err)
{
    AUTO_BUF struct buf names = {0};
    AUTO_STRV struct strv lines = {0};
    buf_adds(&names, "HEAD\n");
    STRV_EACH (entry, refs)
        if (is_persons(entry) && !str_starts(entry, "refs/tags/"))
            buf_addf(&names, "%.*s\n", (int)strcspn(entry, " "), entry);
    struct git_call log = {.args = STR_LIST("log", "--walk-reflogs", "--no-show-signature",
                                            "--encoding=none", "--format=%H %gs",
                                            "--ignore-missing", "--stdin"),
                           .input = &names};
    if (git_records(tree->repo, &log, '\n', &lines, err) < 0)
        return -1;
    STRV_EACH (line, &lines) {
        const char *message = line + strnlen(line, GIT_ID_LEN + 1);
        if (matches(message, making))
            strv_take(made, str_ndup(line, GIT_ID_LEN));
        if (matches(message, taking) && !strstr(message, tree->branch))
            strv_take(taken, str_ndup(line, GIT_ID_LEN));
    }
    strv_sort(made);
    return 0;
}

int origin_drop_theirs(const struct worktree *tree, const struct strv *refs, struct strv *ids,
                       struct error *err)
{
    AUTO_STRV struct strv made = {0};
    AUTO_STRV struct strv taken = {0};
    AUTO_STRV struct strv not_taken = {0};
    AUTO_STRV struct strv claimed = {0};
    if (!ids->len)
        return 0;
    if (read_reflogs(tree, refs, &made, &taken, err) < 0 ||
        (taken.len && reach(tree->repo, ids, &taken, &not_taken, err) < 0))
        return -1;
    origin_claimed(tree, &claimed);
    struct strv kept = {0};
    STRV_EACH (id, ids) {
        bool theirs = strv_search(&made, id) || (taken.len && !strv_search(&not_taken, id));
        if (!theirs || strv_search(&claimed, id))
            strv_push(&kept, id);
    }
    strv_free(ids);
    *ids = kept;
    return 0;
}

int origin_of_launch(const struct worktree *tree, const char *head, const struct strv *old,
                     const struct strv *before, const struct strv *after, struct strv *ids,
                     struct error *err)
{
    AUTO_STRV struct strv moved = {0};
    AUTO_STRV struct strv tips = {0};
    AUTO_STRV struct strv stops = {0};
    STRV_EACH (entry, after)
        if (!strv_search(before, entry))
            strv_push(&moved, entry);
    strv_push(&tips, head);
    if (before->len)
        add_tips(&moved, &tips);
    strv_extend(&stops, strv_list(old));
    add_tips(before, &stops);
    if (reach(tree->repo, &tips, &stops, ids, err) < 0)
        return -1;
    return moved.len ? origin_drop_theirs(tree, &moved, ids, err) : 0;
}

int origin_forks(const struct worktree *tree, const char *tip, const struct strv *refs,
                 struct strv *forks, struct error *err)
{
    AUTO_STRV struct strv stops = {0};
    AUTO_STRV struct strv lines = {0};
    AUTO_BUF struct buf range = {0};
    add_tips(refs, &stops);
    git_range(&range, STR_LIST(tip), strv_list(&stops));
    struct git_call list = {
        .args = STR_LIST("rev-list", "--boundary", "--ignore-missing", "--stdin"), .input = &range};
    if (git_records(tree->repo, &list, '\n', &lines, err) < 0)
        return -1;
    if (!lines.len)
        strv_push(forks, tip);
    STRV_EACH (line, &lines)
        if (line[0] == '-')
            strv_push(forks, line + 1);
    return 0;
}

int origin_unowned(const struct worktree *tree, const char *head, const struct strv *old,
                   const struct strv *refs, struct strv *ids, struct error *err)
{
    AUTO_STRV struct strv tips = {0};
    AUTO_STRV struct strv stops = {0};
    strv_push(&tips, head);
    strv_extend(&stops, strv_list(old));
    add_tips(refs, &stops);
    return reach(tree->repo, &tips, &stops, ids, err);
}
