#include "inspect/loose.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/objects.h"
#include "inspect/scrub.h"

enum {
    SHIELD_TRIES = 6,
    SPARE_ROUNDS = 10,
    LOOSE_NAME_LEN = GIT_ID_LEN + 1, /* ab/cdef… */
};

struct listing {
    const struct worktree *tree;
    struct findings *findings;
    struct strv *stamps; /* shown as ab/cdef…, or as a lock's name */
    bool before_launch;  /* an odd entry may then be the person's own, and is not moved */
    bool shared;         /* one of them has a second hard link */
};

static bool is_lock(const char *name)
{
    return str_ends(name, ".lock");
}

static int list_entry(const struct dir_entry *entry, void *context, struct error *err)
{
    struct listing *listing = context;
    bool fan = entry->depth == 1 && str_is_hex(entry->name, 2);
    bool object = entry->depth == 2 && str_is_hex(entry->name, GIT_ID_LEN - 2);
    bool plain = entry->type == S_IFREG || entry->type == S_IFDIR;
    bool odd = !plain || (fan && entry->type != S_IFDIR) || (object && entry->type != S_IFREG);
    if (odd && listing->before_launch) {
        error_set(err, "%s is a link or a special file, which git does not put there", entry->path);
        return error_fix(err, "remove it, or use a private lane (--private)");
    }
    if (odd)
        return scrub_set_aside(listing->tree, "objects", entry->path,
                               "not something that git puts there", listing->findings, err) < 0
                   ? -1
                   : DIR_SKIP;
    if (entry->type == S_IFDIR)
        scrub_restore_access(entry->parent, entry->name);
    struct stat info;
    bool lock = entry->depth == 1 && is_lock(entry->name);
    if ((object || lock) && fstatat(entry->parent, entry->name, &info, AT_SYMLINK_NOFOLLOW) == 0) {
        strv_take(listing->stamps, file_stamp_of(&info, entry->relative));
        listing->shared = listing->shared || (object && info.st_nlink > 1);
    }
    return fan ? 0 : DIR_SKIP;
}

static int list_loose(struct listing *listing, struct error *err)
{
    AUTO_FREE char *objects = path_join(listing->tree->repo->git_dir, "objects");
    scrub_restore_access(AT_FDCWD, objects);
    strv_free(listing->stamps);
    int result = dir_walk(objects, list_entry, listing, err);
    strv_sort(listing->stamps);
    return result;
}

static int pack_loose(const struct repo *repo, const struct strv *stamps, const char *scratch,
                      struct error *err)
{
    AUTO_BUF struct buf ids = {0};
    STRV_EACH (stamp, stamps) {
        const char *name = file_stamp_name(stamp);
        if (is_lock(name))
            continue;
        buf_add(&ids, name, 2);
        buf_adds(&ids, name + 3);
        buf_addc(&ids, '\n');
    }
    return objects_copy(repo, &ids, NULL, scratch, err);
}

/* The loose name that an error line of git fsck blames, or NULL. */
static char *blamed_by(const char *line, bool malformed_too)
{
    const char *typed = str_after(line, "error in ");
    const char *id = typed ? strchr(typed, ' ') : NULL;
    if (malformed_too && id && strlen(id) > GIT_ID_LEN)
        return str_format("%.2s/%.38s", id + 1, id + 3);
    const char *path = strstr(line, "/objects/");
    for (const char *later = path; later; later = strstr(later + 1, "/objects/"))
        path = later;
    if (!path || !(str_starts(line, "error") || str_starts(line, "fatal")))
        return NULL;
    return str_ndup(path + strlen("/objects/"), LOOSE_NAME_LEN);
}

static char *stamp_loose(const struct worktree *tree, const char *name)
{
    AUTO_FREE char *path = str_format("%s/objects/%s", tree->repo->git_dir, name);
    return file_stamp(AT_FDCWD, path, name);
}

/*
 * Returns 1 where git fsck is to run again. A verdict counts only for a file that stood still
 * meanwhile: git gc may prune an object, and another lane write it anew.
 */
static int act_on_blame(const struct worktree *tree, const char *stage, const char *name,
                        const struct strv *stamps, struct findings *findings, struct error *err)
{
    AUTO_FREE char *link = str_format("%s/objects/%s", stage, name);
    AUTO_FREE char *real = str_format("%s/objects/%s", tree->repo->git_dir, name);
    if (strlen(name) != LOOSE_NAME_LEN || strchr(name, '.') || !path_exists(link))
        return 0;
    AUTO_FREE char *now = stamp_loose(tree, name);
    if (now && !strv_search(stamps, now))
        return 1;
    unlink(link);
    const char *why = "corrupt, malformed or not what its name says";
    return now && scrub_set_aside(tree, "objects", real, why, findings, err) < 0 ? -1 : 1;
}

