/* Finishes the work of a command that was killed, or that lost its disk. */
#include <errno.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "lane/plan.h"
#include "lane/watch.h"
#include "launch/session.h"

static int finish_launch(struct session *session, struct lane *lane, const char *run_dir,
                         struct error *err)
{
    /* The keeper holds this until the last process of the launch is gone. */
    AUTO_CLOSE int gone = file_lock(lane->alive_path, true, err);
    if (gone < 0)
        return -1;

    const cJSON *pending = json_get(lane->record, "pending");
    const cJSON *launches = json_get(lane->record, "launches");
    cJSON *entry = cJSON_GetArrayItem(launches, cJSON_GetArraySize(launches) - 1);
    if (!cJSON_IsObject(entry))
        return error_set(err, "the run record %s is damaged", lane->record_path);
    if (lane->kind != LANE_INTERVIEW) {
        AUTO_WATCH struct watch watch = {.protected_names = session->fence.backend->protected_names,
                                         .scratch = run_dir};
        if (dir_remove(run_dir, err) < 0 || dir_make(run_dir, 0700, err) < 0)
            return -1;
        watch_resume(lane, &watch, pending);
        watch_end(lane, &watch, entry);
    }
    json_set_string(entry, "outcome", "interrupted");
    json_set_string(entry, "detail", "abcd-fence was killed before it could record the end");
    cJSON_DeleteItemFromObject(lane->record, "pending");
    session->say("%s: its last launch was interrupted, and has now been cleaned up", lane->name);
    return lane_save(lane, err);
}

int session_take_lane(struct session *session, const char *name, bool patient, struct lane *lane,
                      struct error *err)
{
    if (lane_check_name(name, err) < 0 || lane_lock(lane, &session->repo, name, patient, err) < 0)
        return -1;
    int found = lane_find(lane, &session->repo, name, err);
    if (found <= 0)
        return found;
    AUTO_FREE char *run_dir = path_join(session->fences, lane->run_id);
    if (json_get(lane->record, "pending") && finish_launch(session, lane, run_dir, err) < 0)
        return -1;
    if (dir_remove(run_dir, err) < 0)
        return -1;
    if (!json_get(lane->record, "partial"))
        return 1;
    /* It was being made, and holds nothing yet; or it was being removed. */
    return lane_remove(lane, err);
}

void session_recover(struct session *session)
{
    AUTO_STRV struct strv names = {0};
    dir_list(session->repo.locks, &names, NULL);
    STRV_EACH (name, &names) {
        AUTO_LANE struct lane lane = {0};
        AUTO_ERROR struct error failure = {0};
        if (name[0] != '.' && session_take_lane(session, name, false, &lane, &failure) < 0 &&
            failure.code != EWOULDBLOCK)
            session->say("%s: cannot finish its clean-up: %s", name, failure.message);
    }
}
