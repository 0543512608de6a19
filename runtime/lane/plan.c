#include "lane/plan.h"

#include <ctype.h>
#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "lane/git.h"
#include "lane/refs.h"

enum {
    SLUG_MAX = 32
};

static bool name_is_taken(const struct repo *repo, const char *name, const struct strv *taken)
{
    AUTO_LANE struct lane lane = {0};
    AUTO_STRV struct strv refs = {0};
    AUTO_FREE char *folder = path_join("refs/heads/build", name);
    AUTO_FREE char *lock = path_join(repo->locks, name);
    refs_read(repo, repo->git_dir, folder, &refs, NULL);
    return refs.len || strv_has(taken, name) || path_exists(lock) ||
           lane_find(&lane, repo, name, NULL) > 0;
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

static cJSON *new_record(const struct lane_wish *wish, const char *name, const char *base, bool go,
                         enum lane_kind kind)
{
    cJSON *record = cJSON_CreateObject();
    AUTO_FREE char *time = os_timestamp("%y%m%d%H%M%S");
    AUTO_FREE char *salt = os_random_hex(3);
    AUTO_FREE char *run_id = str_format("%s-%s", time, salt);
    AUTO_FREE char *created = os_timestamp(OS_RFC3339);
    json_set_number(record, "schema", RECORD_SCHEMA);
    json_set_string(record, "run_id", str_or(wish->run_id, run_id));
    json_set_string(record, "lane", name);
    json_set_string(record, "kind", lane_kinds[kind]);
    json_set_string(record, "created", created);
    json_set_string(record, "base", base);
    json_set_bool(record, "go", go);
    return record;
}

static int finish_plan(struct lane *lane, const struct repo *repo, cJSON *record, struct error *err)
{
    json_array(record, "blockers");
    json_array(record, "launches");
    json_array(record, "landings");
    lane->planned = true;
    if (!text_is_utf8(repo->checkout, strlen(repo->checkout)) ||
        !text_is_utf8(repo->store, strlen(repo->store))) {
        cJSON_Delete(record);
        error_set(err, "the path of the checkout or of HOME is not valid UTF-8");
        return error_fix(err, "rename it; spaces and any script are fine");
    }
    return lane_from_record(lane, repo, record, err);
}

static int plan_new(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
                    const char *name, struct error *err)
{
    bool go = false, lfs = false;
    AUTO_FREE char *base = resolve_commit(repo, wish->base, err);
    if (!base || read_base(repo, base, &go, &lfs, err) < 0)
        return -1;
    if (wish->interview)
        return finish_plan(lane, repo, new_record(wish, name, base, go, LANE_INTERVIEW), err);

    AUTO_STRV struct strv roots = {0};
    struct git_call find_roots = {.args = STR_LIST("rev-list", "--max-parents=0", base)};
    if (refuse_branch_in_the_way(repo, name, err) < 0 ||
        git_records(repo, &find_roots, '\n', &roots, err) < 0)
        return -1;
    /* Both of these would need more of the checkout's git folder than a commit does. */
    bool private = wish->private || wish->prefer_private || repo->reftable || lfs;
    cJSON *record = new_record(wish, name, base, go, private ? LANE_PRIVATE : LANE_LINKED);
    AUTO_FREE char *folder = str_format("%s-%s", json_string(record, "run_id"), name);
    AUTO_FREE char *branch = str_format("build/%s/work", name);
    AUTO_FREE char *worktree =
        str_format("%s/%s/%s", repo->store, roots.len ? roots.items[roots.len - 1] : base, folder);
    AUTO_FREE char *git_dir = private ? str_format("%s.git", worktree)
                                      : str_format("%s/worktrees/%s", repo->git_dir, folder);
    json_set_string(record, "branch", branch);
    json_set_string(record, "worktree", worktree);
    json_set_string(record, "git_dir", git_dir);
    return finish_plan(lane, repo, record, err);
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
                         const char *worktree, struct error *err)
{
    AUTO_FREE char *git_dir = linked_git_dir(repo, worktree);
    AUTO_FREE char *head_path = git_dir ? path_join(git_dir, "HEAD") : NULL;
    AUTO_FREE char *head = git_dir ? refs_read_file(head_path) : NULL;
    const char *branch = str_after(head, "ref: refs/heads/");
    bool go = false, lfs = false;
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
    AUTO_FREE char *base = resolve_commit(repo, wish->base, err);
    if (!base || read_base(repo, base, &go, &lfs, err) < 0)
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
    AUTO_LANE struct lane other = {0};
    bool usable = lane_check_name(hint, NULL) == 0 && lane_find(&other, repo, hint, NULL) == 0;
    AUTO_FREE char *name = usable ? str_dup(hint) : lane_free_name(repo, hint, NULL);
    cJSON *record = new_record(wish, name, base, go, LANE_LINKED);
    json_set_bool(record, "adopted", true);
    json_set_string(record, "branch", branch);
    json_set_string(record, "worktree", worktree);
    json_set_string(record, "git_dir", git_dir);
    return finish_plan(lane, repo, record, err);
}

static int find_by_worktree(struct lane *lane, const struct repo *repo, const char *worktree,
                            struct error *err)
{
    AUTO_STRV struct strv runs = {0};
    if (dir_list(repo->runs, &runs, err) < 0)
        return -1;
    STRV_EACH (run, &runs) {
        if (lane_load(lane, repo, run, NULL) > 0 && str_eq(lane->worktree, worktree))
            return 1;
        lane_free(lane);
    }
    return 0;
}

static int check_reentry(const struct lane *lane, const struct lane_wish *wish, struct error *err)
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
    AUTO_FREE char *git_dir = file_read_pointer(lane->worktree, ".git", "gitdir: ");
    if (lane_unsettled(lane) || (str_eq(git_dir, lane->git_dir) && path_is_dir(git_dir)))
        return 0;
    error_set(err, "the worktree of the lane %s, %s, is gone or no longer its own", lane->name,
              lane->worktree);
    return error_fix(err, "its commits are on %s; abcd-fence rm %s removes the rest", lane->branch,
                     lane->name);
}

int lane_plan(struct lane *lane, const struct repo *repo, const struct lane_wish *wish,
              struct error *err)
{
    AUTO_FREE char *worktree = wish->dir ? path_resolve(wish->dir) : NULL;
    int found = worktree     ? find_by_worktree(lane, repo, worktree, err)
                : wish->name ? lane_find(lane, repo, wish->name, err)
                             : 0;
    if (found != 0)
        return found < 0 ? -1 : check_reentry(lane, wish, err);
    if (worktree)
        return plan_adoption(lane, repo, wish, worktree, err);
    AUTO_FREE char *name =
        wish->name ? str_dup(wish->name) : lane_free_name(repo, wish->hint, NULL);
    return plan_new(lane, repo, wish, name, err);
}
