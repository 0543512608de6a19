#include "lane/private.h"

#include <string.h>
#include <sys/stat.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "lane/git.h"
#include "lane/objects.h"
#include "lane/refs.h"

enum {
    COPY_MAX = 64 << 20,
    LFS_ID_LEN = 64,
};

/* Whatever is in the way was the launch's, and is replaced. */
static int put(const char *dir, const char *name, const char *text, struct error *err)
{
    AUTO_FREE char *path = path_join(dir, name);
    if (dir_make_parent(path, 0777, err) < 0 || (path_is_dir(path) && dir_remove(path, err) < 0))
        return -1;
    return file_write_text(path, text, err);
}

static int carry_over(const struct lane *lane, const char *from, const char *name,
                      struct error *err)
{
    AUTO_FREE char *source = path_join(from, name);
    AUTO_BUF struct buf text = {0};
    if (!path_exists(source))
        return 0;
    return file_read(source, COPY_MAX, &text, err) < 0 ? -1
                                                       : put(lane->git_dir, name, text.data, err);
}

static void add_quoted(struct buf *config, const char *text, size_t len)
{
    buf_addc(config, '"');
    for (size_t i = 0; i < len; i++) {
        buf_adds(config, strchr("\"\\\n", text[i]) ? "\\" : "");
        buf_addc(config, (char)(text[i] == '\n' ? 'n' : text[i]));
    }
    buf_addc(config, '"');
}

/* `entry` is "section[.subsection].name\nvalue". */
static void add_setting(struct buf *config, const char *entry)
{
    AUTO_FREE char *key = str_ndup(entry, strcspn(entry, "\n"));
    const char *value = entry[strlen(key)] ? entry + strlen(key) + 1 : "true";
    const char *first = strchr(key, '.');
    const char *last = strrchr(key, '.');
    buf_addf(config, "[%.*s%s", (int)(first - key), key, first == last ? "" : " ");
    if (first != last)
        add_quoted(config, first + 1, (size_t)(last - first - 1));
    buf_addf(config, "]\n\t%s = ", last + 1);
    add_quoted(config, value, strlen(value));
    buf_addc(config, '\n');
}

static int write_config(const struct lane *lane, struct error *err)
{
    const struct repo *repo = lane->repo;
    AUTO_STRV struct strv settings = {0};
    strv_pushf(&settings, "include.path\n%s/config", repo->git_dir);
    strv_pushf(&settings, "core.hookspath\n%s/hooks", repo->git_dir);
    /* Repeated here because an includeIf on the checkout's path does not match the lane's. */
    const char *const *repeated = STR_LIST("user.", "author.", "committer.", "filter.",
                                           "core.hookspath", "core.sparsecheckout");
    STRV_EACH (entry, &repo->config)
        for (const char *const *prefix = repeated; *prefix; prefix++)
            if (str_starts(entry, *prefix))
                strv_push(&settings, entry);
    strv_extend(&settings,
                STR_LIST("core.repositoryformatversion\n0", "core.bare\nfalse",
                         "core.logallrefupdates\ntrue", "lfs.repositoryformatversion\n0"));
    /* git gc would write both into objects/info, which is denied. */
    strv_extend(&settings,
                STR_LIST("gc.writecommitgraph\nfalse", "repack.updateserverinfo\nfalse"));
    strv_pushf(&settings, "lfs.storage\n%s/lfs", lane->git_dir);
    AUTO_BUF struct buf config = {0};
    STRV_EACH (entry, &settings)
        add_setting(&config, entry);
    return put(lane->git_dir, "config", config.data, err);
}

/* Lets git, run in the checkout, read the lane's objects and nothing else of the lane. */
static char *borrowing(const struct lane *lane)
{
    return str_format("GIT_ALTERNATE_OBJECT_DIRECTORIES=\"%s/objects\"", lane->git_dir);
}

/* Keeps the packed refs that only the lane has, as long as their objects are still there. */
static int keep_own_refs(const struct lane *lane, const struct strv *theirs, struct strv *all,
                         struct error *err)
{
    AUTO_STRV struct strv packed = {0};
    AUTO_STRV struct strv answers = {0};
    AUTO_BUF struct buf questions = {0};
    refs_read_packed(lane->git_dir, "refs", &packed, NULL);
    STRV_EACH (entry, &packed) {
        AUTO_FREE char *name = refs_name(entry);
        const char *id = entry + strlen(name) + 1;
        if (git_is_id(id) && (str_eq(name, lane->ref) || !refs_find(theirs, name)))
            buf_addf(&questions, "%s %s\n", id, name);
    }
    AUTO_FREE char *borrow = borrowing(lane);
    struct git_call ask = {.args = STR_LIST("cat-file", "--batch-check=%(rest) %(objectname)"),
                           .env = STR_LIST(borrow),
                           .input = &questions};
    if (questions.len && git_records(lane->repo, &ask, '\n', &answers, err) < 0)
        return -1;
    STRV_EACH (answer, &answers)
        if (str_starts(answer, "refs/"))
            strv_push(all, answer);
    return 0;
}

