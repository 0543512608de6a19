#include "lane/pins.h"

#include <string.h>

#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"

static char *folder_of(const struct lane *lane)
{
    return path_join("refs/abcd-fence", lane->run_id);
}

/* Appends what a private lane's HEAD and refs hold, but for its copies of the person's. */
static int add_own_tips(const struct worktree *tree, struct strv *tips, struct error *err)
{
    AUTO_STRV struct strv own = {0};
    AUTO_STRV struct strv theirs = {0};
    AUTO_FREE char *head_file = path_join(tree->git_dir, "HEAD");
    AUTO_FREE char *detached = refs_read_file(head_file);
    if (refs_read(tree->repo, tree->git_dir, "refs", &own, err) < 0 ||
        refs_read(tree->repo, tree->repo->git_dir, "refs", &theirs, err) < 0)
        return -1;
    if (git_is_id(detached))
        strv_push(tips, detached);
    STRV_EACH (entry, &own) {
        AUTO_FREE char *name = refs_name(entry);
        const char *id = entry + strlen(name) + 1;
        if (git_is_id(id) && !str_eq(refs_find(&theirs, name), id))
            strv_push(tips, id);
    }
    return 0;
}

/* Appends the newest commits of the checkout's that `tips` reach and `head` does not. */
static int find_needed(const struct worktree *tree, const struct strv *tips, const char *head,
                       struct strv *needed, struct error *err)
{
    AUTO_FREE char *borrow = tree->private ? worktree_borrowing(tree) : NULL;
    AUTO_BUF struct buf range = {0};
    AUTO_BUF struct buf commits = {0};
    AUTO_STRV struct strv answers = {0};
    AUTO_STRV struct strv covered = {0};
    git_range(&range, strv_list(tips), STR_LIST(head));
    struct git_call list = {.args =
                                STR_LIST("rev-list", "--parents", "--ignore-missing", "--stdin"),
                            .env = STR_LIST(borrow),
                            .input = &range};
    struct git_call ask = {
        .args = STR_LIST("cat-file", "--buffer", "--batch-check=has %(objectname) %(rest)"),
        .input = &commits};
    if (git_call(tree->repo, &list, &commits, err) < 0 ||
        (commits.len && git_records(tree->repo, &ask, '\n', &answers, err) < 0))
        return -1;
    STRV_EACH (answer, &answers)
        if (str_starts(answer, "has "))
            strv_split(&covered, answer + strlen("has ") + GIT_ID_LEN, " ");
    strv_sort(&covered);
    STRV_EACH (answer, &answers) {
        AUTO_FREE char *id =
            str_starts(answer, "has ") ? str_ndup(answer + strlen("has "), GIT_ID_LEN) : NULL;
        if (id && !strv_search(&covered, id))
            strv_take(needed, STEAL(id));
    }
    return 0;
}

static int apply(const struct repo *repo, const struct buf *orders, struct error *err)
{
    struct git_call update = {.args = STR_LIST("-c", "core.packedRefsTimeout=10000", "update-ref",
                                               "--no-deref", "--stdin"),
                              .input = orders};
    return orders->len ? git_call(repo, &update, NULL, err) : 0;
}

int pins_add(const struct lane *lane, const char *head, struct error *err)
{
    const struct worktree *tree = &lane->worktree;
    AUTO_STRV struct strv tips = {0};
    AUTO_STRV struct strv needed = {0};
    AUTO_BUF struct buf orders = {0};
    AUTO_FREE char *folder = folder_of(lane);
    if (!str_eq(head, lane->base))
        strv_push(&tips, lane->base);
    if ((tree->private && add_own_tips(tree, &tips, err) < 0) ||
        (tips.len && find_needed(tree, &tips, head, &needed, err) < 0))
        return -1;
    STRV_EACH (id, &needed)
        buf_addf(&orders, "update %s/%s %s\n", folder, id, id);
    return apply(lane->repo, &orders, err);
}

int pins_remove(const struct lane *lane, struct error *err)
{
    AUTO_FREE char *folder = folder_of(lane);
    AUTO_STRV struct strv refs = {0};
    AUTO_BUF struct buf orders = {0};
    if (refs_read(lane->repo, lane->repo->git_dir, folder, &refs, err) < 0)
        return -1;
    STRV_EACH (entry, &refs)
        buf_addf(&orders, "delete %.*s\n", (int)strcspn(entry, " "), entry);
    return apply(lane->repo, &orders, err);
}
