#include "lane/plan.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "git/git.h"
#include "git/refs.h"
#include "lane/push.h"

enum {
    SLUG_MAX = 32
};

static bool name_is_taken(const struct repo *repo, const char *name, const struct strv *taken)
{
    AUTO_STRV struct strv refs = {0};
    AUTO_FREE char *folder = path_join("refs/heads/build", name);
    AUTO_FREE char *lock = path_join(repo->locks, name);
    refs_read(repo, repo->git_dir, folder, &refs, NULL);
    return refs.len || strv_has(taken, name) || path_exists(lock) || push_has_name(repo, name);
}

char *lane_free_name(const struct repo *repo, const char *hint, const struct strv *taken)
{
    AUTO_BUF struct buf slug = {0};
    for (const char *at = hint; *at && *at != '\n' && slug.len < SLUG_MAX; at++) {
        if (isalnum((unsigned char)*at))
            buf_addc(&slug, (char)tolower((unsigned char)*at));
        else if (slug.len && !str_ends(slug.data, "-"))
            buf_addc(&slug, '-');
    }
    buf_truncate(&slug, slug.len - str_ends(slug.data, "-"));
    char *name = str_dup(str_or(slug.data, "lane"));
    for (int number = 2; name_is_taken(repo, name, taken); number++)
        str_take(&name, str_format("%s-%d", str_or(slug.data, "lane"), number));
    return name;
}

static char *resolve_commit(const struct repo *repo, const char *revision, struct error *err)
{
    AUTO_FREE char *commit = str_format("%s^{commit}", str_or(revision, "HEAD"));
    AUTO_FREE char *git_dir = str_format("GIT_DIR=%s", repo->start_git_dir);
    struct git_call parse = {.args = STR_LIST("rev-parse", "--verify", "--end-of-options", commit),
                             .env = STR_LIST(git_dir)};
    AUTO_FREE char *id = git_line(repo, &parse, NULL);
    if (git_is_id(id))
        return STEAL(id);
    error_set(err, "%s is not a commit of %s", str_or(revision, "HEAD"), repo->checkout);
    error_fix(err, "%s",
              revision ? "give --base a branch, a tag or a commit" : "make a first commit");
    return NULL;
}

static int refuse_branch_in_the_way(const struct repo *repo, const char *name, struct error *err)
{
    AUTO_STRV struct strv refs = {0};
    AUTO_FREE char *folder = path_join("refs/heads/build", name);
    AUTO_FREE char *top = refs_get(repo, repo->git_dir, "refs/heads/build");
    if (top) {
        error_set(err, "a branch is named build, and git cannot then have any build/… branch");
        return error_fix(err, "rename it: git branch -m build build-old");
    }
    if (refs_read(repo, repo->git_dir, folder, &refs, err) < 0)
        return -1;
    if (!refs.len)
        return 0;
    AUTO_FREE char *ref = refs_name(refs.items[0]);
    error_set(err, "the branch %s exists, and no run record says that it is a lane's",
              str_after(ref, "refs/heads/"));
    return error_fix(err, "choose another --lane, or adopt that branch's worktree with --dir");
}

/* What the base commit says of the project. No launch has written it. */
static int read_base(const struct repo *repo, const char *base, bool *go, bool *lfs,
                     struct error *err)
{
    AUTO_STRV struct strv files = {0};
    struct git_call list = {.args =
                                STR_LIST("ls-tree", "-r", "-z", "--name-only", "--full-tree", base),
                            .mode = GIT_POPULATE};
    if (git_records(repo, &list, '\0', &files, err) < 0)
        return -1;
    AUTO_BUF struct buf wanted = {0};
    STRV_EACH (file, &files) {
        *go = *go || str_eq(path_name(file), "go.mod");
        if (str_eq(path_name(file), ".gitattributes") && !strchr(file, '\n'))
            buf_addf(&wanted, "%s:%s\n", base, file);
    }
    AUTO_BUF struct buf text = {0};
    struct git_call show = {
        .args = STR_LIST("cat-file", "--batch"), .mode = GIT_POPULATE, .input = &wanted};
    if (wanted.len && git_call(repo, &show, &text, err) < 0)
        return -1;
    *lfs = strstr(buf_text(&text), "filter=lfs") != NULL;
    return 0;
}

/* The base commit, and what follows from it. */
static int begin_plan(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
                      bool *lfs, struct error *err)
{
    AUTO_FREE char *time = os_timestamp("%y%m%d%H%M%S");
    AUTO_FREE char *salt = os_random_hex(3);
    lane->run_id = wish->run_id ? str_dup(wish->run_id) : str_format("%s-%s", time, salt);
    lane->created = os_timestamp(OS_RFC3339);
    lane->base = resolve_commit(repo, wish->base, err);
    return lane->base ? read_base(repo, lane->base, &lane->go, lfs, err) : -1;
}

