#include "lane/watch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "lane/commits.h"
#include "lane/judge.h"
#include "lane/nested.h"
#include "lane/objects.h"
#include "lane/placeholders.h"
#include "lane/private.h"
#include "lane/refs.h"
#include "lane/repair.h"
#include "lane/scrub.h"

enum {
    KEEP_TRIES = 10
};

void watch_free(struct watch *watch)
{
    free(watch->head);
    strv_free(&watch->refs);
    strv_free(&watch->placeholders);
    strv_free(&watch->loose);
    strv_free(&watch->git_files);
    strv_free(&watch->nested);
}

/* It has to exist to be denied. git reads it only where extensions.worktreeConfig is on. */
static int seal_worktree_config(const struct lane *lane, struct error *err)
{
    static const char seal[] = "[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n";
    AUTO_FREE char *path = path_join(lane->git_dir, "config.worktree");
    AUTO_BUF struct buf text = {0};
    if (file_touch(path, err) < 0 || file_read_untrusted(path, 1 << 20, &text, err) < 0)
        return -1;
    if (!repo_config_true(lane->repo, "extensions.worktreeconfig") || strstr(text.data, seal))
        return 0;
    buf_addf(&text, "\n%s", seal);
    return file_write_text(path, text.data, err);
}

static int prepare_private(const struct lane *lane, const char *head, struct error *err)
{
    AUTO_FREE char *own = refs_get(lane->repo, lane->git_dir, lane->ref);
    if (!str_eq(own, head) && !judge_knows(lane, head)) {
        error_set(err, "%s was moved in the checkout, and the private lane would overwrite that",
                  lane->branch);
        return error_fix(err, "go on from there in a new lane: --lane NAME --base %s",
                         lane->branch);
    }
    /* A landing signed the branch in the checkout, and died before it got here. */
    if (!str_eq(own, head) && str_eq(own, judge_unsigned(lane, head)) &&
        private_set_branch(lane, head, err) < 0)
        return -1;
    return private_refresh(lane, err);
}

static int prepare_linked(struct lane *lane, struct watch *watch, struct error *err)
{
    for (const char *const *name = STR_LIST("objects/pack", "objects/info"); *name; name++) {
        AUTO_FREE char *folder = path_join(lane->repo->git_dir, *name);
        if (dir_make(folder, 0777, err) < 0)
            return -1;
    }
    if (seal_worktree_config(lane, err) < 0)
        return -1;
    return objects_shield(lane, watch->scratch, &watch->loose, err);
}

int watch_begin(struct lane *lane, struct watch *watch, cJSON *pending, struct error *err)
{
    watch->ref_scope = "refs";
    if (refs_read(lane->repo, lane->repo->git_dir, watch->ref_scope, &watch->refs, err) < 0)
        return -1;
    watch->head = str_dup(refs_find(&watch->refs, lane->ref));
    if (!git_is_id(watch->head)) {
        error_set(err, "the lane's branch, %s, is gone", lane->branch);
        return error_fix(err, "put it back with git branch, or run abcd-fence rm %s", lane->name);
    }
    if ((lane->kind == LANE_PRIVATE ? prepare_private(lane, watch->head, err)
                                    : prepare_linked(lane, watch, err)) < 0)
        return -1;
    scrub_restore_access(AT_FDCWD, lane->worktree);
    scrub_stamp(lane, &watch->git_files);
    nested_stamp(lane, &watch->nested, NULL);
    placeholders_missing(lane, watch->protected_names, &watch->placeholders);

    AUTO_STRV struct strv writable = {0};
    STRV_EACH (entry, &watch->refs)
        if (path_within(entry, lane->ref_folder))
            strv_push(&writable, entry);
    json_set_string(pending, "head", watch->head);
    json_set_strings(pending, "refs", strv_list(&writable));
    json_set_strings(pending, "nested", strv_list(&watch->nested));
    json_set_strings(pending, "placeholders", strv_list(&watch->placeholders));
    return 0;
}