/* Returns 1 where git fsck blamed something: it may have given up at the first. */
static int fsck_once(const struct worktree *tree, const char *stage, const struct strv *suspects,
                     bool malformed_too, struct findings *findings, struct error *err)
{
    AUTO_STRV struct strv stamps = {0};
    STRV_EACH (name, suspects) {
        char *stamp = stamp_loose(tree, name);
        if (stamp)
            strv_take(&stamps, stamp);
    }
    strv_sort(&stamps);

    AUTO_FREE char *git_dir = str_format("GIT_DIR=%s", stage);
    AUTO_RESULT struct proc_result result = {0};
    AUTO_STRV struct strv lines = {0};
    struct git_call fsck = {.args = STR_LIST(OBJECTS_FRUGAL, "fsck", "--no-dangling"),
                            .env = STR_LIST(git_dir)};
    if (git_try(tree->repo, &fsck, &result, err) < 0)
        return -1;
    strv_split(&lines, result.err.data, "\n");
    int again = 0;
    STRV_EACH (line, &lines) {
        AUTO_FREE char *name = blamed_by(line, malformed_too);
        int acted = name ? act_on_blame(tree, stage, name, &stamps, findings, err) : 0;
        if (acted < 0)
            return -1;
        again |= acted;
    }
    if (!again && result.status >= 128)
        return error_set(err, "git fsck failed: %.300s", result.err.data);
    return again;
}

/* git fsck judges the suspects alone: they are linked into a repository that has nothing else. */
static int fsck_suspects(const struct worktree *tree, const char *scratch,
                         const struct strv *suspects, bool malformed_too, struct findings *findings,
                         struct error *err)
{
    AUTO_FREE char *stage = path_join(scratch, "suspects");
    AUTO_FREE char *refs = path_join(stage, "refs");
    AUTO_FREE char *head = path_join(stage, "HEAD");
    if (dir_remove(stage, err) < 0 || dir_make(refs, 0700, err) < 0 ||
        file_write_text(head, "ref: refs/heads/none\n", err) < 0)
        return -1;
    STRV_EACH (name, suspects) {
        AUTO_FREE char *link = str_format("%s/objects/%s", stage, name);
        AUTO_FREE char *real = str_format("%s/objects/%s", tree->repo->git_dir, name);
        if (dir_make_parent(link, 0700, err) < 0)
            return -1;
        if (symlink(real, link) < 0)
            return error_errno(err, "cannot create %s", link);
    }
    for (size_t round = 0; round < suspects->len + SPARE_ROUNDS; round++) {
        int again = fsck_once(tree, stage, suspects, malformed_too, findings, err);
        if (again <= 0)
            return again;
    }
    return error_set(err, "the loose objects keep changing while git fsck reads them");
}

/* A running sibling may have left a corrupt object, on which git pack-objects gives up. */
static void set_aside_corrupt(const struct worktree *tree, const char *scratch,
                              const struct strv *stamps, struct findings *findings)
{
    AUTO_STRV struct strv names = {0};
    STRV_EACH (stamp, stamps)
        if (!is_lock(stamp))
            strv_push(&names, file_stamp_name(stamp));
    fsck_suspects(tree, scratch, &names, false, findings, NULL);
}

int loose_shield(const struct worktree *tree, const char *scratch, struct strv *stamps,
                 struct findings *findings, struct error *err)
{
    struct listing listing = {
        .tree = tree, .findings = findings, .stamps = stamps, .before_launch = true};
    /* More than one try, since the person's git gc may be pruning what was just listed. */
    for (int tries = 1;; tries++) {
        AUTO_ERROR struct error failure = {0};
        if (list_loose(&listing, err) < 0)
            return -1;
        if (pack_loose(tree->repo, stamps, scratch, &failure) == 0)
            break;
        if (tries == SHIELD_TRIES) {
            error_move(err, &failure);
            return error_wrap(err, "cannot pack the loose objects");
        }
        if (tries > 1)
            set_aside_corrupt(tree, scratch, stamps, findings);
    }
    /* A local clone shares such files and has no pack to fall back on, so we let go of them. */
    return listing.shared ? git_run(tree->repo, STR_LIST("prune-packed", "--quiet"), err) : 0;
}

int loose_verify(const struct worktree *tree, const char *scratch, const struct strv *stamps,
                 struct findings *findings, struct error *err)
{
    AUTO_STRV struct strv now = {0};
    AUTO_STRV struct strv suspects = {0};
    struct listing listing = {.tree = tree, .findings = findings, .stamps = &now};
    int result = list_loose(&listing, err);
    STRV_EACH (stamp, &now) {
        if (strv_search(stamps, stamp))
            continue;
        if (!is_lock(stamp)) {
            strv_push(&suspects, file_stamp_name(stamp));
            continue;
        }
        /* Such as maintenance.lock, with which the person's git would never tidy up again. */
        AUTO_FREE char *lock =
            str_format("%s/objects/%s", tree->repo->git_dir, file_stamp_name(stamp));
        if (result == 0)
            result = dir_remove(lock, err);
    }
    return result == 0 && suspects.len
               ? fsck_suspects(tree, scratch, &suspects, true, findings, err)
               : result;
}
