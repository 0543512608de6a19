#include "lane/repair.h"

#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "lane/objects.h"
#include "lane/private.h"
#include "lane/refs.h"
#include "lane/scrub.h"

enum {
    CHECKS_MAX = 100, /* files judged one by one; past that they are set aside unread */
    MOVES_MAX = 100,  /* moves listed in the record */
    REFLOG_MAX = 16 << 20,
};

static void record_move(cJSON *launch, const char *name, const char *old, const char *new,
                        bool writable)
{
    cJSON *moves = json_array(launch, "ref_moves");
    json_set_number(launch, "refs_moved", json_number(launch, "refs_moved", 0) + 1);
    if (cJSON_GetArraySize(moves) >= MOVES_MAX * (writable ? 2 : 1))
        return;
    cJSON *move = json_push(moves);
    json_set_string(move, "ref", name);
    json_set_string(move, "old", old);
    json_set_string(move, "new", new);
    json_set_bool(move, "writable", writable);
}

/* Sets aside a loose ref, and gives it back its old value, if it had one. */
static int restore_ref(struct lane *lane, const char *name, const char *old, struct error *err)
{
    AUTO_FREE char *path = path_join(lane->repo->git_dir, name);
    AUTO_FREE char *log = str_format("%s/logs/%s", lane->repo->git_dir, name);
    if (path_exists(path) &&
        scrub_set_aside(lane, "git-folder", path, "not a whole commit", err) < 0)
        return -1;
    if (path_is_dir(log) && dir_remove(log, err) < 0)
        return -1;
    return git_is_id(old) ? refs_update(lane->repo, name, old, NULL, err) : 0;
}

static int judge_writable(struct lane *lane, const char *name, const char *old, const char *new,
                          const char *known, bool affordable, struct error *err)
{
    bool own = str_eq(name, lane->ref);
    bool whole = (own || affordable) && objects_whole_commit(lane->repo, new, known);
    if (own && !whole)
        lane_block(lane, "branch", NULL, "the launch left %s at %s; it is back at %s", lane->branch,
                   str_or(new, "nothing"), known);
    if (!own)
        lane_block(lane, "ref", name, "%s is not the lane's branch, and moved from %s to %s", name,
                   str_or(old, "nothing"), str_or(new, "nothing"));
    return whole || (!own && !new) ? 0 : restore_ref(lane, name, own ? known : old, err);
}

int repair_refs(struct lane *lane, const struct strv *before, const char *scope, const char *known,
                cJSON *launch, struct error *err)
{
    AUTO_STRV struct strv after = {0};
    AUTO_STRV struct strv moved = {0};
    AUTO_BUF struct buf others = {0};
    if (refs_read(lane->repo, lane->repo->git_dir, scope, &after, err) < 0)
        return -1;
    refs_diff(before, &after, &moved);
    int checks = 0;
    STRV_EACH (name, &moved) {
        const char *old = refs_find(before, name);
        const char *new = refs_find(&after, name);
        bool writable = lane->kind == LANE_LINKED && path_within(name, lane->ref_folder);
        if (!str_eq(name, lane->ref))
            record_move(launch, name, old, new, writable);
        if (writable &&
            judge_writable(lane, name, old, new, known, ++checks <= CHECKS_MAX, err) < 0)
            return -1;
        /* A sibling lane answers for its own branch. */
        if (git_is_id(new) && !str_starts(name, "refs/heads/build/"))
            buf_addf(&others, "%s\n^%s\n", new, known);
    }
    if (lane->kind == LANE_LINKED && others.len && !objects_connected(lane->repo, &others))
        lane_block(lane, "objects", NULL,
                   "objects that were written outside the lane while the launch ran are missing; "
                   "git fsck names them");
    return 0;
}

int repair_private_branch(struct lane *lane, const char *known, const char *scratch,
                          struct error *err)
{
    AUTO_ERROR struct error failure = {0};
    AUTO_FREE char *head = refs_get(lane->repo, lane->git_dir, lane->ref);
    AUTO_FREE char *imported = refs_get(lane->repo, lane->repo->git_dir, lane->ref);
    if (str_eq(head, imported))
        return 0;
    if (private_import_lfs(lane, err) < 0)
        return -1;
    bool commit = private_has(lane, head);
    if (commit && private_import(lane, head, known, scratch, &failure) == 0 &&
        objects_whole_commit(lane->repo, head, known))
        return refs_update(lane->repo, lane->ref, head, known, err);
    lane_block(lane, "branch", NULL, "the launch left %s at %s, which was not imported: %s",
               lane->branch, str_or(head, "nothing"),
               str_or(failure.message, "it is not a whole commit"));
    /* The lane keeps a commit that failed to import: the fault may be a full disk. */
    return commit && failure.message ? 0 : private_set_branch(lane, known, err);
}