void watch_resume(struct lane *lane, struct watch *watch, const cJSON *pending)
{
    const char *head = json_string(pending, "head");
    watch->head = str_dup(git_is_id(head) ? head : lane->base);
    watch->ref_scope = lane->ref_folder;
    AUTO_STRV struct strv refs = {0};
    json_strings(json_get(pending, "refs"), &refs);
    STRV_EACH (entry, &refs)
        if (path_within(entry, lane->ref_folder) && strchr(entry, ' ') && !strstr(entry, ".."))
            strv_push(&watch->refs, entry);
    json_strings(json_get(pending, "nested"), &watch->nested);
    json_strings(json_get(pending, "placeholders"), &watch->placeholders);
    strv_sort(&watch->nested);
}

/* git gc removes an empty folder of refs, even one that is granted. It passes over a *.lock. */
static void list_keep_files(const struct lane *lane, struct strv *paths)
{
    AUTO_STRV struct strv folders = {0};
    scrub_folders(lane, &folders);
    STRV_EACH (folder, &folders)
        if (!str_eq(folder, lane->git_dir))
            strv_pushf(paths, "%s/" SCRUB_KEEP_PREFIX "%s.lock", folder, lane->run_id);
}

int watch_arm(struct lane *lane, const struct watch *watch, struct error *err)
{
    AUTO_STRV struct strv keep_files = {0};
    list_keep_files(lane, &keep_files);
    STRV_EACH (path, &keep_files) {
        AUTO_ERROR struct error failure = {0};
        for (int tries = 1;
             dir_make_parent(path, 0777, &failure) < 0 || file_touch(path, &failure) < 0; tries++)
            if (tries == KEEP_TRIES)
                return error_move(err, &failure);
    }
    return placeholders_create(lane, &watch->placeholders, err);
}

static int inspect_git(struct lane *lane, const struct watch *watch, cJSON *launch,
                       struct strv *committed, struct error *err)
{
    AUTO_STRV struct strv changed = {0};
    bool linked = lane->kind == LANE_LINKED;
    bool dirty = false;
    if (scrub_run(lane, &watch->git_files, &changed, &dirty, err) < 0 ||
        (linked ? objects_verify(lane, watch->scratch, &watch->loose, err)
                : repair_private_branch(lane, watch->head, watch->scratch, err)) < 0 ||
        repair_head(lane, watch->head, err) < 0 ||
        repair_refs(lane, &watch->refs, watch->ref_scope, watch->head, launch, err) < 0)
        return -1;
    AUTO_FREE char *head = refs_get(lane->repo, lane->repo->git_dir, lane->ref);
    if (!git_is_id(head))
        return error_set(err, "%s is gone", lane->branch);
    if (linked && dirty && repair_git_files(lane, &changed, head, err) < 0)
        return -1;
    if (!str_eq(head, watch->head) &&
        commits_inspect(lane, watch->head, head, watch->protected_names,
                        json_array(launch, "commits"), committed, err) < 0)
        return -1;
    json_set_string(launch, "head", head);
    return 0;
}

void watch_end(struct lane *lane, const struct watch *watch, cJSON *launch)
{
    AUTO_ERROR struct error failure = {0};
    AUTO_STRV struct strv committed = {0};
    AUTO_STRV struct strv keep_files = {0};
    json_set_string(launch, "head_before", watch->head);
    if (inspect_git(lane, watch, launch, &committed, &failure) < 0)
        lane_block(lane, "inspection", "git", "the lane could not be checked: %s", failure.message);
    scrub_restore_access(AT_FDCWD, lane->worktree);
    if (nested_check(lane, &watch->nested, &failure) < 0)
        lane_block(lane, "inspection", "worktree",
                   "the worktree could not be searched for nested repositories: %s",
                   failure.message);
    placeholders_sweep(lane, &watch->placeholders, &committed);
    list_keep_files(lane, &keep_files);
    STRV_EACH (path, &keep_files)
        dir_remove(path, NULL);
}
