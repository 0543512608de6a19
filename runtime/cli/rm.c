#include "cli/cli.h"
#include "cli/session.h"
#include "run/lanes.h"
#include "run/leftovers.h"

static int remove_lane(const char *const *argv, struct error *err)
{
    AUTO_SESSION struct session session = {0};
    AUTO_RECORD struct record record = {0};
    const struct lane *lane = &record.lane;
    AUTO_STRV struct strv operands = {0};
    bool force = false;
    if (cli_parse("rm", argv, (struct args_option[]){{"--force", .flag = &force}, {0}}, &operands,
                  NULL, err) < 0)
        return EXIT_REFUSED;
    if (operands.len != 1)
        return cli_usage("rm", err, "rm takes one lane");
    if (cli_enter(&session, NULL, err) < 0)
        return EXIT_REFUSED;
    int forgot = lanes_forget(&session, operands.items[0], err);
    if (forgot > 0)
        cli_say("forgot the copied record of %s; the lane stays with its own checkout",
                operands.items[0]);
    if (forgot)
        return forgot < 0 ? EXIT_FAILED : EXIT_DONE;
    if (lanes_take(&session, operands.items[0], &record, err) < 0)
        return EXIT_REFUSED;
    if (!force && leftovers_refuse(&session, &record, err) < 0) {
        error_wrap(err, "the lane %s was kept", lane->name);
        error_fix(err, "land its work first, or discard it: abcd-fence rm --force %s", lane->name);
        return EXIT_FAILED;
    }
    if (lanes_remove(&record, err) < 0)
        return EXIT_FAILED;
    cli_say("removed the lane %s%s", lane->name,
            lane->adopted ? "; its worktree and branch are yours, and stay" : "");
    if (record.keep_branch)
        cli_say("the branch %s stays: it was landed without a push, and is not merged",
                lane->worktree.branch);
    return EXIT_DONE;
}

const struct verb verb_rm = {
    "rm",
    "Remove a lane",
    "Usage: abcd-fence rm LANE [--force]\n\n"
    "Removes a lane's worktree, branch, record and logs. A lane with uncommitted changes, or with\n"
    "commits that were neither landed nor merged, is kept. An adopted worktree always stays.\n\n"
    "Options:\n"
    "  --force  discard unlanded work too\n\n"
    "Example:\n"
    "  abcd-fence rm fix\n",
    remove_lane,
};
