#include "inspect/scrub.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "git/refs.h"

enum {
    SCRUB_DEPTH_MAX = 32,
    LOCK_WAIT_MS = 500,
};

void scrub_restore_access(int parent, const char *name)
{
    struct stat info;
    if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) < 0)
        return;
    mode_t needed = S_ISDIR(info.st_mode) ? S_IRWXU : S_ISREG(info.st_mode) ? S_IRUSR : 0;
    if ((info.st_mode & needed) != needed)
        (void)!fchmodat(parent, name, (info.st_mode & 07777) | needed, AT_SYMLINK_NOFOLLOW);
}

int scrub_set_aside(const struct worktree *tree, const char *kind, const char *path,
                    const char *why, struct findings *findings, struct error *err)
{
    const char *root = path_within(path, tree->git_dir) ? tree->git_dir : tree->repo->git_dir;
    AUTO_FREE char *salt = os_random_hex(4);
    AUTO_FREE char *aside = str_format("%s/%s-%.100s", tree->aside_dir, salt, path_name(path));
    bool kept = dir_make_parent(aside, 0700, NULL) == 0 &&
                (file_move(path, aside, NULL) == 0 ||
                 (path_is_file(path) && os_copy_file(path, aside) == 0));
    findings_block(findings, kind, path + strlen(root) + 1, "%s is %s; it was %s%s", path, why,
                   kept ? "moved to " : "removed", kept ? aside : "");
    return dir_remove(path, err);
}

void scrub_folders(const struct worktree *tree, struct strv *folders)
{
    strv_push(folders, tree->git_dir);
    if (tree->private)
        return;
    strv_pushf(folders, "%s/%s", tree->repo->git_dir, tree->ref_folder);
    strv_pushf(folders, "%s/logs/%s", tree->repo->git_dir, tree->ref_folder);
}

static bool is_keep_file(const struct dir_entry *entry)
{
    return entry->type == S_IFREG && str_starts(entry->name, SCRUB_KEEP_PREFIX) &&
           str_ends(entry->name, ".lock");
}

static int stamp_entry(const struct dir_entry *entry, void *stamps, struct error *err)
{
    (void)err;
    char *stamp = is_keep_file(entry) ? NULL : file_stamp(entry->parent, entry->name, entry->path);
    if (stamp)
        strv_take(stamps, stamp);
    return 0;
}

void scrub_stamp(const struct worktree *tree, struct strv *stamps)
{
    AUTO_STRV struct strv folders = {0};
    scrub_folders(tree, &folders);
    /* What cannot be stamped now counts as the launch's afterwards. */
    STRV_EACH (folder, &folders)
        dir_walk(folder, stamp_entry, stamps, NULL);
    strv_sort(stamps);
}

struct scrub {
    const struct worktree *tree;
    struct findings *findings;
    const struct strv *before;
    struct strv *changed;
    struct strv locks; /* stamps */
    size_t unchanged;
    bool added;
};

static const char *fault_of(const struct worktree *tree, const struct dir_entry *entry)
{
    bool in_refs = !path_within(entry->path, tree->git_dir) ||
                   str_starts(entry->relative, "refs/") || str_starts(entry->relative, "logs/");
    if (entry->type == S_IFLNK)
        return "a symbolic link";
    if (entry->type != S_IFREG && entry->type != S_IFDIR)
        return "a special file";
    if (entry->depth > SCRUB_DEPTH_MAX)
        return "nested too deep";
    if (entry->type == S_IFREG && str_ends(entry->name, ".lock"))
        return NULL;
    return in_refs && !refs_component_ok(entry->name) ? "not a valid ref name" : NULL;
}

static int scrub_entry(const struct dir_entry *entry, void *context, struct error *err)
{
    struct scrub *scrub = context;
    AUTO_FREE char *stamp = file_stamp(entry->parent, entry->name, entry->path);
    if (!stamp || is_keep_file(entry))
        return DIR_SKIP;
    if (strv_search(scrub->before, stamp)) {
        scrub->unchanged++;
        return 0;
    }
    scrub->added = true;
    scrub_restore_access(entry->parent, entry->name);
    const char *fault = fault_of(scrub->tree, entry);
    if (fault)
        return scrub_set_aside(scrub->tree, "git-folder", entry->path, fault, scrub->findings,
                               err) < 0
                   ? -1
                   : DIR_SKIP;
    if (str_ends(entry->name, ".lock"))
        strv_push(&scrub->locks, stamp);
    else if (entry->type == S_IFREG)
        strv_push(scrub->changed, entry->path);
    return 0;
}

static bool still_there(const char *stamp)
{
    AUTO_FREE char *now = file_stamp(AT_FDCWD, file_stamp_name(stamp), file_stamp_name(stamp));
    return str_eq(now, stamp);
}

/* A killed git leaves its lock. One that the person's git holds goes by itself in a moment. */
static int remove_stale_locks(const struct strv *locks, struct error *err)
{
    long long deadline = os_now_ms() + LOCK_WAIT_MS;
    STRV_EACH (stamp, locks) {
        while (still_there(stamp) && os_now_ms() < deadline)
            os_sleep_ms(10);
        if (still_there(stamp) && dir_remove(file_stamp_name(stamp), err) < 0)
            return -1;
    }
    return 0;
}

int scrub_run(const struct worktree *tree, const struct strv *before, struct strv *changed,
              bool *dirty, struct findings *findings, struct error *err)
{
    struct scrub scrub = {.tree = tree, .findings = findings, .before = before, .changed = changed};
    AUTO_STRV struct strv folders = {0};
    int result = 0;
    scrub_folders(tree, &folders);
    for (size_t i = 0; result == 0 && i < folders.len; i++) {
        const char *folder = folders.items[i];
        scrub_restore_access(AT_FDCWD, folder);
        if (path_is_dir(folder))
            result = dir_walk(folder, scrub_entry, &scrub, err);
        else if (path_exists(folder))
            result =
                scrub_set_aside(tree, "git-folder", folder, "no longer a folder", findings, err);
    }
    AUTO_STRV struct strv locks = scrub.locks;
    *dirty = scrub.added || scrub.unchanged != before->len;
    return result < 0 ? -1 : remove_stale_locks(&locks, err);
}
