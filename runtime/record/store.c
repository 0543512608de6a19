#include "record/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "record/format.h"

enum {
    RECORD_MAX = 64 << 20,
    LOCK_TRIES = 20,
};

void store_place(struct record *record)
{
    const struct lane *lane = &record->lane;
    record->dir = path_join(lane->repo->runs, lane->run_id);
    record->path = path_join(record->dir, "state.json");
    record->alive_path = str_format("%s/.%s.alive", lane->repo->locks, lane->name);
}

char *store_log_path(const struct record *record, int number, bool errors)
{
    return str_format("%s/.fence/launch-%d.%s", record->dir, number, errors ? "err" : "out");
}

int store_list(const struct repo *repo, struct strv *keys, struct error *err)
{
    return dir_list(repo->runs, keys, err);
}

int store_names(const struct repo *repo, struct strv *names, struct error *err)
{
    AUTO_STRV struct strv keys = {0};
    if (store_list(repo, &keys, err) < 0)
        return -1;
    STRV_EACH (key, &keys) {
        AUTO_FREE char *own_dir = str_format("%s/%s/.fence", repo->runs, key);
        AUTO_STRV struct strv files = {0};
        dir_list(own_dir, &files, NULL);
        STRV_EACH (file, &files)
            if (str_ends(file, ".lane"))
                strv_take(names, str_ndup(file, strlen(file) - strlen(".lane")));
    }
    return 0;
}

int store_load(struct record *record, const struct repo *repo, const char *key, struct error *err)
{
    AUTO_FREE char *path = str_format("%s/%s/state.json", repo->runs, key);
    AUTO_FREE char *own_dir = str_format("%s/%s/.fence", repo->runs, key);
    AUTO_BUF struct buf text = {0};
    if (!path_is_dir(own_dir) || !path_exists(path))
        return 0;
    if (file_read_untrusted(path, RECORD_MAX, &text, err) < 0)
        return -1;
    if (record_decode(text.data, record, err) < 0 || lane_settle(&record->lane, repo, err) < 0)
        return error_wrap(err, "the run record %s", path);
    if (!str_eq(record->lane.run_id, key)) {
        error_set(err, "the run record %s is damaged", path);
        return error_fix(err, "delete that run's folder; the lane's branch keeps its commits");
    }
    store_place(record);
    record->stored = true;
    return 1;
}

int store_find(struct record *record, const struct repo *repo, const char *name, struct error *err)
{
    AUTO_STRV struct strv keys = {0};
    if (lane_check_name(name, err) < 0 || store_list(repo, &keys, err) < 0)
        return -1;
    for (size_t i = keys.len; i-- > 0;) {
        AUTO_FREE char *mark = str_format("%s/%s/.fence/%s.lane", repo->runs, keys.items[i], name);
        int found = path_exists(mark) ? store_load(record, repo, keys.items[i], err) : 0;
        if (found != 0)
            return found;
    }
    return 0;
}

int store_find_worktree(struct record *record, const struct repo *repo, const char *worktree,
                        struct error *err)
{
    AUTO_STRV struct strv keys = {0};
    if (store_list(repo, &keys, err) < 0)
        return -1;
    STRV_EACH (key, &keys) {
        if (store_load(record, repo, key, NULL) > 0 && str_eq(record->lane.worktree.path, worktree))
            return 1;
        record_free(record);
    }
    return 0;
}

/* A folder of ours in the checkout ignores itself, so that git never shows it. */
static int make_ignored(const char *dir, struct error *err)
{
    AUTO_FREE char *ignore = path_join(dir, ".gitignore");
    if (dir_make_parent(dir, 0777, err) < 0 || dir_make(dir, 0700, err) < 0)
        return -1;
    return path_exists(ignore) ? 0 : file_write_text(ignore, "*\n", err);
}

int store_save(struct record *record, struct error *err)
{
    /* The mark lets store_find pass over a thousand other runs without reading them. */
    AUTO_FREE char *mark = str_format("%s/.fence/%s.lane", record->dir, record->lane.name);
    if (!record->stored && (make_ignored(record->dir, err) < 0 ||
                            dir_make_parent(mark, 0700, err) < 0 || file_touch(mark, err) < 0))
        return -1;
    AUTO_FREE char *text = record_encode(record);
    record->unsaved = file_write_durable(record->path, text, 0600, err) < 0;
    record->stored = record->stored || !record->unsaved;
    return record->unsaved ? -1 : 0;
}

int store_remove(struct record *record, struct error *err)
{
    if (dir_remove(record->lane.receipt_dir, err) < 0 || dir_remove(record->path, err) < 0 ||
        dir_remove(record->dir, err) < 0)
        return -1;
    record->stored = false;
    return 0;
}

int store_lock(struct record *record, const struct repo *repo, const char *name, bool patient,
               struct error *err)
{
    if (make_ignored(repo->locks, err) < 0)
        return -1;
    AUTO_FREE char *path = path_join(repo->locks, name);
    /* Another command may hold it for a moment, only to see whether its owner lives. */
    for (int tries = 0; tries < (patient ? LOCK_TRIES : 1); tries++) {
        AUTO_ERROR struct error failure = {0};
        AUTO_CLOSE int fd = file_lock(path, false, &failure);
        struct stat held;
        if (fd < 0 && failure.code != EWOULDBLOCK)
            return error_move(err, &failure);
        if (fd >= 0 && fstat(fd, &held) == 0 && held.st_nlink > 0) {
            record->lock = fd_steal(&fd);
            record->lock_path = STEAL(path);
            return 0;
        }
        os_sleep_ms(patient ? 10 : 0);
    }
    error_set(err, "the lane %s is busy: another abcd-fence command is working in it", name);
    if (err)
        err->code = EWOULDBLOCK;
    return error_fix(err, "wait for it to end, or use another lane");
}
