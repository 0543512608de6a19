#include "launch/setting.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/dir.h"
#include "base/path.h"
#include "config/host.h"
#include "fence/derive.h"
#include "lane/scrub.h"

int site_survey(struct site *site, struct error *err)
{
    if (site->lane->adopted || site->interview_folder)
        session_distrust(site->session, str_or(site->interview_folder, site->lane->worktree));
    if (!json_true(site->lane->record, "go"))
        return 0;
    AUTO_FREE char *search = str_format("%s:%s", getenv("PATH"), site->session->tools);
    return golang_read(&site->go, search, err);
}

static int read_needs(const struct config *config, const struct harness *harness,
                      struct harness_needs *needs, struct error *err)
{
    struct harness_request request = {.home = config->home,
                                      .model = config_model(config, harness->name)};
    if (harness->needs(&request, needs, err) < 0)
        return -1;
    for (size_t i = 0; i < needs->hosts.len; i++) {
        char *host = host_parse(needs->hosts.items[i], err);
        if (!host)
            return error_wrap(err, "the model endpoint of %s", harness->name);
        str_take(&needs->hosts.items[i], host);
    }
    return 0;
}

int setting_derive(struct setting *setting, const struct site *site, const struct harness *harness,
                   struct error *err)
{
    const struct session *session = site->session;
    const struct lane *lane = site->lane;
    AUTO(harness_needs_free) struct harness_needs needs = {0};
    if (harness && read_needs(&session->config, harness, &needs, err) < 0)
        return -1;
    setting->number = cJSON_GetArraySize(json_get(lane->record, "launches")) + 1;
    setting->workdir = str_or(lane->worktree, session->repo.checkout);
    setting->run_dir = path_join(session->fences, lane->run_id);
    setting->dir = str_format("%s/launch-%d", setting->run_dir, setting->number);
    setting->sealed_dir = path_join(setting->dir, "sealed");

    AUTO_STRV struct strv protected_names = {0};
    for (const char *const *name = session->fence.backend->protected_names; *name; name++)
        strv_take(&protected_names, path_unmarked(*name));
    struct derivation from = {
        .config = &session->config,
        .checkout = session->repo.checkout,
        .git_dir = session->repo.git_dir,
        .record = lane->record_path,
        .locks = session->repo.locks,
        .worktree = lane->worktree,
        .lane_git_dir = lane->git_dir,
        .ref_folder = lane->kind == LANE_LINKED ? lane->ref_folder : NULL,
        .protected_names = strv_list(&protected_names),
        .interview_folder = site->interview_folder,
        .receipt_dir = lane->receipt_dir,
        .run_dir = setting->run_dir,
        .launch_dir = setting->dir,
        .model_hosts = &needs.hosts,
        .go_hosts = &site->go.hosts,
        .sign_ins = &needs.sign_ins,
    };
    strv_extend(&setting->policy.notes, strv_list(&site->go.notes));
    if (lane->adopted && !str_ends(lane->ref, "/work"))
        strv_pushf(&setting->policy.notes,
                   "a launch can move every branch in %s, and any such move blocks its landing; "
                   "a branch named build/NAME/work has a folder to itself",
                   lane->ref_folder);
    return policy_derive(&from, &setting->policy, err);
}

int setting_create(const struct setting *setting, const struct site *site, struct error *err)
{
    scrub_restore_access(AT_FDCWD, site->lane->receipt_dir);
    if (dir_remove(setting->dir, err) < 0 || dir_make(setting->sealed_dir, 0700, err) < 0 ||
        dir_make(site->lane->receipt_dir, 0700, err) < 0)
        return -1;
    POLICY_EACH (rule, &setting->policy, RULE_WRITE) {
        if (!path_within(rule->value, setting->run_dir))
            continue;
        scrub_restore_access(AT_FDCWD, rule->value);
        if (dir_make(rule->value, 0700, err) < 0)
            return -1;
    }
    return 0;
}

void setting_free(struct setting *setting)
{
    free(setting->run_dir);
    free(setting->dir);
    free(setting->sealed_dir);
    policy_free(&setting->policy);
}
