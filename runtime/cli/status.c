#include <string.h>

#include "base/dir.h"
#include "base/path.h"
#include "cli/cli.h"
#include "cli/opening.h"
#include "cli/render.h"
#include "lane/judge.h"
#include "lane/refs.h"

/* Takes what it shows out of the lane's record, so it is the last use of that lane. */
static cJSON *describe(struct lane *lane, const char *head)
{
    AUTO_ERROR struct error refusal = {0};
    cJSON *json = cJSON_CreateObject();
    json_set_number(json, "schema", 1);
    for (const char *const *key =
             STR_LIST("lane", "run_id", "kind", "created", "branch", "worktree", "base");
         *key; key++)
        json_set_string(json, *key, json_string(lane->record, *key));
    json_set_string(json, "head", head);
    json_set_string(json, "state", render_state(lane, head));
    json_set_string(json, "review", judge_review(lane, head));
    json_set_bool(json, "landable", judge_landing(lane, head, NULL, &refusal) == 0);
    json_set_string(json, "not_landable", refusal.message);
    json_set_string(json, "record", lane->record_path);
    for (const char *const *key = STR_LIST("blockers", "launches", "landings"); *key; key++)
        json_set(json, *key,
                 cJSON_DetachItemViaPointer(lane->record, json_array(lane->record, *key)));
    return json;
}

static void print_lane(const struct lane *lane, const char *head, const char *home)
{
    AUTO_ERROR struct error refusal = {0};
    cli_print("lane %s: %s", lane->name, render_state(lane, head));
    if (lane->worktree) {
        AUTO_FREE char *worktree = path_abbreviate(lane->worktree, home);
        cli_print("  branch   %s at %.12s, from %.12s", lane->branch, str_or(head, "nothing"),
                  lane->base);
        cli_print("  worktree %s (%s)", worktree,
                  lane->adopted ? "adopted" : lane_kinds[lane->kind]);
    }
    const cJSON *launches = json_get(lane->record, "launches");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, launches)
        render_launch(entry, home, true, cli_print);
    render_blockers(lane, cli_print);
    AUTO_FREE char *next = render_next(lane, head);
    if (lane->worktree && judge_landing(lane, head, NULL, &refusal) < 0)
        cli_print("cannot land: %.*s", (int)strcspn(refusal.message, "\n"), refusal.message);
    cli_print("next: %s", str_or(refusal.fix, next));
}

static int show_one(struct session *session, const char *name, bool json, struct error *err)
{
    AUTO_LANE struct lane lane = {0};
    if (cli_find_lane(session, name, &lane, err) < 0)
        return EXIT_REFUSED;
    AUTO_FREE char *head = lane.ref ? refs_get(lane.repo, lane.repo->git_dir, lane.ref) : NULL;
    if (!json) {
        print_lane(&lane, head, session->config.home);
        return EXIT_DONE;
    }
    AUTO_JSON cJSON *described = describe(&lane, head);
    cli_print_json(described);
    return EXIT_DONE;
}

static int show_all(const struct repo *repo, bool json, struct error *err)
{
    AUTO_STRV struct strv runs = {0};
    AUTO_STRV struct strv refs = {0};
    if (dir_list(repo->runs, &runs, err) < 0 ||
        refs_read(repo, repo->git_dir, "refs/heads/build", &refs, err) < 0)
        return EXIT_FAILED;
    AUTO_JSON cJSON *all = cJSON_CreateObject();
    json_set_number(all, "schema", 1);
    cJSON *lanes = json_array(all, "lanes");
    size_t shown = 0;
    STRV_EACH (run, &runs) {
        AUTO_LANE struct lane lane = {0};
        AUTO_ERROR struct error failure = {0};
        int found = lane_load(&lane, repo, run, &failure);
        if (found < 0)
            cli_report(&failure);
        if (found <= 0)
            continue;
        const char *head = lane.ref ? refs_find(&refs, lane.ref) : NULL;
        if (json) {
            cJSON_AddItemToArray(lanes, describe(&lane, head));
            continue;
        }
        if (shown++ == 0)
            cli_print(RENDER_ROW, "LANE", "STATE", "OUTCOME", "COMMITS", "REFUSED");
        render_row(&lane, head, cli_print);
    }
    if (json)
        cli_print_json(all);
    else if (!shown)
        cli_say("there are no lanes yet; abcd-fence run PROMPT makes one");
    return EXIT_DONE;
}

static int status(const char *const *argv, struct error *err)
{
    AUTO_SESSION struct session session = {0};
    AUTO_STRV struct strv operands = {0};
    bool json = false;
    if (cli_parse("status", argv, (struct args_option[]){{"--json", .flag = &json}, {0}}, &operands,
                  NULL, err) < 0)
        return EXIT_REFUSED;
    if (operands.len > 1)
        return cli_usage("status", err, "status takes one lane at most");
    if (cli_enter(&session, NULL, err) < 0)
        return EXIT_REFUSED;
    return operands.len ? show_one(&session, operands.items[0], json, err)
                        : show_all(&session.repo, json, err);
}

const struct verb verb_status = {
    "status",
    "List the lanes, or show one with its launches, refusals and blockers",
    "Usage: abcd-fence status [LANE] [--json]\n\n"
    "Without a lane, lists this repository's lanes. With one, shows each launch's outcome, "
    "commits\n"
    "and fence block, and whether the lane can land.\n\n"
    "Options:\n"
    "  --json  print JSON\n\n"
    "Example:\n"
    "  abcd-fence status fix --json\n",
    status,
};
