#include <string.h>

#include "base/path.h"
#include "cli/cli.h"
#include "cli/render.h"
#include "cli/session.h"
#include "git/refs.h"
#include "record/format.h"
#include "record/judge.h"
#include "record/store.h"
#include "run/lanes.h"

static void print_lane(const struct record *record, const char *head, const char *home)
{
    const struct lane *lane = &record->lane;
    AUTO_ERROR struct error refusal = {0};
    cli_print("lane %s: %s", lane->name, state_names[judge_state(record, head)]);
    if (lane->kind != LANE_INTERVIEW) {
        AUTO_FREE char *worktree = path_abbreviate(lane->worktree.path, home);
        cli_print("  branch   %s at %.12s, from %.12s", lane->worktree.branch,
                  str_or(head, "nothing"), lane->base);
        cli_print("  worktree %s (%s)", worktree,
                  lane->adopted ? "adopted" : lane_kinds[lane->kind]);
    }
    LIST_EACH (entry, record->launches)
        render_launch(entry, home, true, cli_print);
    render_blockers(record, cli_print);
    AUTO_FREE char *next = render_next(record, head);
    if (lane->kind != LANE_INTERVIEW && judge_landing(record, head, NULL, &refusal) < 0)
        cli_print("cannot land: %.*s", (int)strcspn(refusal.message, "\n"), refusal.message);
    cli_print("next: %s", str_or(refusal.fix, next));
}

static int show_one(const struct session *session, const char *name, bool json, struct error *err)
{
    AUTO_RECORD struct record record = {0};
    if (lanes_find(session, name, &record, err) < 0)
        return EXIT_REFUSED;
    AUTO_FREE char *head = worktree_head(&record.lane.worktree);
    AUTO_JSON cJSON *described = json ? record_describe(&record, head) : NULL;
    if (json)
        cli_print_json(described);
    else
        print_lane(&record, head, session->config.home);
    return EXIT_DONE;
}

static int show_all(const struct repo *repo, bool json, struct error *err)
{
    AUTO_STRV struct strv keys = {0};
    AUTO_STRV struct strv refs = {0};
    if (store_list(repo, &keys, err) < 0 ||
        refs_read(repo, repo->git_dir, "refs/heads/build", &refs, err) < 0)
        return EXIT_FAILED;
    AUTO_JSON cJSON *all = cJSON_CreateObject();
    json_set_number(all, "schema", 1);
    cJSON *lanes = json_array(all, "lanes");
    size_t shown = 0;
    STRV_EACH (key, &keys) {
        AUTO_RECORD struct record record = {0};
        AUTO_ERROR struct error failure = {0};
        int found = store_load(&record, repo, key, &failure);
        if (found < 0)
            cli_report(&failure);
        if (found <= 0)
            continue;
        const char *ref = record.lane.worktree.ref;
        const char *head = ref ? refs_find(&refs, ref) : NULL;
        if (json) {
            cJSON_AddItemToArray(lanes, record_describe(&record, head));
            continue;
        }
        if (shown++ == 0)
            cli_print(RENDER_ROW, "LANE", "STATE", "OUTCOME", "COMMITS", "REFUSED");
        render_row(&record, head, cli_print);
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
