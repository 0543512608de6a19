#include "lane/lane.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "lane/git.h"
#include "lane/refs.h"

enum {
    NAME_MAX_LEN = 64,
    RECORD_MAX = 64 << 20,
    BLOCKERS_MAX = 200,
    LOCK_TRIES = 20,
};

const char *const lane_kinds[] = {"linked", "private", "interview", NULL};

int lane_check_name(const char *name, struct error *err)
{
    bool good = name && isalnum((unsigned char)name[0]) && strlen(name) <= NAME_MAX_LEN &&
                refs_component_ok(name) && !str_eq(name, "state.json") && !str_ends(name, ".git");
    for (const char *at = name; good && *at; at++)
        good = isalnum((unsigned char)*at) || strchr("._-", *at);
    if (good)
        return 0;
    error_set(err, "\"%s\" cannot name a lane", str_or(name, ""));
    return error_fix(err, "use up to %d letters, digits, dots, - and _, like fix-login",
                     NAME_MAX_LEN);
}

static bool is_clean_below(const char *path, const char *parent)
{
    AUTO_FREE char *clean = path ? path_clean(path) : NULL;
    return str_eq(clean, path) && path_within(path, parent) && !str_eq(path, parent);
}

/* A record lies in the checkout, so a clone could bring one. It must name only what a lane owns. */
static bool is_sound(const struct lane *lane)
{
    if (lane_check_name(lane->name, NULL) < 0 || lane_check_name(lane->run_id, NULL) < 0 ||
        !git_is_id(lane->base))
        return false;
    if (lane->kind == LANE_INTERVIEW)
        return !lane->worktree && !lane->git_dir && !lane->branch;
    if (!str_starts(lane->branch, "build/") || strstr(lane->branch, "..") || !lane->worktree)
        return false;
    AUTO_FREE char *admin = path_join(lane->repo->git_dir, "worktrees");
    if (lane->adopted)
        return lane->kind == LANE_LINKED && is_clean_below(lane->git_dir, admin);
    AUTO_FREE char *folder = str_format("%s-%s", lane->run_id, lane->name);
    AUTO_FREE char *branch = str_format("build/%s/work", lane->name);
    AUTO_FREE char *git_dir = lane->kind == LANE_PRIVATE ? str_format("%s.git", lane->worktree)
                                                         : path_join(admin, folder);
    return is_clean_below(lane->worktree, lane->repo->store) &&
           str_eq(path_name(lane->worktree), folder) && str_eq(lane->git_dir, git_dir) &&
           str_eq(lane->branch, branch);
}

int lane_from_record(struct lane *lane, const struct repo *repo, cJSON *record, struct error *err)
{
    lane->repo = repo;
    lane->record = record;
    if (json_number(record, "schema", 0) != RECORD_SCHEMA) {
        error_set(err, "its format is version %g, and this abcd-fence reads version %d",
                  json_number(record, "schema", 0), RECORD_SCHEMA);
        return error_fix(err, "upgrade abcd-fence");
    }
    lane->kind = LANE_LINKED;
    while (lane->kind < LANE_INTERVIEW &&
           !str_eq(lane_kinds[lane->kind], json_string(record, "kind")))
        lane->kind++;
    lane->adopted = json_true(record, "adopted");
    lane->run_id = json_string(record, "run_id");
    lane->name = json_string(record, "lane");
    lane->base = json_string(record, "base");
    lane->branch = json_string(record, "branch");
    lane->worktree = json_string(record, "worktree");
    lane->git_dir = json_string(record, "git_dir");
    if (!is_sound(lane)) {
        error_set(err, "it does not describe a lane of this checkout and this HOME");
        return error_fix(err,
                         "if you moved either, move it back; otherwise delete that run's folder");
    }
    if (lane->branch) {
        lane->ref = path_join("refs/heads", lane->branch);
        lane->ref_folder = path_parent(lane->ref);
    }
    lane->run_dir = path_join(repo->runs, lane->run_id);
    lane->record_path = path_join(lane->run_dir, "state.json");
    lane->receipt_dir = path_join(lane->run_dir, lane->name);
    lane->own_dir = path_join(lane->run_dir, ".fence");
    lane->alive_path = str_format("%s/.%s.alive", repo->locks, lane->name);
    return 0;
}