static int write_refs(const struct lane *lane, struct error *err)
{
    AUTO_STRV struct strv theirs = {0};
    AUTO_STRV struct strv all = {0};
    if (refs_read(lane->repo, lane->repo->git_dir, "refs", &theirs, err) < 0 ||
        keep_own_refs(lane, &theirs, &all, err) < 0)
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
    return put(lane->git_dir, "packed-refs", text.data, err);
}

int private_refresh(const struct lane *lane, struct error *err)
{
    const char *from = lane->repo->git_dir;
    if (write_config(lane, err) < 0 || write_refs(lane, err) < 0)
        return -1;
    for (const char *const *name = STR_LIST("shallow", "info/exclude", "info/attributes"); *name;
         name++)
        if (carry_over(lane, from, *name, err) < 0)
            return -1;
    return 0;
}

int private_set_branch(const struct lane *lane, const char *id, struct error *err)
{
    AUTO_FREE char *line = str_format("%s\n", id);
    return put(lane->git_dir, lane->ref, line, err);
}

int private_create(const struct lane *lane, struct error *err)
{
    AUTO_FREE char *pointer = str_format("gitdir: %s\n", lane->git_dir);
    AUTO_FREE char *head = str_format("ref: %s\n", lane->ref);
    AUTO_FREE char *alternates = str_format("%s/objects\n", lane->repo->git_dir);
    AUTO_FREE char *hooks = path_join(lane->git_dir, "hooks");
    /* commondir is there only so that it can be denied: "." is what its absence means. */
    if (put(lane->worktree, ".git", pointer, err) < 0 ||
        put(lane->git_dir, "HEAD", head, err) < 0 ||
        put(lane->git_dir, "commondir", ".\n", err) < 0 || dir_make(hooks, 0777, err) < 0 ||
        put(lane->git_dir, "objects/info/alternates", alternates, err) < 0 ||
        carry_over(lane, lane->repo->git_dir, "info/sparse-checkout", err) < 0 ||
        private_set_branch(lane, lane->base, err) < 0)
        return -1;
    return private_refresh(lane, err);
}

int private_unshare(const struct lane *lane, struct error *err)
{
    AUTO_FREE char *lfs = path_join(lane->git_dir, "lfs");
    return dir_remove(lfs, err);
}

bool private_has(const struct lane *lane, const char *id)
{
    AUTO_FREE char *borrow = borrowing(lane);
    struct git_call ask = {.args = STR_LIST("cat-file", "-t", id), .env = STR_LIST(borrow)};
    AUTO_FREE char *type = git_is_id(id) ? git_line(lane->repo, &ask, NULL) : NULL;
    return str_eq(type, "commit");
}

int private_import(const struct lane *lane, const char *head, const char *known,
                   const char *scratch, struct error *err)
{
    AUTO_FREE char *borrow = borrowing(lane);
    AUTO_BUF struct buf range = {0};
    buf_addf(&range, "%s\n^%s\n", head, known);
    struct git_call pack = {.args = STR_LIST("-c", "core.multiPackIndex=false", "pack-objects",
                                             "--revs", "--stdout", "--quiet", "--non-empty",
                                             "--no-use-bitmap-index", "--missing=allow-any"),
                            .env = STR_LIST(borrow),
                            .input = &range};
    return objects_receive(lane->repo, pack, true, scratch, err);
}

/* The copy is what is hashed, so the launch's file cannot change between the two. */
static int import_lfs_object(const struct dir_entry *entry, void *context, struct error *err)
{
    struct lane *lane = context;
    const char *id = entry->name;
    if (entry->type != S_IFREG || !str_is_hex(id, LFS_ID_LEN))
        return 0;
    AUTO_FREE char *named =
        path_join(lane->repo->git_dir, str_or(repo_config(lane->repo, "lfs.storage"), "lfs"));
    AUTO_FREE char *storage = path_resolve(named);
    AUTO_FREE char *target = str_format("%s/objects/%.2s/%.2s/%s", storage, id, id + 2, id);
    AUTO_FREE char *draft = str_format("%s/tmp/%s-%s", storage, lane->run_id, id);
    if (path_exists(target))
        return 0;
    if (dir_make_parent(draft, 0777, err) < 0 || dir_remove(draft, err) < 0)
        return -1;
    if (os_copy_file(entry->path, draft) < 0)
        return error_errno(err, "cannot copy %s", entry->path);
    struct git_call hash = {.args = STR_LIST("lfs", "pointer", "--file", draft)};
    AUTO_FREE char *pointer = git_line(lane->repo, &hash, err);
    AUTO_FREE char *expected = str_format("\noid sha256:%s\n", id);
    if (pointer && strstr(pointer, expected))
        return dir_make_parent(target, 0777, err) < 0 ? -1 : file_move(draft, target, err);
    if (pointer)
        lane_block(lane, "objects", id,
                   "this LFS object does not match its name, and was not imported");
    return dir_remove(draft, NULL) < 0 || !pointer ? -1 : 0;
}

int private_import_lfs(struct lane *lane, struct error *err)
{
    AUTO_FREE char *objects = path_join(lane->git_dir, "lfs/objects");
    return path_is_dir(objects) ? dir_walk(objects, import_lfs_object, lane, err) : 0;
}