static int plan_new(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
                    const struct strv *taken, struct error *err)
{
    bool lfs = false;
    lane->name = wish->name ? str_dup(wish->name) : lane_free_name(repo, wish->hint, taken);
    lane->kind = LANE_INTERVIEW;
    if (begin_plan(lane, repo, wish, &lfs, err) < 0)
        return -1;
    if (wish->interview)
        return 0;

    AUTO_STRV struct strv roots = {0};
    struct git_call find_roots = {.args =
                                      STR_LIST("rev-list", "--max-parents=0", lane->base, "--")};
    if (refuse_branch_in_the_way(repo, lane->name, err) < 0 ||
        git_records(repo, &find_roots, '\n', &roots, err) < 0)
        return -1;
    /* Both of these would need more of the checkout's git folder than a commit does. */
    bool private = wish->private || wish->prefer_private || repo->reftable || lfs;
    const char *root = roots.len ? roots.items[roots.len - 1] : lane->base;
    AUTO_FREE char *folder = str_format("%s-%s", lane->run_id, lane->name);
    struct worktree *tree = &lane->worktree;
    lane->kind = private ? LANE_PRIVATE : LANE_LINKED;
    tree->branch = str_format("build/%s/work", lane->name);
    tree->path = str_format("%s/%s/%s", repo->store, root, folder);
    tree->git_dir = private ? str_format("%s.git", tree->path)
                            : str_format("%s/worktrees/%s", repo->git_dir, folder);
    return 0;
}

/* The git folder of `worktree`, where the two point at each other and it is this repository's. */
static char *linked_git_dir(const struct repo *repo, const char *worktree)
{
    AUTO_FREE char *git_dir = file_read_pointer(worktree, ".git", "gitdir: ");
    AUTO_FREE char *parent = git_dir ? path_parent(git_dir) : NULL;
    AUTO_FREE char *back = git_dir ? file_read_pointer(git_dir, "gitdir", "") : NULL;
    AUTO_FREE char *admin = path_join(repo->git_dir, "worktrees");
    AUTO_FREE char *pointer = path_join(worktree, ".git");
    return str_eq(parent, admin) && str_eq(back, pointer) ? STEAL(git_dir) : NULL;
}

static int plan_adoption(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
                         const struct strv *taken, struct error *err)
{
    AUTO_FREE char *worktree = path_resolve(wish->dir);
    AUTO_FREE char *git_dir = linked_git_dir(repo, worktree);
    AUTO_FREE char *head_path = git_dir ? path_join(git_dir, "HEAD") : NULL;
    AUTO_FREE char *head = git_dir ? refs_read_file(head_path) : NULL;
    const char *branch = str_after(head, "ref: refs/heads/");
    bool lfs = false;
    if (!git_dir) {
        error_set(err, "%s is not the root of a linked worktree", worktree);
        return error_fix(err,
                         "use --lane NAME, or make one: git worktree add -b build/NAME/work PATH");
    }
    if (!repo->reftable && !str_starts(branch, "build/")) {
        error_set(err, "%s is on %s, not on a branch under build/", worktree,
                  str_or(branch, "a detached HEAD"));
        return error_fix(err, "in that worktree: git switch -c build/NAME/work");
    }
    if (begin_plan(lane, repo, wish, &lfs, err) < 0)
        return -1;
    if (repo->reftable || lfs || wish->private) {
        error_set(err, "a linked worktree cannot be a private lane, which %s",
                  wish->private ? "--private asks for"
                  : lfs         ? "git-lfs needs"
                                : "reftable needs");
        return error_fix(err, "use --lane NAME --base BRANCH instead of --dir");
    }
    AUTO_FREE char *hint = str_dup(str_after(branch, "build/"));
    if (str_ends(hint, "/work"))
        hint[strlen(hint) - strlen("/work")] = '\0';
    bool usable = lane_check_name(hint, NULL) == 0 && !strv_has(taken, hint);
    lane->name = usable ? STEAL(hint) : lane_free_name(repo, hint, taken);
    lane->adopted = true;
    lane->worktree = (struct worktree){
        .path = STEAL(worktree), .git_dir = STEAL(git_dir), .branch = str_dup(branch)};
    return 0;
}

int lane_plan(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
              const struct strv *taken, struct error *err)
{
    if ((wish->dir ? plan_adoption : plan_new)(lane, repo, wish, taken, err) < 0)
        return -1;
    if (!text_is_utf8(repo->checkout, strlen(repo->checkout)) ||
        !text_is_utf8(repo->store, strlen(repo->store))) {
        error_set(err, "the path of the checkout or of HOME is not valid UTF-8");
        return error_fix(err, "rename it; spaces and any script are fine");
    }
    return lane_settle(lane, repo, err);
}

int lane_check_wish(const struct lane *lane, const struct lane_wish *wish, struct error *err)
{
    AUTO_FREE char *base = wish->base ? resolve_commit(lane->repo, wish->base, err) : NULL;
    if (wish->base && !base)
        return -1;
    if (lane->kind == LANE_INTERVIEW || (wish->private && lane->kind != LANE_PRIVATE) ||
        (base && !str_eq(base, lane->base))) {
        error_set(err, "the lane %s exists already (%s, based on %.12s)", lane->name,
                  lane_kinds[lane->kind], lane->base);
        return error_fix(err, "choose another --lane, or leave out --private and --base");
    }
    return 0;
}

int lane_check_worktree(const struct lane *lane, struct error *err)
{
    const struct worktree *tree = &lane->worktree;
    AUTO_FREE char *git_dir = file_read_pointer(tree->path, ".git", "gitdir: ");
    if (str_eq(git_dir, tree->git_dir) && path_is_dir(git_dir))
        return 0;
    error_set(err, "the worktree of the lane %s, %s, is gone or no longer its own", lane->name,
              tree->path);
    return error_fix(err, "its commits are on %s; abcd-fence rm %s removes the rest", tree->branch,
                     lane->name);
}