int repair_head(struct lane *lane, const char *known, struct error *err)
{
    AUTO_FREE char *path = path_join(lane->git_dir, "HEAD");
    AUTO_FREE char *found = refs_read_file(path);
    AUTO_FREE char *expected = str_format("ref: %s", lane->ref);
    if (str_eq(found, expected))
        return 0;
    /* A detached HEAD may be a rebase to go on with, and a private lane's refs are its own. */
    bool harmless = lane->kind == LANE_PRIVATE ? found && !str_eq(found, REF_GARBAGE)
                                               : objects_whole_commit(lane->repo, found, known);
    lane_block(lane, "head", NULL, "the launch left HEAD at %s, not on %s%s",
               str_or(found, "nothing"), lane->branch, harmless ? "" : "; it was put back");
    AUTO_FREE char *line = str_format("%s\n", expected);
    if (harmless)
        return 0;
    return path_is_dir(path) && dir_remove(path, err) < 0 ? -1 : file_write_text(path, line, err);
}

static bool reflog_is_whole(const struct repo *repo, const char *path, const char *head)
{
    AUTO_BUF struct buf text = {0};
    AUTO_BUF struct buf revisions = {0};
    if (file_read_untrusted(path, REFLOG_MAX, &text, NULL) < 0 || strlen(text.data) != text.len)
        return !path_exists(path);
    AUTO_STRV struct strv lines = {0};
    strv_split(&lines, text.data, "\n");
    STRV_EACH (line, &lines) {
        for (size_t i = 0; i < 2; i++) {
            AUTO_FREE char *id = str_ndup(line, GIT_ID_LEN);
            if (!git_is_id(id) || line[GIT_ID_LEN] != ' ')
                return false;
            if (strspn(id, "0") < GIT_ID_LEN)
                buf_addf(&revisions, "%s\n", id);
            line += GIT_ID_LEN + 1;
        }
    }
    buf_addf(&revisions, "^%s\n", head);
    return objects_connected(repo, &revisions);
}

static int repair_index(struct lane *lane, const char *head, struct error *err)
{
    AUTO_FREE char *index = path_join(lane->git_dir, "index");
    if (!path_exists(index) || objects_whole_index(lane->repo, index))
        return 0;
    AUTO_FREE char *variable = str_format("GIT_INDEX_FILE=%s", index);
    struct git_call rebuild = {
        .args = STR_LIST("-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", head),
        .env = STR_LIST(variable)};
    if (scrub_set_aside(lane, "git-folder", index, "corrupt, or names missing objects", err) < 0)
        return -1;
    return git_call(lane->repo, &rebuild, NULL, err);
}

/* Like ORIG_HEAD. git updates these through a symbolic ref, so one could move any branch. */
static bool is_root_ref(const struct lane *lane, const char *path)
{
    const char *name = str_after(str_after(path, lane->git_dir), "/");
    return name && !strchr(name, '/') && (str_ends(name, "_HEAD") || str_eq(name, "AUTO_MERGE")) &&
           !str_in(name, STR_LIST("FETCH_HEAD", "MERGE_HEAD"));
}

int repair_git_files(struct lane *lane, const struct strv *changed, const char *head,
                     struct error *err)
{
    AUTO_FREE char *own_refs = path_join(lane->git_dir, "refs");
    AUTO_FREE char *own_logs = path_join(lane->git_dir, "logs");
    AUTO_FREE char *branch_logs = path_join(lane->repo->git_dir, "logs");
    int checks = 0;
    STRV_EACH (path, changed) {
        AUTO_FREE char *id = refs_read_file(path);
        bool whole = true;
        if (path_within(path, own_logs) || path_within(path, branch_logs))
            whole = ++checks <= CHECKS_MAX && reflog_is_whole(lane->repo, path, head);
        else if (path_within(path, own_refs))
            whole = ++checks <= CHECKS_MAX && objects_whole_commit(lane->repo, id, head);
        else if (is_root_ref(lane, path))
            whole = !id || git_is_id(id);
        if (!whole &&
            scrub_set_aside(lane, "git-folder", path, "corrupt, or names missing objects", err) < 0)
            return -1;
    }
    return repair_index(lane, head, err);
}