int lane_load(struct lane *lane, const struct repo *repo, const char *run_id, struct error *err)
{
    AUTO_FREE char *path = str_format("%s/%s/state.json", repo->runs, run_id);
    AUTO_FREE char *own_dir = str_format("%s/%s/.fence", repo->runs, run_id);
    AUTO_BUF struct buf text = {0};
    if (!path_is_dir(own_dir) || !path_exists(path))
        return 0;
    if (file_read_untrusted(path, RECORD_MAX, &text, err) < 0)
        return -1;
    AUTO_JSON cJSON *record = cJSON_Parse(text.data);
    if (!str_eq(json_string(record, "run_id"), run_id)) {
        error_set(err, "the run record %s is damaged", path);
        return error_fix(err, "delete that run's folder; the lane's branch keeps its commits");
    }
    if (lane_from_record(lane, repo, STEAL(record), err) < 0)
        return error_wrap(err, "the run record %s", path);
    return 1;
}

int lane_find(struct lane *lane, const struct repo *repo, const char *name, struct error *err)
{
    AUTO_STRV struct strv runs = {0};
    if (lane_check_name(name, err) < 0 || dir_list(repo->runs, &runs, err) < 0)
        return -1;
    for (size_t i = runs.len; i-- > 0;) {
        AUTO_FREE char *mark = str_format("%s/%s/.fence/%s.lane", repo->runs, runs.items[i], name);
        int found = path_exists(mark) ? lane_load(lane, repo, runs.items[i], err) : 0;
        if (found != 0)
            return found;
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

int lane_save(struct lane *lane, struct error *err)
{
    /* The mark lets lane_find pass over a thousand other runs without reading them. */
    AUTO_FREE char *mark = str_format("%s/%s.lane", lane->own_dir, lane->name);
    if (lane->planned && (make_ignored(lane->run_dir, err) < 0 ||
                          dir_make(lane->own_dir, 0700, err) < 0 || file_touch(mark, err) < 0))
        return -1;
    AUTO_FREE char *text = json_print(lane->record);
    lane->unsaved = file_write_durable(lane->record_path, text, 0600, err) < 0;
    lane->planned = lane->planned && lane->unsaved;
    return lane->unsaved ? -1 : 0;
}

int lane_lock(struct lane *lane, const struct repo *repo, const char *name, bool patient,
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
            lane->lock = fd_steal(&fd);
            lane->lock_path = STEAL(path);
            return 0;
        }
        os_sleep_ms(patient ? 10 : 0);
    }
    error_set(err, "the lane %s is busy: another abcd-fence command is working in it", name);
    if (err)
        err->code = EWOULDBLOCK;
    return error_fix(err, "wait for it to end, or use another lane");
}

bool lane_unsettled(const struct lane *lane)
{
    return lane->record && !lane->planned &&
           (lane->unsaved || json_get(lane->record, "pending") ||
            json_get(lane->record, "partial"));
}

void lane_free(struct lane *lane)
{
    if (lane->lock > 0) {
        if (lane->alive_path && !lane_unsettled(lane))
            unlink(lane->alive_path);
        if (!lane_unsettled(lane))
            unlink(lane->lock_path);
        close(lane->lock);
    }
    cJSON_Delete(lane->record);
    free(lane->ref);
    free(lane->ref_folder);
    free(lane->run_dir);
    free(lane->record_path);
    free(lane->receipt_dir);
    free(lane->own_dir);
    free(lane->alive_path);
    free(lane->lock_path);
    *lane = (struct lane){0};
}

void lane_block(struct lane *lane, const char *kind, const char *subject, const char *format, ...)
{
    cJSON *blockers = json_array(lane->record, "blockers");
    if (subject && cJSON_GetArraySize(blockers) >= BLOCKERS_MAX)
        subject = "and-more";
    AUTO_FREE char *name = subject ? str_format("%s:%s", kind, subject) : str_dup(kind);
    AUTO_FREE char *id = text_escape(name);
    const cJSON *known;
    cJSON_ArrayForEach (known, blockers)
        if (str_eq(json_string(known, "id"), id))
            return;
    va_list args;
    va_start(args, format);
    AUTO_FREE char *detail = str_vformat(format, args);
    va_end(args);
    cJSON *blocker = json_push(blockers);
    json_set_string(blocker, "id", id);
    json_set_string(blocker, "kind", kind);
    json_set_string(blocker, "detail", detail);
    json_set_number(blocker, "launch", cJSON_GetArraySize(json_get(lane->record, "launches")));
}
